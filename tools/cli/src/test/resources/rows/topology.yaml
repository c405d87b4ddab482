# No server is behind these addresses, so a test that touched one would not end.
schema: schema.yaml
store: redis://127.0.0.1:1
vars:
  output: never-written.jsonl
components:
  sales:
    kafka: {brokers: "127.0.0.1:1", topic: sales, decode: json, meta: {key: shop}}
    time: {lag: 1s}
    parallelism: 3
    outputs: [Sale]
  totals:
    window: {size: 1m, compute: {total: {sum: amount}}}
    inputs: [{from: sales, grouping: {fields: [shop]}}]
  copies:
    kafka: {brokers: "127.0.0.1:1", topic: copies, encode: json}
    inputs: [{from: sales}]
    outputs: [Sale]
  file:
    write: {path: "${output}", format: jsonl}
    inputs: [{from: copies}]
