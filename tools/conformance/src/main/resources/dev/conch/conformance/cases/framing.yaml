- id: framing.byte-by-byte
  rule: reads
  level: must
  title: Reads a message that arrives a byte at a time
  steps:
    - send: [{steps: emit ack}]
      split: 1
    - expect: [{emit: [v]}, {ack: 1}]

- id: framing.split-character
  rule: host-text
  level: must
  title: Reads characters whose bytes are split between reads
  forms: [batched]
  steps:
    - send: [{steps: facts ack, value: "é潮😀é潮😀"}]
      split: 1
    - expect: [{note: "[s18:é潮😀é潮😀]"}, {ack: 1}]

- id: framing.split-length
  rule: reads
  level: must
  title: Reads a length whose bytes are split between reads
  framings: [protobuf]
  steps:
    - send: [{steps: emit ack, value: {$repeat: [x, 130]}}]
      split: 1
    - expect: [{emit: [{$repeat: [x, 130]}]}, {ack: 1}]

- id: framing.straddling
  rule: reads
  level: must
  title: Keeps the start of a message that comes with the end of the last
  steps:
    - send: [{times: 8, each: [{steps: emit ack, value: {$count: 0}}, cut]}]
      split: 37
    - expect: [{times: 8, each: [{emit: [{$count: 0}]}, {ack: {$count: 1}}]}]

- id: framing.many-in-one-read
  rule: reads
  level: must
  title: Reads many messages from one write, with nothing after them
  steps:
    - send: [{times: 200, each: [{steps: ack}, cut]}]
    - await: [{times: 200, each: [{ack: {$count: 1}}]}]

- id: framing.both-pipes-full
  rule: reads
  level: must
  title: Loses nothing when both pipes are full at once
  steps:
    - send: [{times: 300, each: [{steps: emit ack, value: {$repeat: [x, 2000]}}, cut]}]
    - expect:
        - {times: 300, each: [{emit: [{$repeat: [x, 2000]}], anchors: [{$count: 1}]}, {ack: {$count: 1}}]}

- id: framing.large-input
  rule: message-size
  level: must
  title: Reads a message of four megabytes, and the one behind it
  steps:
    - send: [{steps: ack, value: {$repeat: [x, 4000000]}}, cut, {steps: emit ack}]
    - expect: [{emit: [v]}, {ack: [1, 2]}]

- id: framing.large-output
  rule: message-size
  level: must
  title: Writes all of a message of four megabytes
  steps:
    - send: [{steps: "big:4000000 ack"}]
    - expect: [{emit: [{$repeat: [x, 4000000]}]}, {ack: 1}]

- id: framing.large-non-ascii
  rule: message-size
  level: must
  title: Keeps a long text of three-byte characters across its own buffers
  steps:
    - send: [{steps: emit ack, value: {$repeat: ["潮", 100000]}}]
    - expect: [{emit: [{$repeat: ["潮", 100000]}]}, {ack: 1}]

- id: framing.long-list
  rule: message-size
  level: must
  title: Keeps a list of more elements than a call takes arguments
  steps:
    - send: [{steps: emit ack, value: {$repeat: [[7], 150000]}}]
    - expect: [{emit: [{$repeat: [[7], 150000]}]}, {ack: 1}]

- id: framing.end-in-value
  rule: json-frame
  level: must
  title: Does not end a message at the word end in a value
  framings: [json]
  steps:
    - send: [{steps: emit ack, value: "end\nend\n"}]
    - expect: [{emit: ["end\nend\n"]}, {ack: 1}]

- id: framing.key-order
  rule: json-frame
  level: must
  title: Reads a tuple's keys in any order
  framings: [json]
  forms: [classic]
  steps:
    - send:
        - raw: |
            {"tuple": ["loose", "a"], "task": 1, "stream": "Steps", "comp": "source", "id": "r1"}
            end
    - expect: [{emit: [a]}]

- id: framing.unknown-keys
  rule: unknown-keys
  level: must
  title: Ignores unknown keys in what a bolt is sent
  steps:
    - send: [{steps: emit ack}, heartbeat]
      extra: {trace: {span: [1]}}
    - expect: [{emit: [v]}, {ack: 1}, sync]

- id: framing.unknown-keys-spout
  rule: unknown-keys
  level: must
  title: Ignores unknown keys in a spout's command
  role: spout
  steps:
    - script: [emit]
    - next: 1
      extra: {trace: {span: [1]}}
    - expect: [{emit: [v]}]

- id: framing.split-command
  rule: reads
  level: must
  title: Reads a spout's command that arrives a byte at a time
  role: spout
  steps:
    - script: [emit]
    - next: 1
      split: 1
    - expect: [{emit: [v]}]
