package dev.conch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.conch.bench.Bench;
import dev.conch.bench.Clients;
import dev.conch.bench.Contender;
import dev.conch.bench.Results;
import dev.conch.bench.Workload;
import dev.conch.cli.engine.Engine;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchCommandTest {
  @Test
  void printsEachRateBesideItsPeerAndJava() {
    StringWriter out = new StringWriter();
    int status =
        Conch.commandLine()
            .setOut(new PrintWriter(out))
            .execute(
                "bench",
                "--workloads=split",
                "--contenders=java,stock-storm.py,conch-storm.py",
                "--rounds=1",
                "--warmup=0",
                "--measure=0.5");

    assertThat(out.toString())
        .containsPattern("split +\\| java +\\| +[\\d,]+ \\| +\\| +100% ")
        .containsPattern("split +\\| conch-storm.py +\\| +[\\d,]+ \\| +[\\d.]+x \\| +\\d+% ");
    assertThat(status).isZero();
  }

  @Test
  void protobufIsSetBesideJsonOnATypedWorkload() {
    StringWriter out = new StringWriter();
    int status =
        Conch.commandLine()
            .setOut(new PrintWriter(out))
            .execute(
                "bench",
                "--workloads=bytes",
                "--contenders=stock-storm.py,conch-python,conch-python-protobuf",
                "--rounds=1",
                "--warmup=0",
                "--measure=0.5");

    assertThat(out.toString())
        .containsPattern("bytes +\\| conch-python-protobuf \\| +[\\d,]+ \\| +[\\d.]+x ")
        .doesNotContain("storm.py");
    assertThat(status).isZero();
  }

  @Test
  void countingInStateIsSetBesideAPlainMap() {
    StringWriter out = new StringWriter();
    int status =
        Conch.commandLine()
            .setOut(new PrintWriter(out))
            .execute(
                "bench",
                "--workloads=count",
                "--contenders=conch-node,conch-node-state,conch-python-redis",
                "--rounds=1",
                "--warmup=0",
                "--measure=0.5");

    assertThat(out.toString())
        .containsPattern("count +\\| conch-node-state +\\| +[\\d,]+ \\| +[\\d.]+x ")
        .containsPattern("conch-python-redis( +\\| +[\\d,]+ |: skipped)");
    assertThat(status).isZero();
  }

  @Test
  void aBoltThatDropsAWordGetsNoScore(@TempDir Path folder) throws Exception {
    String script =
        Files.readString(Installation.root().resolve("tools/bench/components/storm_py.py"));
    Files.writeString(folder.resolve("storm_py.py"), script.replace("(\" \")", "(\" \")[1:]"));
    Clients clients = new Clients(folder, folder, Map.of());

    Results results =
        new Bench(Engine::start, clients, Duration.ZERO, Duration.ofMillis(500))
            .run(List.of(Workload.SPLIT), List.of(Contender.STOCK_STORM_PY), 1, line -> {});

    assertThat(results.allPassed()).isFalse();
    assertThat(results.table())
        .containsPattern("stock-storm.py +\\| +failed ")
        .contains("split, stock-storm.py: output 1 is [w1], not [w0]");
  }
}
