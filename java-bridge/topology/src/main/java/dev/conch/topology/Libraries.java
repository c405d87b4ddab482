package dev.conch.topology;

import com.fasterxml.jackson.core.JsonFactory;
import com.google.protobuf.MessageLite;
import dev.conch.component.Component;
import dev.conch.streams.Schema;
import dev.conch.wire.Framing;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Supplies Conch's libraries and Storm's storm.rb to children, with no install step. */
public final class Libraries {
  private Libraries() {}

  /**
   * The variables with which a child finds the libraries. What this process has in them is kept.
   *
   * @param root the folder that holds {@code shell-components}
   */
  public static Map<String, String> environment(Path root) {
    Path python = root.resolve("shell-components/python/src").toAbsolutePath();
    Path supply = root.resolve("shell-components/node/supply").toAbsolutePath();
    Path stormRb = root.resolve("target/ruby/resources").toAbsolutePath();
    String register = supply.resolve("register.mjs").toUri().toASCIIString();
    return Map.ofEntries(
        append("PYTHONPATH", File.pathSeparator, python.toString()),
        append("NODE_PATH", File.pathSeparator, supply.resolve("modules").toString()),
        append("NODE_OPTIONS", " ", "--import=" + register),
        append("RUBYLIB", File.pathSeparator, stormRb.toString()),
        append("CLASSPATH", File.pathSeparator, javaLibrary()));
  }

  /** Lists are joined, so that a component's own PYTHONPATH does not hide Conch's library. */
  public static Map<String, String> join(Map<String, String> supplied, Map<String, String> own) {
    Map<String, String> env = new HashMap<>(supplied);
    own.forEach((name, value) -> env.merge(name, value, (under, over) -> join(name, over, under)));
    return env;
  }

  private static String join(String name, String own, String supplied) {
    if (name.endsWith("PATH") || name.equals("RUBYLIB")) {
      return own + File.pathSeparator + supplied;
    }
    return name.equals("NODE_OPTIONS") ? supplied + " " + own : own;
  }

  /** The library and what it needs, without Storm. Setting CLASSPATH takes away Java's own ".". */
  private static String javaLibrary() {
    Stream<String> jars =
        Stream.of(
                Component.class,
                Framing.class,
                Schema.class,
                JsonFactory.class,
                MessageLite.class,
                LoadSettings.class,
                Nullable.class)
            .map(Libraries::location);
    return Stream.concat(Stream.of("."), jars)
        .distinct()
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static String location(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()))
        .toString();
  }

  private static Map.Entry<String, String> append(String name, String separator, String value) {
    String inherited = System.getenv().getOrDefault(name, "");
    return Map.entry(name, inherited.isEmpty() ? value : inherited + separator + value);
  }
}
