package dev.conch.streams.file;

import dev.conch.streams.Schema;
import dev.conch.streams.internal.yaml.Place;
import dev.conch.streams.internal.yaml.Problems;
import dev.conch.streams.internal.yaml.SchemaReader;
import dev.conch.streams.internal.yaml.YamlFile;
import java.nio.file.Path;

/** Loads a schema file, as docs/reference/schemas.md describes it. */
public final class SchemaFile {
  private SchemaFile() {}

  public static Schema load(Path file) throws InvalidFileException {
    return Problems.check(
        problems ->
            SchemaReader.read(YamlFile.read(file, Place.wholeFile(problems, file.toString())))
                .orElse(Schema.EMPTY));
  }
}
