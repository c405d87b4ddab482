package dev.conch.cli.decode;

import java.util.Locale;

/** Who wrote some bytes. */
enum Side {
  HOST,
  CHILD;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
