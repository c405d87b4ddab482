package dev.conch.topology.internal.packed;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepairsTest {
  @TempDir Path resources;

  @BeforeEach
  void extract() throws IOException {
    Repairs repairs = new Repairs();
    repairs.link("first link", "run.sh");
    repairs.executable("run.sh");
    repairs.link("second\nlink", "run.sh");
    repairs.folder("empty/inner");
    Files.write(resources.resolve(Layout.REPAIRS), repairs.toBytes());
    Files.writeString(resources.resolve("run.sh"), "script");
    Files.writeString(resources.resolve("first link"), "run.sh");
    Files.writeString(resources.resolve("second\nlink"), "run.sh");
  }

  @Test
  void finishesWhatAKilledWorkerBegan() throws IOException {
    Files.createFile(resources.resolve(Layout.REPAIRS + ".lock"));
    Files.delete(resources.resolve("first link"));
    Files.createSymbolicLink(resources.resolve("first link"), Path.of("run.sh"));
    Files.delete(resources.resolve("second\nlink"));

    Repairs.apply(resources);

    assertThat(resources.resolve("first link")).isSymbolicLink().hasContent("script");
    assertThat(resources.resolve("second\nlink")).isSymbolicLink().isExecutable();
    assertThat(resources.resolve("empty/inner")).isEmptyDirectory();
  }

  @Test
  void aFolderThatCannotBeRepairedIsCopied(@TempDir Path temporary) throws IOException {
    // Not even root can open this to write.
    Files.createDirectory(resources.resolve(Layout.REPAIRS + ".lock"));

    Path copy = Repairs.applyOrCopy(resources, temporary);

    assertThat(copy.resolve("first link")).isSymbolicLink().isExecutable().hasContent("script");
    assertThat(copy.resolve("empty/inner")).isEmptyDirectory();
    assertThat(resources.resolve("first link")).hasContent("run.sh");
  }

  @Test
  void touchesNothingOnceChildrenMayBeRunning() throws IOException {
    Repairs.apply(resources);
    Files.delete(resources.resolve("first link"));
    Repairs.apply(resources);
    assertThat(resources.resolve("first link")).doesNotExist();
  }
}
