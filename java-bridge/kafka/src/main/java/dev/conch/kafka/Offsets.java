package dev.conch.kafka;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * How far one partition is done, for as long as a task has it. Only unsettled offsets are kept, so
 * neither gaps nor a record that is stuck cost memory. Any thread may use it.
 */
final class Offsets {
  static final long UNKNOWN = -1;

  /** In the order of reading, which is ascending. */
  private final Set<Long> unsettled = new LinkedHashSet<>();

  private long position = UNKNOWN;
  private long committed = UNKNOWN;
  private volatile boolean revoked;

  synchronized void read(long offset) {
    unsettled.add(offset);
    position = offset + 1;
  }

  /** Notes that nothing more is to be read before {@code offset}. */
  synchronized void skipTo(long offset) {
    position = Math.max(position, offset);
  }

  synchronized boolean hasPassed(long offset) {
    return offset < position;
  }

  synchronized void settle(long offset) {
    unsettled.remove(offset);
  }

  /** Where a reader would have to resume, or {@link #UNKNOWN} if the group knows that already. */
  synchronized long toCommit() {
    long resume = unsettled.isEmpty() ? position : unsettled.iterator().next();
    return resume == committed ? UNKNOWN : resume;
  }

  synchronized void committed(long offset) {
    committed = offset;
  }

  /** The partition's next owner will read again what is unsettled. */
  void revoke() {
    revoked = true;
  }

  boolean isRevoked() {
    return revoked;
  }
}
