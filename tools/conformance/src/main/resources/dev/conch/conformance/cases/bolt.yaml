- id: bolt.ack
  rule: verdicts
  level: must
  title: Acks an input
  steps:
    - send: [{steps: ack}]
    - expect: [{ack: 1}]

- id: bolt.fail
  rule: verdicts
  level: must
  title: Fails an input
  steps:
    - send: [{steps: fail}]
    - expect: [{fail: 1}]

- id: bolt.emit-anchored
  rule: emit
  level: must
  title: Anchors an emit to its input
  steps:
    - send: [{steps: emit ack, value: tide}]
    - expect: [{emit: [tide], anchors: [1]}, {ack: 1}]

- id: bolt.emit-unanchored
  rule: emit
  level: must
  title: Leaves an emit unanchored when told to
  steps:
    - send: [{steps: loose ack}]
    - expect: [{emit: [v], anchors: []}, {ack: 1}]

- id: bolt.emit-stream
  rule: emit
  level: must
  title: Emits on a named stream
  steps:
    - send: [{steps: "emit:Other ack"}]
    - expect: [{emit: [v], stream: Other, anchors: [1]}, {ack: 1}]

- id: bolt.stream-not-sticky
  rule: default-stream
  level: must
  title: Goes back to the default stream after a named one
  steps:
    - send: [{steps: "emit:Other emit ack"}]
    - expect: [{emit: [v], stream: Other}, {emit: [v]}, {ack: 1}]

- id: bolt.emit-twice
  rule: emit-order
  level: must
  title: Sends two equal emits as two tuples
  steps:
    - send: [{steps: emit emit ack}]
    - expect: [{emit: [v], anchors: [1]}, {emit: [v], anchors: [1]}, {ack: 1}]

- id: bolt.emit-then-fail
  rule: keep-order
  level: must
  title: Sends the emits of an input that then fails, and sends them first
  steps:
    - send: [{steps: emit fail}]
    - expect: [{emit: [v], anchors: [1]}, {fail: 1}]

- id: bolt.emit-after-ack
  rule: emit
  level: must
  title: Sends an unanchored emit that follows the ack
  steps:
    - send: [{steps: ack loose}]
    - expect: [{ack: 1}, {emit: [v], anchors: []}]

- id: bolt.fan-out
  rule: emit-order
  level: must
  title: Keeps a thousand emits for one input in order
  steps:
    - send: [{steps: "many:1000 ack"}]
    - expect: [{times: 1000, each: [{emit: [{$count: 0}], anchors: [1]}]}, {ack: 1}]

- id: bolt.interleaved-streams
  rule: emit-order
  level: must
  title: Keeps the order of emits that alternate between streams
  steps:
    - send: [{steps: "value:a emit value:b emit:Other value:c emit value:d emit:Other ack"}]
    - expect:
        - {emit: [a]}
        - {emit: [b], stream: Other}
        - {emit: [c]}
        - {emit: [d], stream: Other}
        - {ack: 1}

- id: bolt.mixed-anchoring
  rule: group-anchors
  level: must
  title: Mixes unanchored and anchored emits on one stream
  steps:
    - send: [{steps: loose emit loose ack}]
    - expect:
        - {emit: [v], anchors: []}
        - {emit: [v], anchors: [1]}
        - {emit: [v], anchors: []}
        - {ack: 1}

- id: bolt.anchors-follow-inputs
  rule: emit
  level: must
  title: Anchors each emit to its own input when inputs emit unevenly
  steps:
    - send: [{steps: emit emit ack}, {steps: ack}, {steps: emit ack}]
    - expect:
        - {emit: [v], anchors: [1]}
        - {emit: [v], anchors: [1]}
        - {emit: [v], anchors: [3]}
        - {ack: [1, 2, 3]}

- id: bolt.join
  rule: emit
  level: must
  title: Anchors one emit to several inputs
  steps:
    - send: [{steps: hold}, {steps: hold}, {steps: hold join release}]
    - expect: [{emit: [v], anchors: [1, 2, 3]}, {ack: [1, 2, 3]}]

- id: bolt.join-nothing
  rule: emit
  level: must
  title: Takes an empty list of anchors as none, not as the current input
  steps:
    - send: [{steps: join ack}]
    - expect: [{emit: [v], anchors: []}, {ack: 1}]

- id: bolt.anchor-counts
  rule: group-anchors
  level: must
  title: Keeps anchors apart when there are as many as tuples, but not one each
  steps:
    - send: [{steps: hold}, {steps: hold join loose release}]
    - expect: [{emit: [v], anchors: [1, 2]}, {emit: [v], anchors: []}, {ack: [1, 2]}]

- id: bolt.join-wide
  rule: emit
  level: must
  title: Anchors one emit to five hundred inputs
  steps:
    - send: [{times: 500, each: [{steps: hold}]}, {steps: join release ack}]
    - expect:
        - {emit: [v], anchors: [{times: 500, each: [{$count: 1}]}]}
        - {times: 501, each: [{ack: {$count: 1}}]}

