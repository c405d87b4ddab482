package dev.conch.deploy.pack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.conch.topology.internal.packed.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlatformsTest {
  private static final String ELF = "7f454c460201010000000000000000000300";
  private static final String MACH_O = "cffaedfe0c000001";

  @TempDir Path folder;
  private final SortedMap<String, JarItem> resources = new TreeMap<>();

  private void add(String name, String header) throws IOException {
    Path file = Files.write(folder.resolve("" + resources.size()), HexFormat.of().parseHex(header));
    resources.put("libraries/dependencies/node_modules/" + name, FileTree.file(file));
  }

  @Test
  void onlyCompiledDependenciesTieAJarToThisMachine() throws IOException {
    add("plain/index.js", "00");
    assertThat(Platforms.ofDependencies(resources, null)).isNull();
    add("fast/fast.node", ELF + "3e00");
    assertThat(Platforms.ofDependencies(resources, null)).isEqualTo(Target.thisPlatform());
  }

  @Test
  void aPackageWithNoCodeForTheWorkersIsRefused() throws IOException {
    add("both/mac.node", MACH_O);
    add("both/linux.node", ELF + "b700");
    assertThat(Platforms.ofDependencies(resources, "linux-aarch64")).isEqualTo("linux-aarch64");
    add("built/build/addon.node", MACH_O);
    add("intel/addon.node", ELF + "3e00");
    assertThatThrownBy(() -> Platforms.ofDependencies(resources, "linux-aarch64"))
        .hasMessageContaining("code of built, intel is not for linux-aarch64");
  }
}
