package dev.conch.cli.workbench;

import static java.util.Objects.requireNonNull;

import dev.conch.storm.internal.state.StateKeys;
import dev.conch.storm.internal.state.StateSettings;
import dev.conch.storm.internal.task.ChildSpec;
import dev.conch.storm.internal.task.Handshakes;
import dev.conch.storm.internal.task.TaskState;
import dev.conch.streams.Type;
import dev.conch.streams.internal.Setting;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.Delivery;
import dev.conch.topology.Grouping;
import dev.conch.topology.Wiring;
import dev.conch.topology.internal.routing.TaskRange;
import dev.conch.wire.ToChild;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** What Storm would tell a component's task, and where it would send the task's emits. */
final class StormView {
  /** A bolt that reads one of the component's streams. */
  private record Reader(TaskRange tasks, ComponentSpec.Input input) {}

  private final TriedComponent tried;
  private final List<Reader> readers = new ArrayList<>();
  private final Map<String, Object> conf;

  StormView(TriedComponent tried, Map<String, String> overrides) {
    this.tried = tried;
    for (ComponentSpec other : tried.topology().components()) {
      for (ComponentSpec.Input input : other.inputs()) {
        if (input.from().equals(tried.component().name())) {
          readers.add(new Reader(TaskRange.of(tried.topology(), other), input));
        }
      }
    }
    conf = stormDefaults();
    conf.put(Config.TOPOLOGY_MAX_SPOUT_PENDING, Wiring.DEFAULT_MAX_SPOUT_PENDING);
    conf.put(Setting.SHOW_VALUES.name(), true);
    conf.putAll(tried.topology().config());
    conf.putAll(tried.component().config());
    conf.put(Config.TOPOLOGY_NAME, tried.topology().name());
    conf.put(Config.STORM_ID, tried.topology().name() + "-1-0");
    conf.put(Config.STORM_CLUSTER_MODE, "local");
    conf.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, false);
    overrides.forEach((key, text) -> conf.put(key, setting(key, text)));
  }

  @SuppressWarnings("unchecked")
  private static Map<String, Object> stormDefaults() {
    try (InputStream in = requireNonNull(StormView.class.getResourceAsStream("/defaults.yaml"))) {
      return (Map<String, Object>) yaml().loadFromInputStream(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** As with a variable: a component's own setting stays text. */
  private static Object setting(String key, String text) {
    boolean typed = key.matches("(topology|conch)\\..*") && text.matches("\\d{1,9}|true|false");
    return typed ? yaml().loadFromString(text) : text;
  }

  private static Load yaml() {
    return new Load(LoadSettings.builder().build());
  }

  Map<String, Object> conf() {
    return conf;
  }

  ToChild.Handshake handshake(Path pidDir) {
    ChildSpec spec = new ChildSpec(tried.launch().command().toArray(String[]::new));
    spec.schema = tried.topology().schema();
    spec.stateful = tried.component().state();
    tried.component().outputs().forEach(output -> spec.outputs.add(output.stream()));
    boolean units = !tried.component().isSpout() && Delivery.of(tried.topology()).isBatched();
    ToChild.Handshake handshake =
        Handshakes.of(spec, units, tried.sources(), conf, tried.description(), pidDir.toString());
    Map<String, Object> context = new LinkedHashMap<>(handshake.context());
    if (tried.emitsAnything()) {
      // An empty table would say that the component may emit nothing.
      context.remove("stream->outputfields");
    }
    return new ToChild.Handshake(handshake.conf(), handshake.pidDir(), context, handshake.offer());
  }

  /** The task starts with no state, and every key is its own. */
  @Nullable StateSettings stateSettings() throws UsageException {
    if (!tried.component().state()) {
      return null;
    }
    List<Type> key = TaskState.key(tried.sources(), tried.description());
    StateKeys keys = new StateKeys(tried.topology().schema(), key, 0, 1);
    try {
      return new StateSettings(keys, Setting.MAX_STATE_BYTES.in(conf), null);
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  /**
   * The tasks that get an emit, which is direct if {@code task} is not 0. Where Storm would choose
   * freely, it is the first. Throws where Storm would refuse it.
   */
  List<Integer> route(String stream, List<@Nullable Object> values, int task) {
    checkRoute(stream, task);
    return task == 0
        ? subscribers(stream).flatMap(reader -> choose(reader, values).stream()).toList()
        : List.of(task);
  }

  /** Throws where Storm would refuse an emit. */
  void checkRoute(String stream, int task) {
    if (tried.bare()) {
      return;
    }
    boolean direct = tried.output(stream).orElseThrow().direct();
    if (task == 0 && direct) {
      throw new IllegalArgumentException("the stream is direct, and the emit names no task");
    } else if (task != 0
        && subscribers(stream).noneMatch(reader -> ids(reader.tasks()).contains(task))) {
      throw new IllegalArgumentException("task " + task + " does not subscribe to the stream");
    } else if (task != 0 && !direct) {
      throw new IllegalArgumentException("the emit names a task, and the stream is not direct");
    }
  }

  private Stream<Reader> subscribers(String stream) {
    return readers.stream().filter(reader -> reader.input().stream().wireName().equals(stream));
  }

  private static List<Integer> choose(Reader reader, List<@Nullable Object> values) {
    Grouping grouping = reader.input().grouping();
    if (grouping.mode() == Grouping.Mode.ALL) {
      return ids(reader.tasks());
    } else if (grouping.mode() != Grouping.Mode.FIELDS) {
      return List.of(reader.tasks().firstId());
    }
    List<String> names = reader.input().stream().columnNames();
    List<@Nullable Object> key = new ArrayList<>();
    grouping.columns().forEach(name -> key.add(values.get(names.indexOf(name))));
    return List.of(reader.tasks().firstId() + reader.tasks().indexOf(key));
  }

  private static List<Integer> ids(TaskRange tasks) {
    return IntStream.range(tasks.firstId(), tasks.firstId() + tasks.count()).boxed().toList();
  }
}
