- id: values.scalars
  rule: values
  level: must
  title: Text, booleans and null arrive as they were sent
  steps:
    - greet
    - sends: {command: emit, stream: Pair, tuple: ["größe 🐚\nend\n", true]}
    - sends: {command: emit, tuple: [null]}
    - sees: {emit: ["größe 🐚\nend\n", true]}
    - sees: {emit: [null]}

- id: values.big-integers
  rule: values
  level: must
  title: Integers are exact past 53 and 64 bits
  steps:
    - greet
    - writes: |
        {"command": "emit", "stream": "Pair", "tuple": [9007199254740993, 18446744073709551617]}
        end
    - sees: {emit: [9007199254740993, {$int: "18446744073709551617"}], types: [Long, BigInteger]}

- id: values.nested
  rule: values
  level: must
  title: Lists and maps can go to another worker
  steps:
    - greet
    - sends: {command: emit, tuple: [[a, {k: [x]}]]}
    - sees: {emit: [[a, {k: [x]}]]}

- id: values.long-double
  rule: values
  level: must
  title: A double of 17 digits can go to another worker, and is the same double
  steps:
    - greet
    - sends: {command: emit, tuple: [0.30000000000000004]}
    - sees: {emit: [0.30000000000000004], types: [Double]}

- id: values.small-integer
  rule: values
  level: should
  title: An integer's Java type does not depend on its size, so a key goes where a Java long does
  steps:
    - greet
    - sends: {command: emit, stream: Pair, tuple: [-5, 5000000000]}
    - sees: {emit: [-5, 5000000000], types: [Long, Long]}

- id: bad-emits.too-many-values
  rule: values
  level: must
  title: An emit with too many values is refused, its anchor is failed, and the later ack is dropped
  steps:
    - greet
    - input: x
    - receives: {id: $a, tuple: [x]}
    - sends: {command: emit, stream: Pair, tuple: [1, 2, 3], anchors: [$a]}
    - sees: {fail: 1}
    - receives: []
    - reports: Pair
    - sends: {command: ack, id: $a}
    - serves

- id: bad-emits.undeclared-stream
  rule: values
  level: should
  title: An emit on an undeclared stream is refused with an error that names it
  steps:
    - greet
    - sends: {command: emit, stream: Nowhere, tuple: [x]}
    - receives: []
    - reports: Nowhere
    - serves

- id: bad-emits.unknown-anchor
  rule: values
  level: should
  title: An emit that is anchored to an acked input is refused
  steps:
    - greet
    - input: x
    - receives: {id: $a, tuple: [x]}
    - sends: {command: ack, id: $a}
    - sends: {command: emit, tuple: [late], anchors: [$a], need_task_ids: false}
    - sees: {ack: 1}
    - reports: anchor
    - serves

- id: bad-emits.spout
  rule: failures.md#what-is-promised
  level: should
  title: A spout gets a fail for a tuple that is refused
  role: spout
  steps:
    - greet
    - receives: {command: next}
    - sends: {command: emit, id: a, stream: Nowhere, tuple: [x], need_task_ids: false}
    - sends: {command: sync}
    - receives: {command: fail, id: a}
    - reports: Nowhere

- id: values.nan
  rule: values
  level: should
  title: NaN reaches a classic child
  steps:
    - greet
    - input: {$double: NaN}
    - receives: {stream: default}
    - spelled: '(?s).*\[NaN\].*'
