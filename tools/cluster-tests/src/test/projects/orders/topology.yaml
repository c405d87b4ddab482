name: ${name}
schema: schema.yaml
vars:
  name: orders
  brokers: 127.0.0.1:9092
  workers: 2
  # A component stops at its order, once, and leaves its pid in this folder.
  stops: ""
  stop-price-at: -1
  stop-label-at: -1

config:
  topology.workers: ${workers}
  topology.message.timeout.secs: 10

components:
  orders:
    kafka:
      brokers: ${brokers}
      topic: ${name}
      group: ${name}-readers
      decode: json
      start: earliest
      dead-letter: ${name}-dead
      properties:
        session.timeout.ms: 6000
        heartbeat.interval.ms: 500
    parallelism: 2
    outputs: [Order]

  price:
    # A link to an executable script.
    command: [./price]
    env: {STOPS: "${stops}", STOP_AT: "${stop-price-at}"}
    parallelism: 2
    tables:
      countries: {path: countries.csv, record: Country, key: code}
    inputs:
      - from: orders
    outputs: [Priced]

  label:
    command: [node, label.mjs]
    env: {STOPS: "${stops}", STOP_AT: "${stop-label-at}"}
    parallelism: 2
    inputs:
      - from: price
        grouping: {fields: [id]}
    outputs: [Labelled]

  publish:
    kafka:
      brokers: ${brokers}
      topic: ${name}-out
      encode: json
    parallelism: 2
    inputs:
      - from: label
        grouping: local-or-shuffle
