package dev.conch.bench;

import static dev.conch.bench.Contender.CONCH_JAVA_PROTOBUF;
import static dev.conch.bench.Contender.CONCH_NODE;
import static dev.conch.bench.Contender.CONCH_NODE_COLUMNS_PROTOBUF;
import static dev.conch.bench.Contender.CONCH_NODE_PROTOBUF;
import static dev.conch.bench.Contender.CONCH_NODE_STATE;
import static dev.conch.bench.Contender.CONCH_PYTHON;
import static dev.conch.bench.Contender.CONCH_PYTHON_COLUMNS;
import static dev.conch.bench.Contender.CONCH_PYTHON_REDIS;
import static dev.conch.bench.Contender.CONCH_PYTHON_STATE;
import static dev.conch.bench.Contender.JAVA;
import static dev.conch.bench.Contender.STOCK_PYSTORM;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/** Chooses the entries of a run, in the order of a round: those to be compared are neighbours. */
public final class Plan {
  private Plan() {}

  /** Every combination that is possible. */
  public static List<Entry> of(
      Collection<Workload> workloads,
      Collection<Variant> variants,
      Collection<Contender> contenders) {
    List<Entry> asked =
        where(
            entry ->
                workloads.contains(entry.workload())
                    && variants.contains(entry.variant())
                    && contenders.contains(entry.contender()));
    boolean needsTopRate =
        asked.stream().anyMatch(entry -> entry.workload() == Workload.LATENCY_TOP);
    return where(entry -> asked.contains(entry) || (needsTopRate && entry.equals(Entry.TOP_RATE)));
  }

  /** The default run. Every combination would take over an hour. */
  public static List<Entry> usual() {
    return where(Plan::isUsual);
  }

  private static boolean isUsual(Entry entry) {
    Workload workload = entry.workload();
    if (entry.variant() != Variant.PLAIN) {
      return (workload == Workload.RELAY || workload == Workload.SPLIT)
          && isFor(entry, JAVA, STOCK_PYSTORM, CONCH_PYTHON, CONCH_PYTHON_COLUMNS, CONCH_NODE);
    }
    return switch (workload) {
      case RELAY, COUNT -> true;
      case SPLIT, FILTER, ALTERNATE, POSTS, NESTED, LARGE, SPOUT ->
          !isFor(entry, CONCH_NODE_PROTOBUF, CONCH_NODE_COLUMNS_PROTOBUF, CONCH_JAVA_PROTOBUF);
      case BYTES, DOUBLES ->
          entry.contender() == JAVA || entry.contender().client == Client.CONCH_PYTHON;
      case COUNT_1M -> isFor(entry, JAVA, CONCH_PYTHON, CONCH_PYTHON_STATE);
      case RESPAWN -> isFor(entry, CONCH_PYTHON_STATE, CONCH_NODE_STATE);
      case RELOAD -> isFor(entry, CONCH_PYTHON_REDIS);
      case LATENCY_1K, LATENCY_TOP -> isFor(entry, STOCK_PYSTORM, CONCH_PYTHON, CONCH_NODE);
      case IDLE -> isFor(entry, STOCK_PYSTORM, CONCH_PYTHON);
    };
  }

  private static boolean isFor(Entry entry, Contender... contenders) {
    return List.of(contenders).contains(entry.contender());
  }

  private static List<Entry> where(Predicate<Entry> wanted) {
    List<Entry> entries = new ArrayList<>();
    for (Variant variant : Variant.values()) {
      for (Workload workload : Workload.values()) {
        for (Contender contender : Contender.values()) {
          entries.add(new Entry(workload, variant, contender));
        }
      }
    }
    return entries.stream().filter(Entry::isPossible).filter(wanted).toList();
  }
}
