package dev.conch.cli.workbench;

import dev.conch.cli.console.Console;
import dev.conch.deploy.Installation;
import dev.conch.deploy.project.Dependencies;
import dev.conch.process.Launch;
import dev.conch.storm.internal.task.Handshakes;
import dev.conch.storm.internal.task.TaskDescription;
import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import dev.conch.streams.internal.yaml.Suggestions;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.Grouping;
import dev.conch.topology.Kind;
import dev.conch.topology.TopologySpec;
import dev.conch.topology.internal.routing.TaskDescriptions;
import dev.conch.topology.internal.routing.TaskRange;
import dev.conch.topology.internal.wiring.Libraries;
import dev.conch.wire.Framing;
import dev.conch.wire.InputStreamInfo;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The component on trial, as the first of its tasks in a topology. A bare command gets a topology
 * made up around it.
 *
 * @param bare whether all that is known of it comes from the command line
 */
record TriedComponent(TopologySpec topology, ComponentSpec component, Launch launch, boolean bare) {
  /** A component of a topology file. */
  static TriedComponent in(TopologySpec topology, String name) throws UsageException {
    List<String> names = topology.components().stream().map(ComponentSpec::name).toList();
    if (!names.contains(name)) {
      throw new UsageException(
          "the topology has no component '" + name + "'; " + Suggestions.fix(name, names));
    }
    ComponentSpec component = topology.components().get(names.indexOf(name));
    if (!(component.kind() instanceof Kind.Command command)) {
      throw new UsageException("'" + name + "' has no 'command', so it has no child to try");
    }
    Map<String, String> env =
        Libraries.join(
            Libraries.join(
                Dependencies.install(topology, line -> Console.print("conch: ", line))
                    .environment(),
                topology.environment()),
            command.env());
    return new TriedComponent(
        topology, component, new Launch(command.command(), topology.directory(), env), false);
  }

  /** A command that runs in the current directory. With no {@code input} it is a spout. */
  static TriedComponent of(
      List<String> command,
      @Nullable StreamSchema input,
      List<StreamSchema> outputs,
      boolean state) {
    Kind kind = new Kind.Command(command, Map.of());
    List<ComponentSpec> components = new ArrayList<>();
    List<ComponentSpec.Input> inputs = new ArrayList<>();
    if (input != null) {
      components.add(
          new ComponentSpec("input", kind, List.of(), outputs(List.of(input)), 1, null, Map.of()));
      inputs.add(
          new ComponentSpec.Input("input", input, new Grouping(Grouping.Mode.SHUFFLE, List.of())));
    }
    ComponentSpec component =
        new ComponentSpec(
            "component",
            kind,
            inputs,
            outputs(outputs),
            1,
            null,
            Map.of(),
            List.of(),
            state,
            null,
            null);
    components.add(component);
    Path here = Path.of("").toAbsolutePath();
    return new TriedComponent(
        new TopologySpec("try", here, Schema.EMPTY, Map.of(), components),
        component,
        launch(command, here),
        true);
  }

  /**
   * A launch with Conch's libraries supplied. Its directory need not be a project, so nothing is
   * installed.
   */
  static Launch launch(List<String> command, Path directory) {
    return new Launch(command, directory, Libraries.environment(Installation.root()));
  }

  private static List<ComponentSpec.Output> outputs(List<StreamSchema> streams) {
    return streams.stream().map(stream -> new ComponentSpec.Output(stream, false)).toList();
  }

  TriedComponent withFraming(Framing framing) {
    return new TriedComponent(topology.withFraming(framing), component, launch, bare);
  }

  /** Whether nothing says what it emits. */
  boolean emitsAnything() {
    return bare && component.outputs().isEmpty();
  }

  /** The streams that reach a bolt, and last its ticks. */
  List<InputStreamInfo> sources() {
    return component.isSpout()
        ? List.of()
        : Handshakes.sources(
            topology.schema(), component.inputStreams(topology.schema()), description());
  }

  TaskDescription description() {
    return TaskDescriptions.of(topology, component);
  }

  /** The first task of the component with this name. */
  int task(String name) {
    return topology.components().stream()
        .filter(other -> other.name().equals(name))
        .mapToInt(other -> TaskRange.of(topology, other).firstId())
        .findAny()
        .orElseThrow();
  }

  /** A stream that the component declares, by its name on the wire. */
  Optional<ComponentSpec.Output> output(String stream) {
    return component.outputs().stream()
        .filter(output -> output.stream().wireName().equals(stream))
        .findAny();
  }
}
