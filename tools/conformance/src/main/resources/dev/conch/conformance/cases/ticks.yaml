- id: tick.delivered
  rule: ticks
  level: must
  title: Hands a tick to the component as a tick
  steps:
    - send: [tick]
    - expect: [{note: tick}]

- id: tick.in-order
  rule: ticks
  level: must
  title: Keeps a tick in its place between inputs
  steps:
    - send: [{steps: emit ack, value: a}, tick, {steps: emit ack, value: b}]
    - expect: [{emit: [a], anchors: [1]}, {note: tick}, {emit: [b], anchors: [2]}, {ack: [1, 2]}]

- id: tick.not-merged
  rule: ticks
  level: must
  title: Delivers each of several ticks that arrive together
  steps:
    - send: [tick, tick, tick]
    - expect: [{note: tick}, {note: tick}, {note: tick}]

- id: tick.leaves-held
  rule: ticks
  level: must
  title: Settles no held input when it acks a tick
  steps:
    - send: [{steps: hold}, tick]
    - expect: [{note: tick}]
    - send: [{steps: drop ack}]
    - expect: [{fail: 1}, {ack: 2}]

- id: heartbeat.answered
  rule: heartbeats
  level: must
  title: Answers a heartbeat, and does not show it to the component
  steps:
    - send: [heartbeat]
    - await: [sync]
    - expect: []

- id: heartbeat.each-answered
  rule: heartbeats
  level: must
  title: Answers each of several heartbeats that arrive together
  steps:
    - send: [heartbeat, heartbeat, heartbeat]
    - expect: [sync, sync, sync]

- id: heartbeat.after-earlier-tuples
  rule: heartbeats
  level: must
  title: Answers a heartbeat only after the tuples before it
  steps:
    - send: [{steps: "sleep:30 ack"}, heartbeat]
    - await: [{ack: 1}]
      before: [sync]
    - expect: [sync]

- id: heartbeat.while-holding
  rule: heartbeats
  level: must
  title: Answers a heartbeat while it holds an input
  steps:
    - send: [{steps: hold}, heartbeat]
    - await: [sync]
    - send: [{steps: release ack}]
    - expect: [{ack: [1, 2]}]

- id: heartbeat.before-later-tuples
  rule: heartbeats
  level: must
  title: Does not keep the answer to a heartbeat behind a later input that is stuck
  steps:
    - send: [heartbeat, {steps: gate ack}]
    - await: [sync]
    - open: gate
    - expect: [{ack: 1}]

- id: heartbeat.not-by-task
  rule: heartbeats
  level: must
  title: Does not take every tuple from task -1 for a heartbeat
  forms: [classic]
  steps:
    - send: [{steps: source ack, task: -1}]
    - expect: [{note: source Steps -1}, {ack: 1}]
