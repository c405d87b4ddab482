name: mixed
schema: schema.yaml
vars:
  last: 1000
  output: "-"

components:
  numbers:
    command: [python3, count_up.py, "${last}"]
    outputs: [Original]

  describe:
    command: [ruby, describe.rb]
    framing: json # storm.rb knows no other, whatever --framing says
    inputs:
      - from: numbers
    outputs: [Described]

  rotate:
    command: [java, Rotate.java]
    framing: protobuf
    inputs:
      - from: describe
        grouping: {fields: [Item.X]}
    outputs: [Complex]

  tally:
    command: [node, tally.mjs]
    parallelism: 2
    tick: 5s
    inputs:
      - from: rotate
        grouping: {fields: [Item.X]}
    outputs: [Tally]

  print:
    write: {path: "${output}", format: jsonl}
    inputs:
      - from: tally
