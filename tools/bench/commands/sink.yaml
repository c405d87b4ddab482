# A file or Kafka sink, with next to nothing before it.
schema: ../../../examples/enrichment/schema.yaml
vars:
  records:
  signal:
  path: "-"
  format: jsonl
  brokers: ""
  topic: events

components:
  events:
    class: dev.conch.bench.commands.EventSpout
    args: ["${records}", "${signal}"]

  sink:
    write: {path: "${path}", format: "${format}"}
    kafka: {brokers: "${brokers}", topic: "${topic}", encode: json, key: eventId}
    inputs:
      - from: events
