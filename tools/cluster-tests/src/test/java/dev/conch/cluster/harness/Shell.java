package dev.conch.cluster.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.conch.redis.RedisAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Runs commands as a user would whose {@code STORM_CONF_DIR} names the cluster. */
public record Shell(Path folder, StormHome storm) {
  /** How a command ended. */
  public record Result(int status, String out, String err) {
    /** The output of a command that must have succeeded. */
    public String ok() {
      assertThat(status).as("exit status, after:%n%s%s", out, err).isZero();
      return out;
    }

    /** Checks that it failed with these words, and no stack trace. */
    public void fails(String... words) {
      assertThat(err).contains(words).doesNotContain("\tat ", "Exception");
      assertThat(status).isEqualTo(1);
    }
  }

  public Result conch(String... arguments) throws Exception {
    return run(
        Stream.concat(Stream.of(Cluster.ROOT.resolve("bin/conch").toString()), Stream.of(arguments))
            .toList());
  }

  public JsonNode status(String... arguments) throws Exception {
    String[] command =
        Stream.concat(Stream.of("status", "--format=json"), Stream.of(arguments))
            .toArray(String[]::new);
    return new ObjectMapper().readTree(conch(command).ok());
  }

  /** Submits a jar by its main class, with no part of Conch but the jar. */
  public Result stormJar(Path jar) throws Exception {
    try (JarFile opened = new JarFile(jar.toFile())) {
      return run(
          storm.stormJar(jar, opened.getManifest().getMainAttributes().getValue("Main-Class")));
    }
  }

  public Result run(List<String> command) throws Exception {
    Path out = Files.createTempFile(folder, "out", ".txt");
    Path err = Files.createTempFile(folder, "err", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().put("HOME", folder.toString());
    builder.environment().put("STORM_CONF_DIR", storm.conf().toString());
    builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    builder.environment().put(RedisAddress.PASSWORD_VARIABLE, Cluster.STORE_PASSWORD);
    Process process = builder.start();
    try {
      assertThat(process.waitFor(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS))
          .as("%s ends", command)
          .isTrue();
      return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
    }
  }
}
