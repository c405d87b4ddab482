package dev.conch.cli.run;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time with its unit from the command line. */
final class DurationOption implements ITypeConverter<Duration> {
  @Override
  public Duration convert(String text) {
    try {
      Duration time =
          text.endsWith("ms")
              ? Duration.parse("PT" + text.replace("ms", "s")).dividedBy(1000)
              : Duration.parse("PT" + text);
      if (time.toMillis() > 0) {
        return time;
      }
    } catch (DateTimeParseException | ArithmeticException e) {
      // One message serves for every mistake.
    }
    throw new TypeConversionException(
        "'" + text + "' is not a time above zero, such as 500ms, 30s, 5m or 1h30m");
  }
}
