package dev.conch.deploy.project;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.conch.deploy.Installation;
import dev.conch.topology.internal.packed.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** Installs the dependencies of a package.json with npm, from a copy that has nothing else. */
final class NodePackages {
  private static final String CONCH = "conch-storm";
  private static final String IDENTITY = "[process.version, process.platform, process.arch].join()";
  private static final List<String> LISTS = List.of("dependencies", "optionalDependencies");
  private static final Pattern LOCAL = Pattern.compile("(?:file:(?://)?|(?=[./]))(.+)");

  private final JsonMapper json = new JsonMapper();
  private final Fingerprint fingerprint = new Fingerprint();
  private final Path project;
  private final Path file;

  private NodePackages(Path project, Path file) {
    this.project = project;
    this.file = file;
  }

  /** The node_modules folder, or null if there is nothing to install. */
  static @Nullable Path install(Path project, Target target, Cache cache, Consumer<String> notices)
      throws IOException {
    Path file = project.resolve("package.json");
    Map<String, String> env =
        target.platform() == null ? Map.of() : Platform.named(target.platform()).npmEnvironment();
    return Files.exists(file) ? new NodePackages(project, file).install(env, cache, notices) : null;
  }

  private @Nullable Path install(Map<String, String> env, Cache cache, Consumer<String> notices)
      throws IOException {
    ObjectNode manifest = read(file).retain("dependencies", "optionalDependencies", "overrides");
    for (Map.Entry<String, JsonNode> list : manifest.properties()) {
      if (!list.getValue().isObject()) {
        throw new InstallException(file + ": '" + list.getKey() + "' must map names to versions");
      }
    }
    if (LISTS.stream().allMatch(list -> listed(manifest, list).isEmpty())) {
      return null;
    }
    ObjectNode lock = lock(manifest);
    fingerprint.add(manifest + "\n" + lock);
    for (String list : LISTS) {
      manifest.set(list, locate(listed(manifest, list)));
    }
    Installer installer = new Installer(file, notices);
    fingerprint.add(project.resolve("yarn.lock"));
    fingerprint.add(installer.ask("node", "--print", IDENTITY));
    new TreeMap<>(env).values().forEach(fingerprint::add);
    return cache
        .get(
            "node-" + fingerprint.finish(),
            (scratch, result) -> {
              prepare(scratch, manifest, lock);
              // Not `npm ci`, which would refuse the changes that `prepare` makes.
              installer.install(
                  List.of(
                      "npm",
                      "install",
                      "--prefix=" + scratch,
                      "--install-links",
                      "--package-lock",
                      "--no-audit",
                      "--no-fund",
                      "--no-update-notifier",
                      "--loglevel=error"),
                  env,
                  output -> output.replace(scratch.toString(), project.toString()));
              Path modules = scratch.resolve("node_modules");
              PathUtils.deleteDirectory(modules.resolve(CONCH));
              Files.deleteIfExists(modules.resolve(".package-lock.json"));
              Files.move(modules, result.resolve("node_modules"));
            })
        .resolve("node_modules");
  }

  private ObjectNode listed(JsonNode manifest, String list) {
    ObjectNode packages =
        manifest.path(list) instanceof ObjectNode object
            ? object.deepCopy()
            : json.createObjectNode();
    return packages.without(CONCH);
  }

  /** The lock file, less conch-storm and links, which are not installed as they are locked. */
  private ObjectNode lock(ObjectNode manifest) throws IOException {
    Path lockFile =
        Stream.of("npm-shrinkwrap.json", "package-lock.json")
            .map(project::resolve)
            .filter(Files::exists)
            .findFirst()
            .orElse(null);
    if (lockFile == null) {
      return json.createObjectNode();
    }
    ObjectNode lock = read(lockFile);
    if (lock.path("packages") instanceof ObjectNode packages) {
      for (String list : LISTS) {
        for (Map.Entry<String, JsonNode> wanted : listed(manifest, list).properties()) {
          if (!wanted.getValue().equals(packages.path("").path(list).get(wanted.getKey()))) {
            throw new InstallException(
                "%s does not match package.json for '%s'; run npm install to update it"
                    .formatted(lockFile, wanted.getKey()));
          }
        }
      }
      packages.properties().removeIf(entry -> isReplaced(entry.getKey(), entry.getValue()));
    }
    return lock;
  }

  private static boolean isReplaced(String place, JsonNode locked) {
    return place.endsWith("node_modules/" + CONCH)
        || !(place.isEmpty() || place.startsWith("node_modules/"))
        || locked.path("link").asBoolean()
        || locked.path("resolved").asText().startsWith("file:");
  }

  /** Makes the paths of local packages absolute, and adds their content to the fingerprint. */
  private ObjectNode locate(ObjectNode packages) throws IOException {
    for (Map.Entry<String, JsonNode> entry : List.copyOf(packages.properties())) {
      Matcher local = LOCAL.matcher(entry.getValue().asText());
      if (local.matches()) {
        Path path = project.resolve(local.group(1)).normalize();
        fingerprint.add(path);
        packages.put(entry.getKey(), "file:" + path);
      }
    }
    return packages;
  }

  private void prepare(Path scratch, ObjectNode manifest, ObjectNode lock) throws IOException {
    // Whatever needs conch-storm gets an empty stand-in, so that no registry is asked for it.
    Path standIn = Files.createDirectory(scratch.resolve(CONCH));
    json.writeValue(
        standIn.resolve("package.json").toFile(),
        Map.of("name", CONCH, "version", Installation.version()));
    manifest.withObjectProperty("dependencies").put(CONCH, "file:" + standIn);
    manifest.withObjectProperty("overrides").put(CONCH, "$" + CONCH);
    json.writeValue(scratch.resolve("package.json").toFile(), manifest);
    if (!lock.isEmpty()) {
      json.writeValue(scratch.resolve("package-lock.json").toFile(), lock);
    }
    for (String name : List.of(".npmrc", "yarn.lock")) {
      if (Files.exists(project.resolve(name))) {
        Files.copy(project.resolve(name), scratch.resolve(name));
      }
    }
  }

  private ObjectNode read(Path path) throws IOException {
    try {
      if (json.readTree(path.toFile()) instanceof ObjectNode object) {
        return object;
      }
      throw new InstallException(path + " must hold a JSON object");
    } catch (JsonProcessingException e) {
      throw new InstallException(
          "%s:%d: %s".formatted(path, e.getLocation().getLineNr(), e.getOriginalMessage()), e);
    }
  }
}
