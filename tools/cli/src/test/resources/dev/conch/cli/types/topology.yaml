name: typed
schema: schema.yaml
components:
  source:
    command: [python3, right.py, source]
    outputs: [Word, Forest, Odd, Ping, class]
  relay:
    command: [node, right.mjs]
    inputs:
      - {from: source, stream: Word}
      - {from: source, stream: Forest}
      - {from: source, stream: Odd}
      - {from: source, stream: Ping}
      - {from: source, stream: class}
    outputs: [Word, Forest, Odd, Ping, class]
  judge:
    command: [python3, right.py, judge]
    tick: 1s
    inputs:
      - {from: relay, stream: Word}
      - {from: relay, stream: Forest}
      - {from: relay, stream: Odd}
      - {from: relay, stream: Ping}
      - {from: relay, stream: class}
    outputs: [Result, Line]
  print:
    write: {path: "-", format: lines}
    inputs:
      - {from: judge, stream: Result}
