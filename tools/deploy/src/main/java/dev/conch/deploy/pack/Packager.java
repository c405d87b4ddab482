package dev.conch.deploy.pack;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import dev.conch.deploy.DeployException;
import dev.conch.deploy.Installation;
import dev.conch.deploy.project.Dependencies;
import dev.conch.files.FileChecks;
import dev.conch.storm.internal.recording.Recorder;
import dev.conch.streams.file.InvalidFileException;
import dev.conch.streams.internal.Setting;
import dev.conch.topology.ComponentSpec;
import dev.conch.topology.Kind;
import dev.conch.topology.TopologyFile;
import dev.conch.topology.TopologySpec;
import dev.conch.topology.internal.packed.Layout;
import dev.conch.topology.internal.packed.PackedTopology;
import dev.conch.topology.internal.packed.Target;
import dev.conch.topology.internal.reader.PortableFile;
import dev.conch.topology.internal.wiring.Libraries;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes a jar of a topology file. */
public final class Packager {
  /** Ends the name of a jar that is still being written or checked. */
  static final String PARTIAL = ".conch-partial";

  private static final Set<String> STANDARD_STREAMS =
      Set.of(FileChecks.STANDARD, "/dev/stdin", "/dev/stdout");

  private final TopologySpec spec;
  private final Path jar;
  private final Set<Path> outputs = new HashSet<>();
  private final SortedMap<String, JarItem> resources = new TreeMap<>();
  private final Listing listing = new Listing();

  private Packager(TopologySpec spec, Path jar) {
    this.spec = spec;
    this.jar = jar;
  }

  /**
   * Writes the jar whole or not at all, and returns the lines that say what is in it.
   *
   * @throws DeployException if the topology would not work from a jar, or a file is unusable
   */
  public static List<String> pack(
      Path file, Map<String, String> vars, Target asked, Path jar, Consumer<String> notices)
      throws InvalidFileException, InterruptedException {
    if (file.toString().equals(FileChecks.STANDARD) || jar.toString().equals(FileChecks.STANDARD)) {
      throw DeployException.badInput("'-' is not a path here: name the topology file and the jar");
    }
    Packager packager = new Packager(TopologyFile.load(file, vars), jar);
    try {
      packager.checkStore();
      packager.checkPaths();
      packager.addProject(file, vars);
      packager.write(packager.addLibraries(asked, notices));
    } catch (IOException e) {
      String place = e instanceof AccessDeniedException about ? about.getFile() + ": " : "";
      throw DeployException.badInput("cannot make " + jar + ": " + place + Recorder.explain(e));
    }
    return packager.listing.lines();
  }

  private void checkStore() {
    if (spec.store().isEmpty() && !spec.stateful().isEmpty()) {
      ComponentSpec first = spec.stateful().get(0);
      throw DeployException.failed(
          ("'%s' has %s, which would be lost with its worker: add 'store: redis://HOST:PORT'"
                  + " at the top of the topology file")
              .formatted(first.name(), first.state() ? "state" : "open windows"));
    }
  }

  private void checkPaths() throws IOException {
    if (Files.exists(jar)
        && !(Files.isRegularFile(jar)
            && (jar.toString().endsWith(".jar")
                || Files.size(jar) == 0
                || PackedTopology.isPacked(jar)))) {
      throw DeployException.badInput("will not replace " + jar + ", which is not a jar");
    }
    outputs.add(real(jar.toAbsolutePath()));
    for (ComponentSpec component : spec.components()) {
      if (component.kind() instanceof Kind.Read read) {
        refuseStandard(read.path(), component, "reads", "input");
      } else if (component.kind() instanceof Kind.Write write) {
        refuseStandard(write.path(), component, "writes", "output");
        if (!outputs.add(real(Path.of(write.path()))) && !write.path().equals("/dev/null")) {
          throw DeployException.failed(
              "'%s' writes %s, which is already another output"
                  .formatted(component.name(), write.path()));
        }
      }
    }
  }

  private static void refuseStandard(
      String path, ComponentSpec component, String verb, String stream) {
    if (STANDARD_STREAMS.contains(path)) {
      throw DeployException.failed(
          "'%s' %s '%s', but a worker has no standard %s; name a file, or use Kafka"
              .formatted(component.name(), verb, path, stream));
    }
  }

