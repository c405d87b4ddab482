package dev.conch.wire;

/** What a child chose in its answer to the handshake. */
public enum Form {
  /** A message per tuple, with a child that knows nothing of Conch. */
  CLASSIC,
  /** A message per tuple, with a child that read the offer and knows Conch's additions. */
  EXTENDED,
  /** Many tuples per message, by column. */
  BATCHED
}
