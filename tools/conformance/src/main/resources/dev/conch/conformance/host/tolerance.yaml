- id: tolerates.layout
  rule: framing
  level: must
  title: Pretty-printed JSON, blank lines, CRLF and unknown keys are accepted
  steps:
    - greet
    - writes: "\r\n{\r\n  \"command\": \"emit\",\r\n\r\n  \"tuple\": [\"x\"], \"new\": {}\r\n}\r\nend\r\n"
    - sees: {emit: [x]}

- id: tolerates.split-character
  rule: framing
  level: must
  title: A read may end in the middle of a character
  steps:
    - greet
    - runs: printf '{"command":"emit","tuple":["\303'; sleep 0.1; printf '\266"]}\nend\n'
    - sees: {emit: ["ö"]}

- id: tolerates.print
  rule: framing
  level: should
  title: Other text on standard output is logged, and the next message is read
  steps:
    - greet
    - writes: "debugging here\n"
    - serves
    - logs: debugging here

- id: tolerates.stderr-flood
  rule: framing
  level: should
  title: A megabyte of standard error does not block the child
  role: spout
  steps:
    - greet
    - receives: {command: next}
    - quiet: 300
    - runs: yes 'a line of a very talkative library' | head -n 30000 >&2
    - sends: {command: emit, tuple: [x]}
    - sees: {emit: [x]}

- id: tolerates.empty-stream-name
  rule: values
  level: should
  title: An empty stream name means the default stream
  steps:
    - greet
    - sends: {command: emit, stream: "", tuple: [x]}
    - sees: {emit: [x], stream: default}

- id: tolerates.second-ack
  rule: bolts
  level: should
  title: A second ack is ignored
  steps:
    - greet
    - input: x
    - receives: {id: $a, tuple: [x]}
    - sends: {command: ack, id: $a}
    - sends: {command: ack, id: $a}
    - sees: {ack: 1}
    - serves

- id: tolerates.ack-after-fail
  rule: bolts
  level: should
  title: An ack after a fail is ignored
  steps:
    - greet
    - input: x
    - receives: {id: $a, tuple: [x]}
    - sends: {command: fail, id: $a}
    - sends: {command: ack, id: $a}
    - sees: {fail: 1}
    - serves

- id: tolerates.loose-json
  rule: framing
  level: should
  title: Single quotes, bare keys, a trailing comma and a raw tab in a string are accepted
  steps:
    - greet
    - writes: "{'command': 'emit', tuple: [\"a\tb\",],}\nend\n"
    - sees: {emit: ["a\tb"]}
