package dev.conch.deploy.project;

import dev.conch.deploy.DeployException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The machines that {@code --platform} can name, in the words of pip, npm and ELF. */
public enum Platform {
  X86_64("x86_64", "x64", 0x3E),
  AARCH64("aarch64", "arm64", 0xB7);

  /** The newest glibc that a wheel may need. RHEL 8 and Debian 10 have it. */
  private static final int GLIBC_MINOR = 28;

  final String machine;
  private final String nodeArch;
  private final int elfMachine;

  Platform(String machine, String nodeArch, int elfMachine) {
    this.machine = machine;
    this.nodeArch = nodeArch;
    this.elfMachine = elfMachine;
  }

  public static Platform named(String name) {
    return Stream.of(values())
        .filter(each -> name.equals("linux-" + each.machine))
        .findAny()
        .orElseThrow(
            () ->
                DeployException.badInput(
                    "--platform takes linux-x86_64 or linux-aarch64, and not '" + name + "'"));
  }

  /** Whether a file that starts with these 20 bytes is compiled for it. */
  public boolean runs(byte[] header) {
    return header.length > 18 && header[0] == 0x7F && (header[18] & 0xFF) == elfMachine;
  }

  /** The best first. pip does not take a glibc's tag to include the older ones. */
  List<String> wheelTags() {
    List<String> tags = new ArrayList<>();
    IntStream.iterate(GLIBC_MINOR, minor -> minor >= 5, minor -> minor - 1)
        .forEach(minor -> tags.add("manylinux_2_" + minor));
    tags.addAll(List.of("manylinux2014", "linux"));
    return tags.stream().map(tag -> tag + "_" + machine).toList();
  }

  /** For npm itself, and for the install scripts of prebuild-install and node-pre-gyp. */
  Map<String, String> npmEnvironment() {
    return Map.of(
        "npm_config_os", "linux",
        "npm_config_cpu", nodeArch,
        "npm_config_libc", "glibc",
        "npm_config_platform", "linux",
        "npm_config_arch", nodeArch,
        "npm_config_target_platform", "linux",
        "npm_config_target_arch", nodeArch,
        "npm_config_target_libc", "glibc");
  }
}
