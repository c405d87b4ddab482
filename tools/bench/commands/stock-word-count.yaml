# examples/word-count, with both children on Storm's own ShellBolt.
name: stock-word-count
schema: ../../../examples/word-count/schema.yaml
vars:
  input:
  output:
  scripts:

components:
  lines:
    read: {path: "${input}", format: lines}
    outputs: [Line]

  split:
    class: dev.conch.bench.commands.StockBolt
    args: [python3, "${scripts}/split.py", Word, [word]]
    parallelism: 2
    inputs:
      - from: lines
        grouping: {fields: [text]}

  count:
    class: dev.conch.bench.commands.StockBolt
    args: [node, "${scripts}/count.cjs", Count, [word, count]]
    parallelism: 2
    tick: 5s
    inputs:
      - from: split
        grouping: {fields: [word]}

  print:
    write: {path: "${output}", format: jsonl}
    inputs:
      - from: count
        grouping: global
