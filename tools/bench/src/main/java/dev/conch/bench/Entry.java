package dev.conch.bench;

/** One contender on one workload under one setting. It gets a trial in each round. */
public record Entry(Workload workload, Variant variant, Contender contender) {
  /** The trial whose rate is the stock host's top rate. */
  static final Entry TOP_RATE = new Entry(Workload.RELAY, Variant.PLAIN, Contender.STOCK_PYSTORM);

  boolean isPossible() {
    return contender.takesPartIn(workload)
        && (variant == Variant.PLAIN || workload.role == Workload.Role.BOLT);
  }

  boolean hasSchema() {
    return variant == Variant.SCHEMA || workload.needsSchema();
  }

  /** The same work for another contender. */
  Entry with(Contender other) {
    return new Entry(workload, variant, other);
  }

  String heading() {
    return variant == Variant.PLAIN ? workload.toString() : workload + " " + variant;
  }

  @Override
  public String toString() {
    return heading() + ", " + contender;
  }
}
