package dev.conch.cli.schema;

import dev.conch.cli.types.TypesCommand;
import picocli.CommandLine.Command;

/** {@code conch schema}, which only holds its subcommands. */
@Command(
    name = "schema",
    description = "Answers questions about schema files.",
    subcommands = {
      DiffCommand.class,
      FieldsCommand.class,
      TypesCommand.class,
    })
public final class SchemaCommand {}
