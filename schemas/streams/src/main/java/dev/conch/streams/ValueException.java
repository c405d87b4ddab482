package dev.conch.streams;

/** A value that does not fit its type. The message names the place within the tuple. */
public final class ValueException extends Exception {
  private static final long serialVersionUID = 1;

  private final String place;
  private final String problem;

  public ValueException(String problem) {
    this("", problem);
  }

  private ValueException(String place, String problem) {
    super(place.isEmpty() ? problem : "field '" + place + "': " + problem, null, false, false);
    this.place = place;
    this.problem = problem;
  }

  /**
   * The same problem seen from one level up, where {@code step} is a name or an {@code [index]}.
   */
  public ValueException within(String step) {
    return new ValueException(
        step + (place.isEmpty() || place.startsWith("[") ? "" : ".") + place, problem);
  }
}
