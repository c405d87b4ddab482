package dev.conch.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.conch.deploy.Installation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The {@code conch} command as a process of its own, with a temporary folder of its own. */
public final class ConchProcess implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  /** How a command ended. */
  public record Result(int status, String out, String err) {}

  private final Path scratch;
  private final Process process;

  private ConchProcess(List<String> javaOptions, Path directory, String... args)
      throws IOException {
    scratch = Files.createTempDirectory(directory, "process");
    Path temporary = Files.createDirectory(scratch.resolve("tmp"));
    List<String> command = new ArrayList<>(List.of(args));
    command.add(0, Installation.root().resolve("bin/conch").toString());
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectOutput(scratch.resolve("out").toFile())
            .redirectError(scratch.resolve("err").toFile());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    builder
        .environment()
        .put(
            "JAVA_OPTS",
            "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=%s %s"
                .formatted(temporary, String.join(" ", javaOptions)));
    process = builder.start();
  }

  /** Starts {@code conch ARGS} in a folder that the test owns. */
  public static ConchProcess start(Path directory, String... args) throws IOException {
    return start(List.of(), directory, args);
  }

  public static ConchProcess start(List<String> javaOptions, Path directory, String... args)
      throws IOException {
    return new ConchProcess(javaOptions, directory, args);
  }

  /** Runs {@code conch ARGS} to its end. */
  public static Result run(Path directory, String... args) throws Exception {
    try (ConchProcess conch = start(directory, args)) {
      return conch.finish();
    }
  }

  public void awaitOut(String text) {
    await().atMost(PATIENCE).until(() -> read("out").contains(text) || !process.isAlive());
    assertThat(read("out")).as(read("err")).contains(text);
  }

  public void awaitErr(String text) {
    await().atMost(PATIENCE).until(() -> read("err").contains(text) || !process.isAlive());
    assertThat(read("err")).contains(text);
  }

  public List<ProcessHandle> descendants() {
    return process.descendants().toList();
  }

  /** The interpreters that run a script for this command. */
  public List<ProcessHandle> children(String script) {
    return process
        .descendants()
        .filter(each -> each.info().command().orElse("").matches(".*/(python|node)[^/]*"))
        .filter(each -> List.of(each.info().arguments().orElse(new String[0])).contains(script))
        .toList();
  }

  /** Sends a signal, such as {@code TERM}. */
  public void signal(String name) throws Exception {
    new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor();
  }

  public boolean hasEnded() {
    return !process.isAlive();
  }

  public void assertRuns() {
    assertThat(process.isAlive()).as(() -> "conch runs; its stderr:\n" + read("err")).isTrue();
  }

  /** Ends the command with SIGKILL, and only then its children. */
  public void kill() {
    List<ProcessHandle> children = descendants();
    process.destroyForcibly().onExit().join();
    children.forEach(ProcessHandle::destroyForcibly);
  }

  /** Waits for the end, and checks that no temporary file is left. */
  public Result finish() throws Exception {
    boolean ended = process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    assertThat(ended).as("conch ends; its stderr:%n%s", read("err")).isTrue();
    try (Stream<Path> left = Files.list(scratch.resolve("tmp"))) {
      assertThat(left).as("temporary files").isEmpty();
    }
    return new Result(process.exitValue(), read("out"), read("err"));
  }

  private String read(String stream) {
    try {
      return Files.readString(scratch.resolve(stream));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }
}
