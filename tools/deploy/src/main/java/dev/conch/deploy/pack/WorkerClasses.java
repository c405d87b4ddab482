package dev.conch.deploy.pack;

import dev.conch.deploy.DeployException;
import dev.conch.kafka.ClientProperties;
import dev.conch.storm.internal.metrics.TaskMeter;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.Kind;
import dev.conch.topology.TopologySpec;
import dev.conch.topology.packed.Submit;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/**
 * Finds the jars and class folders that a worker lacks, by following class references from the code
 * that runs there. So a library that the host comes to use is packed with no change here.
 */
final class WorkerClasses {
  /** A class from each jar of Storm's that Conch, or a library of Conch's, refers to. */
  private static final List<String> STORM_HAS =
      List.of(
          "org/apache/storm/Config",
          "org/apache/storm/LocalCluster",
          "org/apache/storm/thrift/TBase",
          "com/codahale/metrics/Counter",
          "com/esotericsoftware/kryo/Kryo",
          "org/apache/logging/log4j/Logger",
          "org/apache/logging/log4j/core/Logger",
          "org/slf4j/Logger");

  private static final int MAJOR_VERSION = 7;
  private static final int CONSTANT_CLASS = 7;

  private final Set<Path> visited = new HashSet<>();
  private final Set<Path> manifestsRead = new HashSet<>();
  private final Set<String> packagesSeen = new HashSet<>();
  private final Set<Path> needed = new LinkedHashSet<>();

  private WorkerClasses() {
    STORM_HAS.forEach(name -> locate(name).ifPresent(visited::add));
  }

  /**
   * Conch's own come first, and then the user's {@code CLASSPATH} if a component is a class or a
   * Kafka property names one from there. The listing is told of a named class that is nowhere.
   */
  static List<Path> of(TopologySpec spec, Listing listing) throws IOException {
    WorkerClasses classes = new WorkerClasses();
    classes.follow(Submit.class.getName());
    classes.follow(TaskMeter.ENDPOINT_CLASS);
    for (ComponentSpec component : spec.components()) {
      if (component.kind() instanceof Kind.JvmClass type) {
        classes.follow(type.className());
        classes.addUserClassPath();
      }
      for (Map.Entry<String, String> property : kafkaProperties(component.kind()).entrySet()) {
        classes.addPlugins(property.getValue());
        for (String name : ClientProperties.classes(property.getKey(), property.getValue())) {
          if (find(name) == null) {
            listing.add(
                "not packed: %s, which '%s' names in %s, is not on CLASSPATH, so the workers must have it"
                    .formatted(name, component.name(), property.getKey()));
          }
        }
      }
    }
    return List.copyOf(classes.needed);
  }

  private static Map<String, String> kafkaProperties(Kind kind) {
    if (kind instanceof Kind.KafkaRead read) {
      return read.settings().properties();
    }
    return kind instanceof Kind.KafkaWrite write ? write.settings().properties() : Map.of();
  }

  /** Kafka loads interceptors, login modules and the like by name, so no class refers to them. */
  private void addPlugins(String propertyValue) throws IOException {
    for (String name : ClientProperties.possibleClasses(propertyValue)) {
      Optional<Path> library = locate(name).filter(found -> !visited.contains(found));
      if (library.isPresent()) {
        addUserClassPath();
        addWithItsClassPath(library.get());
      }
    }
  }

  private void follow(String className) throws IOException {
    Optional<Path> library = locate(className);
    if (library.isPresent()) {
      add(library.get());
    }
  }

