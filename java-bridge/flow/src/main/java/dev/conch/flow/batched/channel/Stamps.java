package dev.conch.flow.batched.channel;

import dev.conch.connector.SourceRecord;
import dev.conch.storm.internal.conversation.Input;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What a tuple takes over from its anchors, in a topology with checkpoints or event time: its time,
 * and then the records that it came from. A stamp is an array that is never changed, so the emits
 * of one input share it.
 */
public final class Stamps {
  public static final long NO_TIME = Long.MIN_VALUE;

  @SuppressWarnings("MutablePublicArray") // No stamp is ever changed.
  public static final long[] NONE = {NO_TIME};

  private static final int ORIGIN_LENGTH = 3;

  /**
   * A source's record.
   *
   * @param source the hash of the component's name, which is the same in every deployment
   */
  public record Origin(int source, long split, long offset) {}

  private Stamps() {}

  public static long[] of(long time, String source, SourceRecord record) {
    return new long[] {time, source.hashCode(), record.split(), record.offset()};
  }

  /** The stamp of a tuple that comes from no record. */
  public static long[] at(long time) {
    return new long[] {time};
  }

  public static long timeOf(long[] stamp) {
    return stamp[0];
  }

  /** An emit has its latest anchor's time or, if none has any, the time {@code otherwise}. */
  public static long[] ofEmit(List<Input> anchors, long otherwise) {
    if (anchors.isEmpty()) {
      return at(otherwise);
    } else if (anchors.size() == 1) {
      long[] stamp = ((Element) anchors.get(0)).stamp;
      if (timeOf(stamp) != NO_TIME || otherwise == NO_TIME) {
        return stamp;
      }
    }
    List<long[]> stamps = anchors.stream().map(anchor -> ((Element) anchor).stamp).toList();
    long time = stamps.stream().mapToLong(Stamps::timeOf).max().orElse(NO_TIME);
    return LongStream.concat(
            LongStream.of(time == NO_TIME ? otherwise : time),
            stamps.stream()
                .flatMap(Stamps::origins)
                .distinct()
                .flatMapToLong(
                    origin -> LongStream.of(origin.source(), origin.split(), origin.offset())))
        .toArray();
  }

  /** As a checkpoint stores it. */
  public static List<Long> store(long[] stamp) {
    return LongStream.of(stamp).boxed().toList();
  }

  public static long[] restore(List<?> stored) {
    return stored.stream().mapToLong(part -> (Long) part).toArray();
  }

  static boolean hasOrigins(long[] stamp) {
    return stamp.length > 1;
  }

  public static Stream<Origin> origins(long[] stamp) {
    return IntStream.iterate(1, at -> at < stamp.length, at -> at + ORIGIN_LENGTH)
        .mapToObj(at -> new Origin((int) stamp[at], stamp[at + 1], stamp[at + 2]));
  }
}
