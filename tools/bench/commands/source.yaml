# A file or Kafka source, with next to nothing behind it.
schema: ../../../examples/enrichment/schema.yaml
vars:
  records:
  signal:
  path: "-"
  format: jsonl
  brokers: ""
  topic: events

components:
  source:
    read: {path: "${path}", format: "${format}"}
    kafka: {brokers: "${brokers}", topic: "${topic}", decode: json}
    outputs: [Event]

  check:
    class: dev.conch.bench.commands.EventChecker
    args: ["${records}", "${signal}"]
    inputs:
      - from: source
