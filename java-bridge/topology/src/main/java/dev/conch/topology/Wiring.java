package dev.conch.topology;

import static java.util.Objects.requireNonNull;

import dev.conch.connector.Source;
import dev.conch.flow.batched.BatchedBolt;
import dev.conch.flow.batched.Checkpointing;
import dev.conch.flow.batched.Coordinator;
import dev.conch.flow.batched.window.WindowSpec;
import dev.conch.flow.pertuple.SinkBolt;
import dev.conch.flow.pertuple.SourceSpout;
import dev.conch.redis.RedisAddress;
import dev.conch.storm.ComponentBuilder;
import dev.conch.storm.ConchBolt;
import dev.conch.storm.ConchSpout;
import dev.conch.storm.internal.task.ChildSpecs;
import dev.conch.streams.internal.Setting;
import dev.conch.topology.internal.reader.ClassInspector;
import dev.conch.topology.internal.reader.Constructors;
import dev.conch.topology.internal.tables.SideTables;
import dev.conch.topology.internal.wiring.Connectors;
import dev.conch.topology.internal.wiring.DecimalOutputs;
import dev.conch.topology.internal.wiring.Libraries;
import dev.conch.topology.internal.wiring.Timings;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.policy.WaitStrategyPark;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.IComponent;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;

/** Builds the Storm topology that a topology file describes. */
public final class Wiring {
  /** Lets a caller wrap each component, as a local run does to watch it. */
  public interface Decorator {
    Decorator NONE = new Decorator() {};

    default IRichSpout spout(ComponentSpec component, IRichSpout spout) {
      return spout;
    }

    default IRichBolt bolt(ComponentSpec component, IRichBolt bolt) {
      return bolt;
    }
  }

  public static final int DEFAULT_MAX_SPOUT_PENDING = 10_000;

  private final TopologySpec spec;
  private final boolean batched;
  private final Map<String, String> childEnv;
  private final Connectors connectors;

  /**
   * {@code childEnv} is added to every child's environment, under the component's own {@code env}.
   */
  public Wiring(TopologySpec spec, Map<String, String> childEnv) {
    this(spec, childEnv, false);
  }

  /** In a cluster's worker, which Storm may restart, a file sink keeps what it has written. */
  public Wiring(TopologySpec spec, Map<String, String> childEnv, boolean inWorker) {
    this.connectors = new Connectors(spec.schema(), inWorker);
    this.spec = spec;
    this.batched = Delivery.of(spec).isBatched();
    this.childEnv = Libraries.join(childEnv, spec.environment());
  }

