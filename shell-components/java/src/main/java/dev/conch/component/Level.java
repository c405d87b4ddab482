package dev.conch.component;

/** How much a log line matters. */
public enum Level {
  TRACE(0),
  DEBUG(1),
  INFO(2),
  WARN(3),
  ERROR(4);

  final int onWire;

  Level(int onWire) {
    this.onWire = onWire;
  }
}
