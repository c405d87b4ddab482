package dev.conch.cli.workbench;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** The command line asks for what cannot be done, or names what cannot be read. */
final class UsageException extends Exception {
  private static final long serialVersionUID = 1;

  UsageException(String message) {
    super(message);
  }

  static UsageException unreadable(Object file, IOException cause) {
    String reason =
        cause instanceof NoSuchFileException
            ? "no such file"
            : cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
    return new UsageException("cannot read " + file + ": " + reason);
  }
}
