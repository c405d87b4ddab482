package dev.conch.local;

import dev.conch.connector.Fault;
import dev.conch.local.internal.run.Preflight;
import dev.conch.local.internal.run.RunLoop;
import dev.conch.local.internal.run.RunPlan;
import dev.conch.streams.file.InvalidFileException;
import dev.conch.streams.internal.ListenAddress;
import dev.conch.streams.internal.Setting;
import dev.conch.topology.TopologySpec;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.storm.generated.StormTopology;
import org.jspecify.annotations.Nullable;

/**
 * One run of a topology on a Storm inside this JVM, with message timeouts off. It prints nothing of
 * its own, handles no signals and never exits the JVM. Any thread may stop it.
 */
public final class LocalRun implements AutoCloseable {
  private final RunLoop loop;

  private LocalRun(RunLoop loop) {
    this.loop = loop;
  }

  /** Begins to set up a run of a topology file. */
  public static FileBuilder of(Path topologyFile) {
    return new FileBuilder(topologyFile);
  }

  /** Begins to set up a run of a topology that was built in Java. */
  public static JavaBuilder of(String name, StormTopology topology) {
    return new JavaBuilder(name, topology);
  }

  /**
   * Starts the topology, and returns while its components are still opening.
   *
   * @throws IllegalArgumentException if Storm refuses the topology or one of its settings
   * @throws Fault if it cannot serve the metrics
   */
  public LocalRun start() {
    loop.start();
    return this;
  }

  /** Waits until the run has ended and its components are closed. */
  public RunResult await() throws InterruptedException {
    return loop.await();
  }

  /** Stops the sources. The run ends once the tuples in flight and the last ticks are done. */
  public void stop() {
    loop.stop();
  }

  /** Makes the run fail at once, whatever is in flight. */
  public void abort() {
    loop.abort();
  }

  /** Aborts the run if it is still going, and waits until its components are closed. */
  @Override
  public void close() {
    loop.close();
  }

  /** What can be set for any run. */
  public abstract static sealed class Builder<B extends Builder<B>> {
    final Map<String, Object> config = new LinkedHashMap<>();
    private RunListener listener = new RunListener() {};
    private @Nullable Duration limit;
    private @Nullable ListenAddress metrics;

    private Builder() {}

    abstract B self();

    /** Adds settings of Storm's or Conch's. They override those in a file's own {@code config}. */
    public B config(Map<String, ?> settings) {
      config.putAll(settings);
      return self();
    }

    /** Stops the sources this long after the tasks have started. */
    public B stopAfter(Duration time) {
      limit = time;
      return self();
    }

    /**
     * Serves metrics for Prometheus while the run lasts.
     *
     * @param address {@code HOST:PORT}, or a port on loopback
     * @throws IllegalArgumentException if it is neither
     */
    public B metrics(String address) {
      metrics =
          ListenAddress.parse(address)
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          "must be " + Setting.METRICS.expected() + ", not '" + address + "'"));
      return self();
    }

    public B listener(RunListener listener) {
      this.listener = listener;
      return self();
    }

    final LocalRun runOf(RunPlan plan) {
      return new LocalRun(new RunLoop(plan, limit, metrics, listener));
    }
  }

  /** Sets up a run of a topology file. */
  public static final class FileBuilder extends Builder<FileBuilder> {
    private final Path file;
    private final Map<String, String> vars = new LinkedHashMap<>();
    private Function<TopologySpec, Map<String, String>> installer = spec -> Map.of();
    private UnaryOperator<TopologySpec> change = UnaryOperator.identity();
    private boolean joinGroup;
    private boolean useStore;

    private FileBuilder(Path file) {
      this.file = file;
    }

    @Override
    FileBuilder self() {
      return this;
    }

    /** Sets some of the file's {@code vars}. */
    public FileBuilder vars(Map<String, String> values) {
      vars.putAll(values);
      return this;
    }

    /** Adds to the environment of every child. */
    public FileBuilder env(Map<String, String> variables) {
      return installer(spec -> variables);
    }

    /** As {@link #env}, for the command line, which installs only once the checks have passed. */
    public FileBuilder installer(Function<TopologySpec, Map<String, String>> installer) {
      this.installer = installer;
      return this;
    }

    /** Runs what this makes of the file's topology, such as one with other sources and sinks. */
    public FileBuilder change(UnaryOperator<TopologySpec> change) {
      this.change = change;
      return this;
    }

    /** Whether to read Kafka as a deployment does: in the group, with commits and dead letters. */
    public FileBuilder joinGroup(boolean join) {
      joinGroup = join;
      return this;
    }

    /** Whether to load and save state in the file's store, in place of any deployment's tasks. */
    public FileBuilder useStore(boolean use) {
      useStore = use;
      return this;
    }

    /**
     * Reads the file, and checks it and the files that it names.
     *
     * @throws InvalidFileException if the topology file or a side table has a mistake
     * @throws IOException if the store cannot be used
     * @throws Fault if a source or sink cannot use its file, or there is no store to use
     */
    public LocalRun build() throws InvalidFileException, IOException {
      TopologySpec spec = Preflight.load(file, vars, change, joinGroup, useStore);
      for (Map.Entry<String, Object> setting : config.entrySet()) {
        spec = spec.withSetting(setting.getKey(), setting.getValue());
      }
      return runOf(RunPlan.of(spec, installer.apply(spec)));
    }
  }

  /** Sets up a run of a topology that was built in Java. */
  public static final class JavaBuilder extends Builder<JavaBuilder> {
    private final String name;
    private final StormTopology topology;
    private boolean monitored = true;

    private JavaBuilder(String name, StormTopology topology) {
      this.name = name;
      this.topology = topology;
    }

    @Override
    JavaBuilder self() {
      return this;
    }

    /**
     * For benchmarks: puts nothing between Storm and the components. The run then has no counts and
     * no last ticks, and hears only of exceptions that escape. It lasts until it is stopped.
     */
    public JavaBuilder unmonitored() {
      monitored = false;
      return this;
    }

    public LocalRun build() {
      return runOf(RunPlan.of(name, new HashMap<>(config), topology, monitored));
    }
  }
}
