name: trending-hashtags
schema: schema.yaml
store: ${store}
vars:
  input: posts.jsonl
  output: "-"
  brokers: ""  # HOST:PORT puts the topics in the place of the files
  input-topic: posts
  output-topic: trending
  store: ""  # redis://HOST:PORT, for a cluster or `conch run --store`
  counters: 4
  every: 5s

components:
  posts:
    read: {path: "${input}", format: jsonl}
    kafka: {brokers: "${brokers}", topic: "${input-topic}", decode: json, start: earliest}
    outputs: [posts]

  parse:
    command: [node, parse.mjs]
    parallelism: 2
    inputs:
      - from: posts
    outputs: [tags, clock]

  clock:
    command: [python3, clock.py]
    state: true
    tick: 1s
    inputs:
      - from: parse
        stream: clock
    outputs: [clock]

  count:
    command: [python3, count.py]
    state: true
    parallelism: ${counters}
    tick: ${every}
    inputs:
      - from: parse
        stream: tags
        grouping: {fields: [tag]}
      - from: clock
        grouping: all
    outputs: [candidates]

  partial-rank:
    command: [python3, rank.py]
    parallelism: 2
    tick: 1s
    inputs:
      - from: count
        grouping: {fields: [task]}
    outputs: [rankings]

  global-rank:
    command: [python3, rank.py]
    tick: ${every}
    inputs:
      - from: partial-rank
        grouping: global
    outputs: [rankings]

  publish:
    write: {path: "${output}", format: jsonl}
    kafka: {brokers: "${brokers}", topic: "${output-topic}", encode: json}
    inputs:
      - from: global-rank
