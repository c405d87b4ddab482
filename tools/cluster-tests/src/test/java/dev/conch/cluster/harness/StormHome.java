package dev.conch.cluster.harness;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A Storm installation, laid out from the jars that Maven has copied. */
public record StormHome(Path folder) {
  static StormHome create(Path folder, Path jars) throws IOException {
    StormHome home = new StormHome(folder);
    Files.createDirectories(home.logs());
    Files.createSymbolicLink(folder.resolve("lib"), jars.resolve("lib"));
    Files.createSymbolicLink(home.workerJars(), jars.resolve("lib-worker"));
    copy("storm.yaml", home.conf());
    copy("worker.xml", folder.resolve("log4j2"));
    copy("daemon.xml", folder.resolve("log4j2"));
    return home;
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
    return java(List.of(folder.resolve("lib/*"), conf()), arguments);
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