  /** The path by which a walk would find a file that may not exist yet. */
  private static Path real(Path path) throws IOException {
    Path folder = path.getParent();
    if (folder == null) {
      return path;
    }
    return (Files.exists(folder) ? folder.toRealPath() : real(folder))
        .resolve(path.getFileName())
        .normalize();
  }

  private void addProject(Path file, Map<String, String> vars)
      throws IOException, InvalidFileException {
    FileTree project = new FileTree(spec.directory(), Exclusions.ofProject(outputs), outputs);
    project.items.forEach((name, item) -> resources.put(Layout.PROJECT + "/" + name, item));
    NamedFiles named = new NamedFiles(project, spec.directory());
    resources.put(Layout.TOPOLOGY, new JarItem.Text(PortableFile.write(file, vars, spec, named)));
    for (Map.Entry<Path, String> entry : named.outside.entrySet()) {
      resources.put(entry.getValue(), FileTree.file(entry.getKey()));
    }
    listing.addProject(project);
    listing.add("from outside", named.outside.keySet().stream().map(Path::toString).toList());
    listing.add(
        "left out",
        project.leftOut.entrySet().stream()
            .map(entry -> entry.getKey() + " (" + entry.getValue() + ")")
            .toList());
    listing.add("not packed, so workers must have", named.expected);
  }

  /** Returns the workers that the jar is for. */
  private Target addLibraries(Target asked, Consumer<String> notices) throws IOException {
    for (Map.Entry<String, Path> entry : Libraries.files(Installation.root()).entrySet()) {
      resources.put(Layout.LIBRARIES + "/" + entry.getKey(), FileTree.file(entry.getValue()));
    }
    listing.add("libraries: Conch's for Python, Node and Java, and Storm's storm.rb");
    Dependencies dependencies = Dependencies.install(spec, asked, notices);
    addPackages(
        Setting.REQUIREMENTS.in(spec.config()),
        dependencies.pythonPackages(),
        Libraries.PYTHON_PACKAGES);
    addPackages("package.json", dependencies.nodeModules(), Libraries.NODE_MODULES);
    Target target =
        new Target(
            asked.python() == null && dependencies.pythonPackages() != null
                ? Target.thisPython(spec)
                : asked.python(),
            Platforms.ofDependencies(resources, asked.platform()));
    resources.put(Layout.TARGET, new JarItem.Text(target.toText()));
    if (target.python() != null) {
      listing.add("for workers with Python " + target.python());
    }
    if (target.platform() != null) {
      listing.add("for workers on " + target.platform());
    }
    return target;
  }

  private void addPackages(String list, @Nullable Path folder, String place) throws IOException {
    if (folder != null && Files.isDirectory(folder)) {
      FileTree packages = new FileTree(folder, Exclusions::ofLibrary, Set.of());
      packages.items.forEach(
          (name, item) -> resources.put(Layout.LIBRARIES + "/" + place + "/" + name, item));
      listing.add(
          "dependencies of " + list + " (" + Listing.files(packages.items.size()) + ")",
          packages.items.keySet().stream().flatMap(Listing::packageOf).distinct().toList());
    }
  }

  private void write(Target target) throws IOException, InterruptedException {
    Path folder = requireNonNull(real(jar.toAbsolutePath()).getParent());
    Path partial = Files.createDirectories(folder).resolve("." + UUID.randomUUID() + PARTIAL);
    List<Path> classes = WorkerClasses.of(spec, listing);
    listing.add("classes: " + String.join(", ", classes.stream().map(Listing::library).toList()));
    try (ShutdownHook unused = new ShutdownHook(() -> partial.toFile().delete())) {
      try (JarWriter writer = new JarWriter(partial)) {
        writer.addResources(resources);
        for (Path library : classes) {
          if (Files.isDirectory(library)) {
            writer.addClasses(new FileTree(library, Exclusions.ofProject(outputs), outputs));
          } else {
            writer.addClasses(library);
          }
        }
      }
      Optional<String> mismatch = target.mismatch(spec);
      mismatch.ifPresent(why -> listing.add("no component was started, since " + why));
      List<String> started = mismatch.isEmpty() ? HandshakeCheck.of(partial) : List.of();
      if (!started.isEmpty()) {
        listing.add("started from the jar: " + String.join(", ", started));
      }
      Platforms.notice(resources).ifPresent(listing::add);
      Files.move(partial, jar, ATOMIC_MOVE);
    } finally {
      partial.toFile().delete();
    }
  }
}