  private void add(Path library) throws IOException {
    if (!visited.add(library) || isStormsOwn(library)) {
      return;
    }
    SortedSet<String> references = new TreeSet<>();
    try (FileSystem jar = Files.isDirectory(library) ? null : FileSystems.newFileSystem(library)) {
      Path root = jar == null ? library : jar.getPath("/");
      if (Files.exists(root.resolve(STORM_HAS.get(0) + ".class"))
          || Files.exists(root.resolve(STORM_HAS.get(1) + ".class"))) {
        throw DeployException.failed(
            library + " holds a copy of Storm; build it with storm-client as 'provided'");
      }
      try (Stream<Path> files = Files.walk(root)) {
        for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
          references.addAll(references(library, file));
        }
      }
    }
    needed.add(library);
    for (String name : references) {
      // Looking up one class of each package is enough, as libraries do not share packages.
      if (packagesSeen.add(name.substring(0, name.lastIndexOf('/') + 1))) {
        follow(name);
      }
    }
  }

  /** The classes that a class file refers to, with slashes. */
  private static List<String> references(Path library, Path classFile) throws IOException {
    byte[] bytes = Files.readAllBytes(classFile);
    List<String> names = new ArrayList<>();
    try {
      // ASM refuses the classes of a Java newer than itself, though it can read their constants.
      bytes[MAJOR_VERSION] = Opcodes.V17;
      ClassReader reader = new ClassReader(bytes);
      char[] buffer = new char[reader.getMaxStringLength()];
      for (int constant = 1; constant < reader.getItemCount(); constant++) {
        int offset = reader.getItem(constant);
        if (offset > 0 && reader.readByte(offset - 1) == CONSTANT_CLASS) {
          names.add(reader.readUTF8(offset, buffer));
        }
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw DeployException.badInput(classFile + " in " + library + " is not a class file");
    }
    return names;
  }

  private static boolean isStormsOwn(Path jar) {
    return String.valueOf(jar.getFileName())
        .matches("storm-(client|core|server|shaded-deps)-.*\\.jar");
  }

  /** All of it, since a class may also load drivers and resources by name. */
  private void addUserClassPath() throws IOException {
    List<Path> entries = new ArrayList<>();
    for (String entry :
        System.getenv().getOrDefault("CLASSPATH", "").split(File.pathSeparator, -1)) {
      Path path = Path.of(entry);
      if (path.endsWith("*") && Files.isDirectory(path.resolveSibling(""))) {
        try (Stream<Path> files = Files.list(path.resolveSibling(""))) {
          files.filter(file -> file.toString().endsWith(".jar")).sorted().forEach(entries::add);
        }
      } else if (!entry.isEmpty() && Files.exists(path)) {
        entries.add(path);
      }
    }
    for (Path entry : entries) {
      if (Exclusions.ofProject(Set.of()).why(entry).isEmpty()) {
        addWithItsClassPath(entry.toRealPath());
      }
    }
  }

  /** A jar's manifest can put others on the class path, which may hold only services. */
  private void addWithItsClassPath(Path library) throws IOException {
    add(library);
    if (Files.isDirectory(library) || isStormsOwn(library) || !manifestsRead.add(library)) {
      return;
    }
    String classPath;
    try (JarFile jar = new JarFile(library.toFile())) {
      Manifest manifest = jar.getManifest();
      classPath = manifest == null ? null : manifest.getMainAttributes().getValue("Class-Path");
    }
    for (String url : classPath == null ? new String[0] : classPath.strip().split(" +", -1)) {
      Path entry;
      try {
        entry = Path.of(library.toUri().resolve(url));
      } catch (IllegalArgumentException | FileSystemNotFoundException noLocalFile) {
        continue;
      }
      if (!url.isEmpty() && Files.isRegularFile(entry)) {
        addWithItsClassPath(entry.toRealPath());
      }
    }
  }

  private static @Nullable URL find(String className) {
    return Thread.currentThread()
        .getContextClassLoader()
        .getResource(className.replace('.', '/') + ".class");
  }

  /** The jar or folder that a class comes from, unless that is the JDK or there is none. */
  private static Optional<Path> locate(String className) {
    String file = className + ".class";
    URL found = find(className);
    if (found == null || found.getProtocol().equals("jrt")) {
      return Optional.empty();
    } else if (found.getProtocol().equals("jar")) {
      String inJar = found.getPath();
      return Optional.of(Path.of(URI.create(inJar.substring(0, inJar.lastIndexOf("!/")))));
    }
    String path = Path.of(URI.create(found.toString())).toString();
    return Optional.of(Path.of(path.substring(0, path.length() - file.length())));
  }
}
