package dev.conch.bench.commands;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Commands that have little to do but start. */
final class Starts {
  private Starts() {}

  static List<Row> run(Workspace work) throws IOException, InterruptedException, Skipped {
    try {
      work.time(isolated("true"));
    } catch (IOException e) {
      throw new Skipped(
          "a LocalCluster listens on every interface, so it needs a network of its own, by"
              + " Linux's ip and unshare, and root or user namespaces: "
              + e.getMessage());
    }
    ProcessBuilder cluster =
        isolated(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Djava.io.tmpdir=" + Files.createDirectory(work.file("cluster")),
            "-cp",
            System.getProperty("java.class.path"),
            FirstTuple.class.getName(),
            work.signal().toString());
    Path sample = work.root.resolve(WordCount.TOPOLOGY).resolveSibling("sample.txt");
    return List.of(
        new Row.Race(
            "`run` on the sample",
            WordCount.timing(work, work.run(WordCount.TOPOLOGY), sample),
            "a default `LocalCluster`, to its first tuple",
            () -> work.timeToSignal(cluster.directory(work.file("cluster").toFile()))));
  }

  /**
   * Runs a command in a network that has only loopback. It ends with this process at the latest.
   */
  private static ProcessBuilder isolated(String... words) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "setpriv",
                "--pdeathsig=KILL",
                "unshare",
                "--map-root-user",
                "--net",
                "--uts",
                "sh",
                "-ec",
                "PATH=$PATH:/usr/sbin:/sbin; ip link set lo up; hostname localhost; exec \"$@\"",
                "isolated"));
    command.addAll(List.of(words));
    return new ProcessBuilder(command);
  }

  static List<Row> validate(Workspace work) {
    ProcessBuilder command = work.conch("validate", WordCount.TOPOLOGY);
    return againstVersion(work, "`validate`", () -> work.time(command));
  }

  static List<Row> tryOne(Workspace work) throws IOException {
    Path input = Files.writeString(work.file("try.jsonl"), "[\"High tide\"]\n");
    ProcessBuilder command = work.conch("try", WordCount.TOPOLOGY, "split", "--input", input);
    return againstVersion(
        work, "`try` with one tuple", printing(work, command, "\"high\"", "\"tide\"", "ack"));
  }

  private static List<Row> againstVersion(Workspace work, String name, Row.Timing timing) {
    Row.Timing version = printing(work, work.conch("--version"), "conch ");
    return List.of(new Row.Race(name, timing, "`--version`", version));
  }

  /** Times a command that must print each of these texts. */
  static Row.Timing printing(Workspace work, ProcessBuilder command, String... texts) {
    return () -> {
      double seconds = work.time(command);
      for (String text : texts) {
        Workspace.check(work.output().contains(text), "the output lacks " + text);
      }
      return seconds;
    };
  }
}