  /** The topology's Storm settings, over Conch's defaults. The map is the caller's to change. */
  public Map<String, Object> config() {
    Map<String, Object> config = new HashMap<>();
    config.put(Config.TOPOLOGY_MAX_SPOUT_PENDING, DEFAULT_MAX_SPOUT_PENDING);
    // An idle bolt would otherwise wake a thousand times before it sleeps, on cores that children
    // need.
    config.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, 0);
    // A shuffle would keep to its own worker until Storm's queues are full, which that cap
    // prevents.
    config.put(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING, true);
    if (batched) {
      // Unlike a sleep, this pause can be ended by a sender in the same worker.
      config.put(Config.TOPOLOGY_BOLT_WAIT_STRATEGY, WaitStrategyPark.class.getName());
      config.put(Config.TOPOLOGY_BOLT_WAIT_PARK_MICROSEC, 1000);
    }
    config.putAll(spec.config());
    // Storm batches for each thread but flushes for each executor, which strands the acks of a
    // sink's own thread. This also overrides a cluster's storm.yaml.
    config.put(Config.TOPOLOGY_PRODUCER_BATCH_SIZE, 1);
    return config;
  }

  public StormTopology build(Decorator decorator) {
    TopologyBuilder builder = new TopologyBuilder();
    if (batched) {
      builder.setSpout(Coordinator.NAME, new Coordinator(spec.store().isPresent()), 1);
    }
    for (ComponentSpec component : spec.components()) {
      IComponent made = makeForStorm(component);
      if (component.isSpout() && !batched) {
        builder
            .setSpout(
                component.name(),
                decorator.spout(component, (IRichSpout) made),
                component.parallelism())
            .addConfigurations(settings(component));
      } else {
        BoltDeclarer bolt =
            builder.setBolt(
                component.name(),
                decorator.bolt(component, (IRichBolt) made),
                component.parallelism());
        bolt.addConfigurations(settings(component));
        component.inputs().forEach(input -> subscribe(bolt, input));
        if (batched) {
          BatchedBolt.connect(bolt, component.upstream(), readersAndPeers(component));
        }
      }
    }
    return builder.createTopology();
  }

  /** Those that read the component, and the sources that it keeps pace with. */
  private Set<String> readersAndPeers(ComponentSpec component) {
    Set<String> others = new HashSet<>(Timings.peers(spec, component));
    if (component.parallelism() == 1) {
      others.remove(component.name());
    }
    spec.components().stream()
        .filter(other -> other.upstream().contains(component.name()))
        .forEach(other -> others.add(other.name()));
    return others;
  }

  /** One component as Storm runs it, in the topology's delivery, with no decoration. */
  public IComponent makeForStorm(ComponentSpec component) {
    return batched
        ? new BatchedBolt(
            make(component),
            Timings.of(spec, component),
            spec.store().map(store -> checkpointing(component, store)).orElse(null))
        : make(component);
  }

  private Checkpointing checkpointing(ComponentSpec component, RedisAddress store) {
    Map<String, Source> sources = new HashMap<>();
    spec.components().stream()
        .filter(other -> other.isSpout() && !(other.kind() instanceof Kind.Command))
        .forEach(source -> sources.put(source.name(), connectors.source(source)));
    return new Checkpointing(
        connectors.store(component, store), spec.checkpoint(), spec.schema(), sources);
  }

  /** One component by itself, which takes and gives one tuple at a time. */
  public IComponent make(ComponentSpec component) {
    Kind kind = component.kind();
    if (kind instanceof Kind.Command command) {
      String[] words = command.command().toArray(String[]::new);
      return component.isSpout()
          ? child(ConchSpout.builder(words), component, command)
          : child(ConchBolt.builder(words), component, command);
    } else if (kind instanceof Kind.Read
        || kind instanceof Kind.KafkaRead
        || kind instanceof Kind.CustomSource) {
      return new SourceSpout(connectors.source(component));
    } else if (kind instanceof Kind.Write
        || kind instanceof Kind.KafkaWrite
        || kind instanceof Kind.CustomSink) {
      return new SinkBolt(connectors.sink(component), Connectors.inputs(component));
    } else if (kind instanceof Kind.Window window) {
      return new WindowSpec(
          window.size().toMillis(),
          window.every().toMillis(),
          component.inputs().get(0).grouping().columns(),
          window.computes(),
          Connectors.inputs(component),
          component.outputs().get(0).stream(),
          spec.schema());
    }
    try {
      IComponent made = withLibraries(ClassInspector.instantiate((Kind.JvmClass) kind));
      return DecimalOutputs.around(made, component, spec.schema());
    } catch (Constructors.Failure e) {
      throw new IllegalStateException(component.name() + ": " + e.getMessage(), e);
    }
  }

  private IComponent withLibraries(IComponent component) {
    if (component instanceof ConchBolt bolt) {
      bolt.setEnv(Libraries.join(childEnv, bolt.getEnv()));
    } else if (component instanceof ConchSpout spout) {
      spout.setEnv(Libraries.join(childEnv, spout.getEnv()));
    }
    return component;
  }

  private <C extends IComponent> C child(
      ComponentBuilder<C> builder, ComponentSpec component, Kind.Command command) {
    builder
        .schema(spec.schema())
        .directory(spec.directory())
        .env(env(command))
        .config(component.config());
    SideTables.addTo(builder, spec, component);
    if (component.state()) {
      // In batches the state is part of the topology's checkpoints.
      spec.store()
          .filter(address -> !batched)
          .ifPresentOrElse(
              address -> builder.state(connectors.store(component, address)), builder::state);
    }
    for (ComponentSpec.Output output : component.outputs()) {
      if (output.direct()) {
        builder.directOutput(output.stream());
      } else {
        builder.output(output.stream());
      }
    }
    Duration tick = component.tick();
    C built = (tick == null ? builder : builder.tick(tick)).build();
    requireNonNull(ChildSpecs.of(built)).inputs.putAll(component.inputStreams(spec.schema()));
    return built;
  }

  Map<String, String> env(Kind.Command command) {
    return Libraries.join(childEnv, command.env());
  }

  /** In batches a bolt tries a tuple again by itself, as often as any of its sources asks. */
  private Optional<Integer> failuresThatSourcesAllow(ComponentSpec bolt) {
    Set<String> ancestors = spec.lineage(bolt.name());
    return spec.components().stream()
        .filter(other -> other.isSpout() && ancestors.contains(other.name()))
        .filter(source -> source.config().containsKey(Setting.MAX_FAILURES.name()))
        .map(source -> Setting.MAX_FAILURES.in(source.config()))
        .max(Integer::compare);
  }

  /** Whether it is a Kafka source, or a child downstream of one. */
  private boolean isFedByKafka(ComponentSpec component) {
    Set<String> lineage = spec.lineage(component.name());
    return (component.isSpout() || component.kind() instanceof Kind.Command)
        && spec.components().stream()
            .anyMatch(
                each -> each.kind() instanceof Kind.KafkaRead && lineage.contains(each.name()));
  }

  private Map<String, Object> settings(ComponentSpec component) {
    Map<String, Object> settings = new HashMap<>(component.config());
    settings.put(Config.TOPOLOGY_TASKS, component.parallelism());
    if (batched) {
      failuresThatSourcesAllow(component)
          .ifPresent(most -> settings.putIfAbsent(Setting.MAX_FAILURES.name(), most));
    }
    // A run over files must end, so only a topic's records wait for a service.
    if (!spec.config().containsKey(Setting.WAIT_OUT_OUTAGES.name()) && isFedByKafka(component)) {
      settings.putIfAbsent(Setting.WAIT_OUT_OUTAGES.name(), true);
    }
    Duration tick = component.tick();
    if (tick != null && component.kind() instanceof Kind.JvmClass) {
      settings.put(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, Math.toIntExact(tick.toSeconds()));
    }
    return settings;
  }

  private static void subscribe(BoltDeclarer bolt, ComponentSpec.Input input) {
    String from = input.from();
    String stream = input.stream().wireName();
    Fields key = new Fields(input.grouping().columns());
    switch (input.grouping().mode()) {
      case SHUFFLE -> bolt.shuffleGrouping(from, stream);
      case LOCAL_OR_SHUFFLE -> bolt.localOrShuffleGrouping(from, stream);
      case GLOBAL -> bolt.globalGrouping(from, stream);
      case ALL -> bolt.allGrouping(from, stream);
      case NONE -> bolt.noneGrouping(from, stream);
      case DIRECT -> bolt.directGrouping(from, stream);
      case FIELDS -> bolt.fieldsGrouping(from, stream, key);
      case PARTIAL_KEY -> bolt.partialKeyGrouping(from, stream, key);
    }
  }
}
