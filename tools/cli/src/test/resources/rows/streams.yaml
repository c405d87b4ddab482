config: {conch.max.failures: 1}
components:
  numbers:
    command: [python3, -m, conch, parts.Quiet]
    outputs: {default: [n], extra: [n]}
  echo:
    command: [python3, -m, conch, parts.Echo]
    inputs: [{from: numbers, stream: default}, {from: numbers, stream: extra}]
    outputs: {default: [n], extra: [n], aimed: [n]}
  target:
    command: [python3, -m, conch, parts.Echo]
    inputs: [{from: echo, stream: aimed, grouping: direct}]
