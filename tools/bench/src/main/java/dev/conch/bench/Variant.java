package dev.conch.bench;

/** A setting under which any bolt's workload can run. */
public enum Variant {
  PLAIN("plain"),
  /** Java and the stock host know no schema, so for them this is the same as plain. */
  SCHEMA("schema"),
  NO_ACKS("no-acks"),
  EIGHT_CHILDREN("8-children");

  private final String label;

  Variant(String label) {
    this.label = label;
  }

  int tasks() {
    return this == EIGHT_CHILDREN ? 8 : 1;
  }

  boolean acks() {
    return this != NO_ACKS;
  }

  @Override
  public String toString() {
    return label;
  }
}
