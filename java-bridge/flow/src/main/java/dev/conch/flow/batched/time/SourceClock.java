package dev.conch.flow.batched.time;

import dev.conch.connector.SourceReader;
import dev.conch.flow.batched.channel.Stamps;
import dev.conch.flow.batched.channel.Watermark;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds which of a source task's records are late, its watermark, and the splits that must wait.
 */
public final class SourceClock {
  private final Map<Long, SplitClock> clocks = new HashMap<>();
  private final Map<Integer, Long> frontierOfPeers = new HashMap<>();
  private final Map<String, String> stored;
  private final long lag;
  private final long idleNanos;
  private long watermark = Stamps.NO_TIME;
  private long frontier = Stamps.NO_TIME;
  private long lastSplit;
  private @Nullable SplitClock last;

  /** {@code peers} are the other tasks whose records meet this one's. */
  public SourceClock(EventTime time, Map<String, String> positions, Collection<Integer> peers) {
    stored = positions;
    lag = time.lag().toMillis();
    idleNanos = time.idle().toNanos();
    peers.forEach(peer -> frontierOfPeers.put(peer, Stamps.NO_TIME));
  }

  private SplitClock clock(long split) {
    if (last == null || split != lastSplit) {
      lastSplit = split;
      last =
          clocks.computeIfAbsent(
              split, key -> new SplitClock(lag, stored.get(SourceReader.TIME_KEYS + key)));
    }
    return last;
  }

  /** Takes the next record. One of a split that was idle can also be behind the watermark. */
  public boolean isLate(long split, long time) {
    return clock(split).isLate(time) || time < watermark;
  }

  /**
   * The watermark after the records so far.
   *
   * @param splits null if they are not known yet
   * @param starved whether the reader has just been found to have no record, with nothing amiss
   */
  public Watermark advance(
      @Nullable Map<Long, SourceReader.SplitState> splits, boolean starved, long now) {
    if (splits == null) {
      return Watermark.NONE;
    }
    long least = Long.MAX_VALUE;
    frontier = Long.MAX_VALUE;
    for (Map.Entry<Long, SourceReader.SplitState> split : splits.entrySet()) {
      SplitClock clock = clock(split.getKey());
      boolean caughtUp = split.getValue() == SourceReader.SplitState.CAUGHT_UP;
      if (clock.isIdle(caughtUp, starved, idleNanos, now)) {
        continue;
      }
      least = Math.min(least, clock.watermark());
      if (split.getValue() != SourceReader.SplitState.UNOPENED) {
        // A live split is seldom further behind than this before it is idle, so it slows no other.
        frontier = Math.min(frontier, clock.newest() + (caughtUp ? idleNanos / 1_000_000 : 0));
      }
    }
    boolean idle = least == Long.MAX_VALUE;
    watermark = Math.max(watermark, idle ? greatest() : least);
    return new Watermark(watermark, idle ? Watermark.Supply.IDLE : Watermark.Supply.ACTIVE);
  }

  private long greatest() {
    return clocks.values().stream().mapToLong(SplitClock::watermark).max().orElse(Stamps.NO_TIME);
  }

  /** The watermark of a source that will give no more. */
  public Watermark end() {
    frontier = Long.MAX_VALUE;
    return new Watermark(Math.max(watermark, greatest()), Watermark.Supply.ENDED);
  }

  /** The time of its slowest split, which the others must not run far past. */
  public long frontier() {
    return frontier;
  }

  public void hear(int peer, long frontierOfPeer) {
    frontierOfPeers.put(peer, frontierOfPeer);
  }

  /** The splits that are far ahead of the slowest, here or in a peer. */
  public Set<Long> farAhead() {
    long slowest = frontierOfPeers.values().stream().reduce(frontier, Math::min);
    return clocks.entrySet().stream()
        .filter(split -> split.getValue().isFarPast(slowest))
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  /** Adds what has changed since the last call to a source's position. */
  public void addTo(Map<String, @Nullable String> position) {
    clocks.forEach(
        (split, clock) -> {
          String change = clock.takeChange();
          if (change != null) {
            position.put(SourceReader.TIME_KEYS + split, change);
          }
        });
  }
}