- id: bolt.hold
  rule: holding
  level: must
  title: Gives no verdict on a held input until the component does
  steps:
    - send: [{steps: hold}]
    - expect: []
    - send: [{steps: release ack}]
    - expect: [{ack: [1, 2]}]

- id: bolt.anchor-to-earlier
  rule: holding
  level: must
  title: Anchors to an input of an earlier message, and not to the current one
  steps:
    - send: [{steps: hold}]
    - expect: []
    - send: [{steps: join release ack}]
    - expect: [{emit: [v], anchors: [1]}, {ack: [1, 2]}]

- id: bolt.fail-held
  rule: holding
  level: must
  title: Fails held inputs while it acks the current one
  steps:
    - send: [{steps: hold}, {steps: hold}]
    - expect: []
    - send: [{steps: drop ack}]
    - expect: [{fail: [1, 2]}, {ack: 3}]

- id: bolt.ack-newest-first
  rule: holding
  level: must
  title: Acks inputs in another order than they came
  steps:
    - send: [{steps: hold}, {steps: hold}, {steps: ack release}]
    - expect: [{ack: [1, 2, 3]}]

- id: bolt.ack-around-held
  rule: ranges
  level: must
  title: Leaves a held input out of the acks on either side of it
  steps:
    - send: [{steps: ack}, {steps: hold}, {steps: ack}]
    - expect: [{ack: [1, 3]}]
    - send: [{steps: drop fail}]
    - expect: [{fail: [2, 4]}]

- id: bolt.alternating-verdicts
  rule: ranges
  level: must
  title: Keeps alternating acks and fails apart
  steps:
    - send: [{steps: ack}, {steps: fail}, {steps: ack}, {steps: ack}, {steps: fail}, {steps: fail}]
    - expect: [{ack: [1, 3, 4]}, {fail: [2, 5, 6]}]

- id: bolt.one-verdict
  rule: verdicts
  level: should
  title: Sends only the first verdict on an input
  forms: [classic]
  steps:
    - send: [{steps: fail ack}, {steps: ack ack}]
    - expect: [{fail: 1}, {ack: 2}]

- id: bolt.source
  rule: tuples
  level: must
  title: Tells the component where an input came from
  steps:
    - send: [{steps: source ack}]
    - expect: [{note: source Steps 1}, {ack: 1}]

- id: bolt.two-sources
  rule: tuples
  level: must
  title: Keeps interleaved inputs from two components in order
  steps:
    - send:
        - {steps: source emit ack, value: a}
        - {steps: source emit ack, value: b, stream: More}
        - {steps: source emit ack, value: c}
    - expect:
        - {note: source Steps 1}
        - {emit: [a], anchors: [1]}
        - {note: other More 2}
        - {emit: [b], anchors: [2]}
        - {note: source Steps 1}
        - {emit: [c], anchors: [3]}
        - {ack: [1, 2, 3]}

- id: bolt.two-tasks
  rule: tuples
  level: must
  title: Tells two tasks of one stream apart
  steps:
    - send: [{steps: source ack, task: 1}, {steps: source ack, task: 300}]
    - expect: [{note: source Steps 1}, {note: source Steps 300}, {ack: [1, 2]}]

- id: bolt.direct
  rule: emit
  level: must
  title: Makes a direct emit, and waits for no answer to it
  needs: [direct]
  steps:
    - send: [{steps: "direct:5 ack"}]
    - expect: [{emit: [v], stream: Direct, task: 5, anchors: [1]}, {ack: 1}]

- id: bolt.direct-two-tasks
  rule: group-task
  level: must
  title: Keeps direct emits to different tasks apart
  needs: [direct]
  steps:
    - send: [{steps: "direct:5 direct:6 direct:5 ack"}]
    - expect:
        - {emit: [v], stream: Direct, task: 5}
        - {emit: [v], stream: Direct, task: 6}
        - {emit: [v], stream: Direct, task: 5}
        - {ack: 1}

- id: bolt.direct-not-sticky
  rule: emit
  level: must
  title: Names no task in the emit after a direct one
  needs: [direct]
  steps:
    - send: [{steps: "direct:5 emit ack"}]
    - expect: [{emit: [v], stream: Direct, task: 5}, {emit: [v]}, {ack: 1}]

- id: bolt.flush
  rule: flush
  level: must
  title: Sends an ack without waiting for more input
  steps:
    - send: [{steps: ack}]
    - await: [{ack: 1}]

- id: bolt.flush-emit
  rule: flush
  level: must
  title: Sends an emit whose input is still held, without waiting for more input
  steps:
    - send: [{steps: emit hold}]
    - await: [{emit: [v], anchors: [1]}]
    - send: [{steps: release ack}]
    - expect: [{ack: [1, 2]}]
