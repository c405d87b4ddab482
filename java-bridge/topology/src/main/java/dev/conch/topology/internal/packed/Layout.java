package dev.conch.topology.internal.packed;

/** Where things are in a jar. All but {@link #RESOURCES} start at that folder. */
public final class Layout {
  /** The folder that a supervisor extracts, once for all its workers. */
  public static final String RESOURCES = "resources/";

  /** The topology file's folder, in which children run. */
  public static final String PROJECT = "project";

  /** The topology file, with its variables filled in and its paths inside the jar. */
  public static final String TOPOLOGY = PROJECT + "/.conch-topology.yaml";

  /** Files that the topology names outside its folder. */
  public static final String OUTSIDE = "outside";

  /** Conch's libraries for children, and the project's dependencies. */
  public static final String LIBRARIES = "libraries";

  /** The list of {@link Repairs}. */
  public static final String REPAIRS = "conch-repairs";

  /** The {@link Target}. */
  public static final String TARGET = "conch-target.properties";

  private Layout() {}
}
