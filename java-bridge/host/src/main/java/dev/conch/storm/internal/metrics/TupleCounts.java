package dev.conch.storm.internal.metrics;

import java.util.concurrent.atomic.LongAdder;
import org.apache.storm.hooks.BaseTaskHook;
import org.apache.storm.hooks.info.BoltAckInfo;
import org.apache.storm.hooks.info.BoltExecuteInfo;
import org.apache.storm.hooks.info.BoltFailInfo;
import org.apache.storm.hooks.info.EmitInfo;
import org.apache.storm.hooks.info.SpoutAckInfo;
import org.apache.storm.hooks.info.SpoutFailInfo;
import org.apache.storm.utils.Utils;

/**
 * A task's tuples, with no sampling. In the per-tuple delivery Storm tells of each through this
 * hook. A batched task adds its own counts.
 */
public final class TupleCounts extends BaseTaskHook {
  public final LongAdder received = new LongAdder();
  public final LongAdder emitted = new LongAdder();
  public final LongAdder acked = new LongAdder();
  public final LongAdder failed = new LongAdder();

  TupleCounts() {}

  private static void count(LongAdder total, String stream) {
    if (!Utils.isSystemId(stream)) {
      total.increment();
    }
  }

  @Override
  public void emit(EmitInfo info) {
    count(emitted, info.stream);
  }

  @Override
  public void boltExecute(BoltExecuteInfo info) {
    count(received, info.tuple.getSourceStreamId());
  }

  @Override
  public void boltAck(BoltAckInfo info) {
    count(acked, info.tuple.getSourceStreamId());
  }

  @Override
  public void boltFail(BoltFailInfo info) {
    count(failed, info.tuple.getSourceStreamId());
  }

  @Override
  public void spoutAck(SpoutAckInfo info) {
    acked.increment();
  }

  @Override
  public void spoutFail(SpoutFailInfo info) {
    failed.increment();
  }
}
