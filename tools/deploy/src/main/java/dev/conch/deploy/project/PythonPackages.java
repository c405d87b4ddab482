package dev.conch.deploy.project;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.conch.deploy.Installation;
import dev.conch.topology.internal.packed.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** Installs a requirements.txt with pip, into a folder that works wherever it is copied to. */
final class PythonPackages {
  private static final String IDENTITY =
      "import sys, sysconfig; print(sys.version, sysconfig.get_config_var('EXT_SUFFIX'))";

  private static final List<String> QUIET_AND_UNCOMPILED =
      List.of("--quiet", "--no-input", "--disable-pip-version-check", "--no-user", "--no-compile");

  /** Both of pip's forms: the second is for a path that is long or has a space. */
  private static final Pattern SHEBANG =
      Pattern.compile("\\A#!(/bin/sh\n'''exec'.*\n' '''|.*(python|pypy).*)");

  /**
   * Runs pip with the environment markers in its first argument. pip's own options choose only
   * wheels, and would leave out what a package needs on an older Python or another system.
   */
  private static final String PIP_WITH_MARKERS =
      """
      import json, runpy, sys
      del sys.path[0]
      from pip._vendor.packaging import markers
      target = {**markers.default_environment(), **json.loads(sys.argv.pop(1))}
      markers.default_environment = target.copy
      runpy.run_module("pip", run_name="__main__", alter_sys=True)
      """;

  private PythonPackages() {}

  /** The folder for PYTHONPATH, or null if there is nothing to install. */
  static @Nullable Path install(
      Path file, String python, Target target, Cache cache, Consumer<String> notices)
      throws IOException {
    if (!Files.exists(file)) {
      return null;
    }
    Fingerprint fingerprint = new Fingerprint();
    Requirements requirements = new Requirements(file, fingerprint);
    if (requirements.isEmpty()) {
      return null;
    }
    Installer installer = new Installer(file, notices);
    fingerprint.add(installer.ask(python, "-c", IDENTITY));
    List<String> pip = pip(target);
    pip.forEach(fingerprint::add);
    return cache.get(
        "python-" + fingerprint.finish(),
        (scratch, result) -> {
          List<String> command = new ArrayList<>(List.of(python));
          command.addAll(pip);
          command.addAll(QUIET_AND_UNCOMPILED);
          command.add("--target=" + result);
          command.add("--requirement=" + standInForConch(scratch, requirements.hasHashes()));
          command.add("--requirement=" + requirements.writeTo(scratch));
          installer.install(
              command, Map.of(), output -> requirements.withOwnNames(output, scratch));
          makePortable(result);
        });
  }

  /** Python's arguments for {@code pip install}. */
  private static List<String> pip(Target target) {
    if (target.equals(Target.ANY)) {
      return List.of("-m", "pip", "install");
    }
    ObjectNode markers = JsonNodeFactory.instance.objectNode();
    // What pip built from source would be for this machine.
    List<String> options = new ArrayList<>(List.of("--only-binary=:all:"));
    if (target.python() != null) {
      String[] parts = (target.python() + ".0").split("\\.", -1);
      String full = String.join(".", parts[0], parts[1], parts[2]);
      markers.put("python_version", parts[0] + "." + parts[1]);
      markers.put("python_full_version", full).put("implementation_version", full);
      options.add("--python-version=" + full);
    }
    if (target.platform() != null) {
      Platform platform = Platform.named(target.platform());
      markers.put("os_name", "posix").put("sys_platform", "linux").put("platform_system", "Linux");
      markers.put("platform_machine", platform.machine);
      platform.wheelTags().forEach(tag -> options.add("--platform=" + tag));
    }
    options.addAll(0, List.of("-c", PIP_WITH_MARKERS, markers.toString(), "install"));
    return options;
  }

  /**
   * Requires an empty wheel, so that no index is asked for conch-storm when a package needs it. A
   * constraint would not do: pip passes over it for {@code conch-storm[protobuf]}.
   */
  private static Path standInForConch(Path scratch, boolean hashed) throws IOException {
    String name = "conch_storm-" + Installation.version();
    String metadata =
        """
        Metadata-Version: 2.1
        Name: conch-storm
        Version: %s
        Provides-Extra: protobuf
        Requires-Dist: %s; extra == "protobuf"
        """
            .formatted(Installation.version(), Requirements.PROTOBUF);
    Map<String, String> parts =
        Map.of("METADATA", metadata, "WHEEL", "Wheel-Version: 1.0\n", "RECORD", "");
    Path wheel = scratch.resolve(name + "-py3-none-any.whl");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(wheel))) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(name + ".dist-info/" + part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
    // pip wants a hash for every requirement or for none.
    String hash =
        hashed ? " --hash=sha256:" + DigestUtils.sha256Hex(Files.readAllBytes(wheel)) : "";
    return Files.writeString(scratch.resolve("conch.txt"), "conch-storm @ " + wheel.toUri() + hash);
  }

  /** Takes out the stand-in, and what pip writes about this machine's paths. */
  private static void makePortable(Path packages) throws IOException {
    for (Path entry : list(packages)) {
      String name = entry.getFileName().toString();
      if (name.startsWith("conch_storm-")) {
        PathUtils.deleteDirectory(entry);
      } else if (name.endsWith(".dist-info")) {
        Files.deleteIfExists(entry.resolve("direct_url.json"));
        Path record = entry.resolve("RECORD");
        Files.write(
            record,
            Files.readAllLines(record).stream()
                .filter(line -> !line.startsWith("../") && !line.contains("/direct_url.json,"))
                .toList());
      }
    }
    for (Path script : list(packages.resolve("bin"))) {
      if (Files.isRegularFile(script)) {
        // Every byte is a character in ISO 8859-1, so a binary comes through unharmed.
        String text = Files.readString(script, ISO_8859_1);
        Files.writeString(
            script, SHEBANG.matcher(text).replaceFirst("#!/usr/bin/env python3"), ISO_8859_1);
      }
    }
  }

  private static List<Path> list(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.toList();
    }
  }
}
