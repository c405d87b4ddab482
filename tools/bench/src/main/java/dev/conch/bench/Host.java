package dev.conch.bench;

/** What stands between Storm and a child process. */
enum Host {
  STOCK,
  CONCH_JSON,
  CONCH_PROTOBUF
}
