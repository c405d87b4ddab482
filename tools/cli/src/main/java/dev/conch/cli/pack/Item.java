package dev.conch.cli.pack;

import java.nio.file.Path;

/** One thing to put in a jar. */
sealed interface Item {
  record File(Path source, long bytes, boolean executable) implements Item {}

  /** A symbolic link, with a relative target. */
  record Link(String target) implements Item {}

  record EmptyFolder() implements Item {}

  /** A file that packaging itself writes. */
  record Text(String text) implements Item {}
}
