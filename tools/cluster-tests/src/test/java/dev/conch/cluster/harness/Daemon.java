package dev.conch.cluster.harness;

import dev.conch.redis.RedisAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;

/** A server on loopback, whose output goes to a log. */
public final class Daemon implements AutoCloseable {
  private final Path log;
  private final int port;
  private final Process process;

  public Daemon(Path log, int port, List<String> command) throws IOException {
    this.log = log;
    this.port = port;
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(log.getParent().toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    // Children must find nothing that their jar did not bring.
    builder.environment().keySet().retainAll(List.of("PATH", "JAVA_HOME", "HOME", "LANG"));
    builder.environment().put(RedisAddress.PASSWORD_VARIABLE, Cluster.STORE_PASSWORD);
    process = builder.start();
  }

  public Daemon awaitListening() {
    Patience.await(log.getFileName() + " says that it listens").until(this::listens);
    return this;
  }

  private boolean listens() {
    requireAlive();
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  public ProcessHandle process() {
    requireAlive();
    return process.toHandle();
  }

  private void requireAlive() {
    if (!process.isAlive()) {
      throw new IllegalStateException("a daemon has ended; see " + log);
    }
  }

  /** Kills it and all that it started. */
  @Override
  public void close() {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }
}
