package dev.conch.deploy.streamparse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.conch.streams.internal.Setting;
import dev.conch.topology.internal.reader.SettingScopes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The topology file for one environment of a streamparse project, and what it leaves out. */
public final class Translation {
  /** The keys of an environment that are carried over, or that need no remark. */
  private static final Set<String> KNOWN =
      Set.of("options", "workers", "worker_count", "acker_count", "nimbus", "log", "serializer");

  private final StreamparseProject project;
  private final Path folder;
  private final ObjectNode file = StreamparseProject.JSON.createObjectNode();
  private final List<String> notes = new ArrayList<>();

  /** The components whose readers need not name a stream. */
  private final Set<String> oneStream = new HashSet<>();

  private final String envName;
  private final JsonNode env;
  private boolean complete = true;

  private Translation(StreamparseProject project, Path folder, @Nullable String asked)
      throws IOException {
    this.project = project;
    this.folder = folder;
    JsonNode envs = project.config().path("envs");
    List<String> names = envs.properties().stream().map(Map.Entry::getKey).toList();
    if (asked != null && !names.contains(asked)) {
      throw new IOException("config.json has no environment '" + asked + "', only " + names);
    }
    envName = asked != null ? asked : names.stream().findFirst().orElse("");
    env = envs.path(envName);
    if (asked == null && names.size() > 1) {
      note("This is the environment '%s' of %s. Choose another with --env.", envName, names);
    }
  }

  /**
   * Loads the project's topology, which runs its modules. An exception's message is for the user.
   *
   * @param folder where the file will be
   * @param env an environment of config.json, or null for its first
   */
  public static Translation of(
      StreamparseProject project, Path folder, @Nullable String env, Consumer<String> notices)
      throws IOException, InterruptedException {
    Translation translation = new Translation(project, folder.toAbsolutePath().normalize(), env);
    translation.translate(project.load(notices));
    return translation;
  }

  /** The file, with the notes as its first comment. */
  public String text() {
    return TopologyText.of(file, notes);
  }

  /** What has no counterpart, or what the user must know, in sentences. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /** False if a part has no counterpart, and the file cannot run until it is replaced. */
  public boolean isComplete() {
    return complete;
  }

  private void translate(JsonNode topology) throws IOException {
    file.put("name", project.name());
    ObjectNode config = settings(topology.path("config"));
    if (!config.isEmpty()) {
      file.set("config", config);
    }
    for (JsonNode spec : topology.path("components")) {
      if (spec.path("outputs").size() == 1 && !spec.has("java_class")) {
        oneStream.add(spec.path("name").asText());
      }
    }
    ObjectNode components = file.putObject("components");
    for (JsonNode spec : topology.path("components")) {
      String name = spec.path("name").asText();
      component(name, spec, components.putObject(name));
    }
    noteDeployment();
  }

  /** In streamparse's order: the environment's options, its log, and then the class's config. */
  private ObjectNode settings(JsonNode ofClass) throws IOException {
    ObjectNode config = file.objectNode();
    int workers = env.path("worker_count").asInt(env.path("workers").size());
    if (workers > 0) {
      config.put("topology.workers", workers);
    }
    config.set("topology.acker.executors", env.get("acker_count"));
    env.path("options").properties().forEach(each -> config.set(each.getKey(), each.getValue()));
    if (env.path("log").has("level")) {
      config.put(
          "pystorm.log.level", env.path("log").path("level").asText().toLowerCase(Locale.ROOT));
    }
    ofClass.properties().forEach(each -> config.set(each.getKey(), each.getValue()));
    if (config.path("topology.debug").asBoolean()) {
      config.put("pystorm.log.level", "debug");
    }
    config.properties().removeIf(each -> each.getValue().isNull());
    Optional<Path> requirements = project.requirements();
    if (requirements.isEmpty()) {
      note(
          "No file in virtualenvs lists its packages. List them, and streamparse, in requirements.txt.");
    }
    requirements.ifPresent(list -> config.put(Setting.REQUIREMENTS.name(), fromFile(list)));
    return config;
  }

