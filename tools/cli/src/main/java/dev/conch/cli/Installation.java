package dev.conch.cli;

import java.nio.file.Path;
import java.util.ResourceBundle;

/** The copy of Conch that is running. */
public final class Installation {
  private Installation() {}

  /** The folder that holds {@code bin}, {@code shell-components} and the rest. */
  public static Path root() {
    String root = System.getProperty("conch.root");
    if (root == null) {
      throw new IllegalStateException("start Conch with bin/conch, or set -Dconch.root");
    }
    return Path.of(root).toAbsolutePath();
  }

  /** The version in the build's pom. */
  public static String version() {
    return ResourceBundle.getBundle("dev.conch.cli.build").getString("version");
  }
}
