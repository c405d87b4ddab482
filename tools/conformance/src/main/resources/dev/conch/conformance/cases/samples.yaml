- id: handshake.pid-file
  rule: handshake
  level: must
  title: Creates an empty file named by its process id
  handshake: {}
  steps:
    - check: pid-file

- id: handshake.no-offer
  rule: handshake
  level: must
  title: Works for a host that makes no offer
  forms: [classic]
  handshake: {offer: false, conf: {colour: blue}}
  steps:
    - send: [{steps: "setting:colour ack"}]
    - expect: [{note: "s4:blue"}, {ack: 1}]

- id: bolt.emit-anchored
  rule: bolts
  level: must
  title: Anchors an emit to its input
  steps:
    - send: [{steps: emit ack, value: tide}]
    - expect: [{emit: [tide], anchors: [1]}, {ack: 1}]

- id: bolt.finished-work-first
  rule: rules-for-a-client
  level: must
  title: Sends finished work while a later input of the batch is stuck
  steps:
    - send: [{steps: ack}, {steps: gate ack}]
    - await: [{ack: 1}]
    - open: gate
    - expect: [{ack: 2}]

- id: heartbeat.after-earlier-tuples
  rule: bolts
  level: must
  title: Answers a heartbeat only after the tuples before it
  steps:
    - send: [{steps: "sleep:30 ack"}, heartbeat]
    - await: [{ack: 1}]
      before: [sync]
    - expect: [sync]

- id: values.bytes
  rule: values
  level: must
  title: Reads and writes a bytes field
  needs: [offer]
  steps:
    - send: [{stream: Blob, steps: echo facts ack, values: [{$bytes: 00ff}]}]
    - expect:
        - {emit: [echo facts ack, {$bytes: 00ff}], stream: Blob, anchors: [1]}
        - {note: "[b:00ff]"}
        - {ack: 1}

- id: task-ids.returned
  rule: messages-that-both-forms-share
  level: must
  title: Gives the component the tasks that got its emit
  needs: [task-ids]
  steps:
    - tasks: [[4, 7]]
    - send: [{steps: ask ack, value: 1}]
    - expect: [{emit: [1], asks: true}, {note: "[4,7]"}, {ack: 1}]

- id: framing.many-in-one-read
  rule: framing
  level: must
  title: Reads many messages from one write
  steps:
    - send: [{times: 200, each: [{steps: emit ack, value: {$count: 0}}, cut]}]
    - expect:
        - {times: 200, each: [{emit: [{$count: 0}], anchors: [{$count: 1}]}, {ack: {$count: 1}}]}

- id: spout.ack
  rule: spouts
  level: must
  title: Hands an ack to the component, with the id that it gave
  role: spout
  steps:
    - play: ["id:first value:tide emit"]
    - expect: [{emit: [tide], tracked: true}]
    - ack: [1]
    - expect: [{note: "ack s5:first"}]

- id: shutdown.idle-bolt
  rule: framing
  level: must
  title: Exits when standard input ends
  steps:
    - close: stdin
