package dev.conch.cluster.harness;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/**
 * A Storm installation, laid out from the jars that Maven has copied.
 *
 * @param number sets its ports apart from those of other clusters
 */
public record StormHome(Path folder, int number) {
  /** Not the usual port, so that a client finds Nimbus only if it reads its settings. */
  static final int FIRST_NIMBUS_PORT = 16627;

  /** An empty {@code version} is the one that Conch is built with. */
  public static StormHome create(String version, int number) throws IOException {
    Path target = Cluster.ROOT.resolve("tools/cluster-tests/target");
    Path jars = target.resolve("jars").resolve(version);
    Path folder = target.resolve(number == 0 ? "cluster" : "cluster/storm-" + version);
    StormHome home = new StormHome(folder, number);
    Files.createDirectories(home.logs());
    Files.createSymbolicLink(folder.resolve("lib"), jars.resolve("lib"));
    Files.createSymbolicLink(home.workerJars(), jars.resolve("lib-worker"));
    copy("storm.yaml", home.conf());
    copy("worker.xml", folder.resolve("log4j2"));
    copy("daemon.xml", folder.resolve("log4j2"));
    home.set("storm.zookeeper.port", home.zookeeperPort());
    home.set("nimbus.thrift.port", home.nimbusPort());
    home.set("supervisor.thrift.port", home.supervisorPort());
    home.set("supervisor.slots.ports", List.of(6700 + 10 * number, 6701 + 10 * number));
    return home;
  }

  /** Changes a line of storm.yaml. */
  public void set(String key, Object value) throws IOException {
    Path file = conf().resolve("storm.yaml");
    List<String> lines = new ArrayList<>(Files.readAllLines(file));
    lines.removeIf(line -> line.startsWith(key + ":"));
    lines.add(key + ": " + value);
    Files.write(file, lines);
  }

  int zookeeperPort() {
    return 2181 + number;
  }

  int nimbusPort() {
    return FIRST_NIMBUS_PORT + number;
  }

  int supervisorPort() {
    return 6628 + number;
  }

  /** Where the supervisor extracts jars. */
  public Path code() {
    return folder.resolve("storm-local/supervisor/stormdist");
  }

  /** As a container has it. Permissions would not do, since the tests run as root. */
  public void mountCodeReadOnlyInWorkers() throws IOException {
    Path java = Files.createDirectories(workersJavaHome().resolve("bin")).resolve("java");
    Files.writeString(
        java,
        """
        #!/bin/sh
        exec unshare --mount sh -ec 'mount --bind -o ro "$0" "$0"; exec "$@"' '%s' '%s/bin/java' "$@"
        """
            .formatted(code(), System.getProperty("java.home")));
    Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  private Path workersJavaHome() {
    return folder.resolve("java");
  }

  List<String> supervisor() {
    List<String> command = daemon("org.apache.storm.daemon.supervisor.Supervisor");
    if (Files.exists(workersJavaHome())) {
      command.addAll(0, List.of("env", "JAVA_HOME=" + workersJavaHome()));
    }
    return command;
  }

  private static void copy(String resource, Path folder) throws IOException {
    try (InputStream in = StormHome.class.getResourceAsStream("/storm/" + resource)) {
      Files.copy(in, Files.createDirectories(folder).resolve(resource));
    }
  }

  public Path conf() {
    return folder.resolve("conf");
  }

  public Path logs() {
    return folder.resolve("logs");
  }

  public Path workerJars() {
    return folder.resolve("lib-worker");
  }

  List<String> daemon(String... arguments) {
    return java(List.of(conf(), folder.resolve("lib/*")), arguments);
  }

  /** What {@code storm jar JAR MAIN} runs: the jar comes after a worker's class path. */
  List<String> stormJar(Path jar, String mainClass) {
    return java(List.of(workerJars().resolve("*"), jar, conf()), "-Dstorm.jar=" + jar, mainClass);
  }

  private List<String> java(List<Path> classPath, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dstorm.home=" + folder,
                "-Dstorm.log.dir=" + logs(),
                "-Dlog4j.configurationFile=" + folder.resolve("log4j2/daemon.xml"),
                "-cp",
                String.join(File.pathSeparator, classPath.stream().map(Path::toString).toList())));
    command.addAll(List.of(arguments));
    return command;
  }
}
