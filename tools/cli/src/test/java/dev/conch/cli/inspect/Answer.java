package dev.conch.cli.inspect;

import dev.conch.cli.Conch;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** What a command printed, run in this JVM. */
public record Answer(int status, String out, String err) {
  public static Answer to(Object... args) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status =
        Conch.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(Arrays.stream(args).map(String::valueOf).toArray(String[]::new));
    return new Answer(status, out.toString(), err.toString());
  }
}
