package dev.conch.bench;

import org.HdrHistogram.Recorder;

/**
 * A timetable for inputs. Latency counts from when an input was due, so that a source that is held
 * up hides no delay.
 */
final class Pace {
  private final double nanosApart;
  private final Recorder latencies = new Recorder(3);
  private long start;
  private volatile boolean started;

  Pace(double perSecond) {
    nanosApart = 1e9 / perSecond;
  }

  /** How many inputs are due by now. The timetable starts once the first has come through. */
  long due() {
    return started ? 1 + (long) ((System.nanoTime() - start) / nanosApart) : 1;
  }

  void arrived(long place) {
    if (place == 0) {
      start = System.nanoTime();
      started = true;
    } else {
      latencies.recordValue(System.nanoTime() - start - (long) (place * nanosApart));
    }
  }

  void forgetLatencies() {
    latencies.reset();
  }

  double p99Millis() {
    return latencies.getIntervalHistogram().getValueAtPercentile(99) / 1e6;
  }
}
