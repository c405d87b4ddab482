package dev.conch.deploy.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One bash for a whole page, so that its folder, variables and background jobs last. */
final class Terminal implements AutoCloseable {
  record Result(boolean succeeded, String output) {}

  private final Path scratch;
  private final Process bash;
  private final Writer keys;
  private final BufferedReader screen;
  private Path folder;

  Terminal(Path folder, Path scratch, Map<String, String> env) throws IOException {
    this.folder = folder;
    this.scratch = scratch;
    var builder = new ProcessBuilder("bash", "-o", "pipefail").directory(folder.toFile());
    String path = Page.ROOT.resolve("bin") + File.pathSeparator + System.getenv("PATH");
    builder.environment().put("PATH", path);
    builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    builder.environment().putAll(env);
    bash = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
    keys = bash.outputWriter(UTF_8);
    screen = bash.inputReader(UTF_8);
  }

  Path folder() {
    return folder;
  }

  /** Runs the commands up to the first that fails. */
  Result run(String commands) throws IOException {
    Path script = Files.createTempFile(scratch, "block", ".sh");
    Path out = Files.createTempFile(scratch, "block", ".out");
    Files.writeString(script, "trap 'return $?' ERR\n" + commands);
    var limit = new CompletableFuture<Void>().completeOnTimeout(null, 5, TimeUnit.MINUTES);
    var unused = limit.thenRun(this::close);
    keys.write(". '%s' >'%s' 2>&1 </dev/null; echo $?; trap - ERR; pwd\n".formatted(script, out));
    keys.flush();
    String status = screen.readLine();
    limit.cancel(false);
    if (status == null) {
      throw new AssertionError("the shell ended or timed out, after:\n" + Files.readString(out));
    }
    folder = Path.of(screen.readLine());
    return new Result(status.equals("0"), Files.readString(out));
  }

  @Override
  public void close() {
    List<ProcessHandle> jobs = bash.descendants().toList();
    bash.toHandle().destroyForcibly();
    jobs.forEach(ProcessHandle::destroyForcibly);
  }
}
