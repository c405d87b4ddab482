name: enrichment
schema: schema.yaml
vars:
  input: events.jsonl
  output: "-"
  countries: countries.csv
  brokers: ""  # HOST:PORT puts the topics in the place of the files
  input-topic: events
  output-topic: enriched

components:
  events:
    read: {path: "${input}", format: jsonl}
    kafka: {brokers: "${brokers}", topic: "${input-topic}", decode: json, start: earliest}
    outputs: [Event]

  enrich:
    command: [python3, enrich.py]
    parallelism: 2
    tables:
      countries: {path: "${countries}", record: Country, key: code}
    inputs:
      - from: events
    outputs: [Enriched]

  publish:
    write: {path: "${output}", format: jsonl}
    kafka: {brokers: "${brokers}", topic: "${output-topic}", encode: json, key: eventId}
    parallelism: 2
    inputs:
      - from: enrich
        grouping: local-or-shuffle
