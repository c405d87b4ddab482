name: bench
schema: schema.yaml
vars:
  greeting: hello

components:
  numbers:
    command: [python3, components.py, numbers]
    outputs: [Number]

  words:
    read: {path: "-", format: lines}
    outputs: [Step]

  steps:
    command: [python3, components.py, steps]
    env: {WHO: "${greeting}"}
    config: {own: setting}
    inputs:
      - from: words
      - from: numbers
    outputs: [Step]

  batches:
    command: [python3, components.py, batches]
    tick: 1h
    inputs:
      - from: words
    outputs: [Step]

  print:
    write: {path: "-", format: jsonl}
    inputs:
      - from: steps
