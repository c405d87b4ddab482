package dev.conch.topology.files;

/** What went wrong with a file. Its message says it all, so it has no stack trace. */
public final class FileFault extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What a fault cost. */
  public enum Kind {
    /** The file cannot be opened, read or written any further. */
    UNREADABLE,
    /** The reader of standard output went away, as {@code head} does. */
    OUTPUT_CLOSED,
    /** One record could not be read or written. The others go on. */
    BAD_RECORD,
    /** One record failed too often, and is not replayed again. */
    GIVEN_UP
  }

  private final Kind kind;

  public FileFault(Kind kind, String message) {
    super(message, null, false, false);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
