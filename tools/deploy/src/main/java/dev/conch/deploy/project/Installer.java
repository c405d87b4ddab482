package dev.conch.deploy.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Runs the programs that install what {@code list}, a requirements.txt or package.json, names. */
record Installer(Path list, Consumer<String> notices) {
  private static final int LAST_LINES = 15;

  /** Runs a command in the project's folder, and returns what it printed. */
  String ask(String... command) throws IOException {
    return run(List.of(command), Map.of(), UnaryOperator.identity());
  }

  /** Runs an install. If it fails, {@code reword} may make its output plainer. */
  void install(List<String> command, Map<String, String> env, UnaryOperator<String> reword)
      throws IOException {
    notices.accept("installing the packages of " + list);
    run(command, env, reword);
  }

  // In the project's folder, so that pyenv and its like choose the project's version.
  private String run(List<String> command, Map<String, String> env, UnaryOperator<String> reword)
      throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(list.resolveSibling("").toFile());
    builder.environment().putAll(env);
    Process process;
    try {
      process = builder.redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new InstallException(list + " needs " + command.get(0) + ", which cannot be run", e);
    }
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (waitFor(process) != 0) {
      List<String> lines = reword.apply(output).lines().filter(line -> !line.isBlank()).toList();
      List<String> last = lines.subList(Math.max(0, lines.size() - LAST_LINES), lines.size());
      throw new InstallException(
          "cannot install the packages of %s: %s ended with status %d:\n  %s"
              .formatted(list, command.get(0), process.exitValue(), String.join("\n  ", last)));
    }
    return output;
  }

  private static int waitFor(Process process) throws InterruptedIOException {
    try {
      return process.waitFor();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }
}