  private void component(String name, JsonNode spec, ObjectNode component) {
    boolean java = spec.has("java_class");
    if (java) {
      javaClass(name, spec, component);
    } else {
      command(spec, component.putArray("command"));
    }
    ObjectNode config = spec.path("config").deepCopy();
    config.properties().removeIf(each -> each.getValue().isNull());
    // Conch's parallelism is the number of tasks, which is what decides where a key goes.
    JsonNode tasks = config.remove("topology.tasks");
    JsonNode par = tasks != null ? tasks : spec.path("par");
    if (par.isObject() && !par.has(envName)) {
      note("'%s' has no par for the environment '%s', so it has one task.", name, envName);
    } else if (par.isObject() || par.asInt() != 1) {
      component.set("parallelism", par.isObject() ? par.get(envName) : par);
    }
    for (JsonNode input : spec.path("inputs")) {
      input(name, input, component.withArray("inputs").addObject());
    }
    // A class declares its own streams.
    if (!java && !spec.path("outputs").isEmpty()) {
      component.set("outputs", spec.path("outputs"));
    }
    boolean spout = spec.path("inputs").isEmpty();
    for (String key : config.properties().stream().map(Map.Entry::getKey).toList()) {
      if (!SettingScopes.hasEffect(key, java ? "class" : "command", spout)) {
        config.remove(key);
        note("The setting %s of '%s' is left out, because Storm ignores it there.", key, name);
      }
    }
    if (!config.isEmpty()) {
      component.set("config", config);
    }
  }

  private void command(JsonNode spec, ArrayNode command) {
    String sources = fromFile(project.sources());
    if (spec.has("python_class")) {
      command.add("python3").add("-m").add("conch").add("--dir").add(sources);
      command.add(spec.path("python_class"));
    } else {
      command.add("sh").add("-c").add("cd \"$0\" && exec \"$@\"").add(sources);
      command.add(spec.path("command"));
      if (!spec.path("script").asText().isEmpty()) {
        command.add(spec.path("script"));
      }
    }
  }

  private void javaClass(String name, JsonNode spec, ObjectNode component) {
    if (spec.path("java_class").isNull()) {
      complete = false;
      component.put("class", "serialized_java");
      note("'%s' is a serialized Java object, which has no counterpart. Name its class.", name);
      return;
    }
    component.set("class", spec.path("java_class"));
    if (!spec.path("args").isEmpty()) {
      component.set("args", spec.path("args"));
    }
    note(
        "'%s' is a Java class. Conch does not read project.clj, so put its jars on CLASSPATH.",
        name);
  }

  private void input(String name, JsonNode spec, ObjectNode input) {
    input.set("from", spec.path("from"));
    if (!oneStream.contains(spec.path("from").asText())) {
      input.set("stream", spec.path("stream"));
    }
    String grouping = spec.path("grouping").asText();
    if (grouping.equals("fields")) {
      input.putObject("grouping").set("fields", spec.path("fields"));
    } else if (!grouping.equals("shuffle")) {
      input.put("grouping", grouping);
    }
    // Any other grouping in its place would change the results without a word.
    if (grouping.equals("custom")) {
      complete = false;
      note("'%s' has a custom grouping, which has no counterpart. Choose another.", name);
    }
  }

  private void noteDeployment() throws IOException {
    String serializer =
        env.path("serializer").asText(project.config().path("serializer").asText("json"));
    if (!serializer.equals("json")) {
      note("The serializer %s has no counterpart, so the components speak JSON.", serializer);
    }
    if (!env.path("log").path("path").asText().isEmpty()) {
      note(
          "The components log to Storm's log, not to %s. To keep that folder, set pystorm.log.path.",
          env.path("log").path("path").asText());
    }
    if (!env.path("nimbus").asText().isEmpty()) {
      note("Deploy with: conch submit --nimbus %s", env.path("nimbus").asText());
    }
    List<String> others =
        env.properties().stream()
            .filter(each -> !KNOWN.contains(each.getKey()))
            .filter(each -> !each.getValue().isTextual() || !each.getValue().asText().isEmpty())
            .map(Map.Entry::getKey)
            .toList();
    if (!others.isEmpty()) {
      note(
          "Conch needs no SSH and no virtualenv, and has no counterpart of: %s.",
          String.join(", ", others));
    }
    if (project.hasHooks()) {
      note("The hooks pre_submit and post_submit have no counterpart.");
    }
    if (!project.sources().startsWith(folder)) {
      note("A jar holds only this file's folder, so import into the project's before you deploy.");
    }
  }

  private String fromFile(Path path) {
    String relative = folder.relativize(path).toString();
    return relative.isEmpty() ? "." : relative;
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void note(String format, Object... values) {
    notes.add(format.formatted(values));
  }
}
