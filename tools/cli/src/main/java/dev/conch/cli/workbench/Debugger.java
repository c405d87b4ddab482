package dev.conch.cli.workbench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.conch.process.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lends the terminal to a child's debugger. The child has a session of its own, and so no {@code
 * /dev/tty}. It keeps a file in place for as long as it waits for the user.
 */
final class Debugger {
  private static final String FIND_TERMINAL =
      "for fd in 0 2; do test -t $fd && exec tty <&$fd; done;"
          + " echo /dev/$(ps -o tty= -p $$ 2>/dev/null)";

  private final @Nullable String terminal = findTerminal();
  private final Path pauseFile;

  Debugger(Path folder) {
    pauseFile = folder.resolve("paused");
  }

  Launch offeredTo(Launch launch) {
    if (terminal == null) {
      return launch;
    }
    Map<String, String> env = new HashMap<>(launch.env());
    env.put("CONCH_TERMINAL", terminal);
    env.put("CONCH_PAUSE_FILE", pauseFile.toString());
    return new Launch(launch.command(), launch.directory(), env);
  }

  boolean isOffered() {
    return terminal != null;
  }

  boolean isPaused() {
    return terminal != null && Files.exists(pauseFile);
  }

  private static @Nullable String findTerminal() {
    ProcessBuilder finder =
        new ProcessBuilder("sh", "-c", FIND_TERMINAL)
            .inheritIO()
            .redirectOutput(ProcessBuilder.Redirect.PIPE);
    try {
      String path = new String(finder.start().getInputStream().readAllBytes(), UTF_8).strip();
      return path.matches("/dev/\\w[\\w/]*") ? path : null;
    } catch (IOException e) {
      return null;
    }
  }
}
