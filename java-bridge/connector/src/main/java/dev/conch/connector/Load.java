package dev.conch.connector;

import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How hard pressed a task or a component is. A figure is null if it has none, or it is not known.
 *
 * @param busy the share of the last ten seconds that a bolt spent at work, from 0 to 1. Waiting for
 *     inputs, or for room downstream, is not work.
 * @param backlog the tuples that have reached a bolt, and that it has still to work through
 * @param lag the records in a source's partitions that it has yet to read
 * @param outage the service that it is waiting for
 */
public record Load(
    @Nullable Double busy,
    @Nullable Long backlog,
    @Nullable Long lag,
    TaskStatus.@Nullable Outage outage) {
  public static final Load UNKNOWN = new Load(null, null, null, null);

  /** Two tasks together. The busier one counts, since one hot key can hold up a whole topology. */
  public Load and(Load other) {
    return new Load(
        merge(busy, other.busy, Math::max),
        merge(backlog, other.backlog, Long::sum),
        merge(lag, other.lag, Long::sum),
        outage == null ? other.outage : outage);
  }

  private static <T> @Nullable T merge(@Nullable T one, @Nullable T other, BinaryOperator<T> both) {
    return one == null ? other : other == null ? one : both.apply(one, other);
  }
}
