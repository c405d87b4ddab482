- id: task-ids.returned
  rule: task-ids
  level: must
  title: Gives the component the tasks that got its emit
  needs: [task-ids]
  steps:
    - tasks: [[4, 300]]
    - send: [{steps: ask ack}]
    - expect: [{emit: [v], anchors: [1], asks: true}, {note: "[4,300]"}, {ack: 1}]

- id: task-ids.none
  rule: task-ids
  level: must
  title: Takes an empty array for an answer
  needs: [task-ids]
  steps:
    - tasks: [[]]
    - send: [{steps: ask ack}]
    - expect: [{emit: [v], asks: true}, {note: "[]"}, {ack: 1}]

- id: task-ids.in-order
  rule: task-ids
  level: must
  title: Gives each of two emits its own answer
  needs: [task-ids]
  steps:
    - tasks: [[4], [7]]
    - send: [{steps: ask ask ack}]
    - await: [{note: "[4]"}]
    - expect: [{emit: [v]}, {emit: [v]}, {note: "[7]"}, {ack: 1}]

- id: task-ids.unwanted
  rule: task-ids-unwanted
  level: should
  title: Does not ask for task ids that the component does not want
  steps:
    - send: [{steps: emit ack}]
    - expect: [{emit: [v], asks: false}, {ack: 1}]

- id: task-ids.only-the-asker
  rule: group-task-ids
  level: must
  title: Asks for one tuple only, among others of the same stream
  forms: [batched]
  needs: [task-ids]
  steps:
    - tasks: [[4]]
    - send: [{steps: emit ask emit ack}]
    - expect:
        - {emit: [v], asks: false}
        - {emit: [v], asks: true}
        - {note: "[4]"}
        - {emit: [v], asks: false}
        - {ack: 1}

- id: task-ids.after-unwanted
  rule: task-ids
  level: must
  title: Does not give the component the answer to an earlier emit
  needs: [task-ids]
  steps:
    - send: [{steps: emit ack}]
    - expect: [{emit: [v]}, {ack: 1}]
    - tasks: [[4]]
    - send: [{steps: ask ack}]
    - expect: [{emit: [v]}, {note: "[4]"}, {ack: 2}]

- id: task-ids.after-direct
  rule: direct
  level: must
  title: Does not count a direct emit among those that get an answer
  needs: [direct, task-ids]
  steps:
    - tasks: [[4]]
    - send: [{steps: "direct:5 ask ack"}]
    - expect: [{emit: [v], stream: Direct, task: 5}, {emit: [v]}, {note: "[4]"}, {ack: 1}]

- id: task-ids.tuples-first
  rule: task-ids-late
  level: must
  title: Keeps, in order, the tuples that arrive before the answer
  needs: [task-ids]
  steps:
    - tasks: manual
    - send: [{steps: ask ack}]
    - await: [{emit: [v], asks: true}]
    - tasks: []
    - send: [{steps: emit ack, value: a}, cut, {steps: emit ack, value: b}, {tasks: [4]}]
    - await: [{note: "[4]"}]
    - expect: [{emit: [a], anchors: [2]}, {emit: [b], anchors: [3]}, {ack: [1, 2, 3]}]

- id: task-ids.heartbeat-first
  rule: task-ids-late
  level: must
  title: Keeps a heartbeat and a tick that arrive before the answer
  needs: [task-ids]
  steps:
    - tasks: manual
    - send: [{steps: ask ack}]
    - await: [{emit: [v], asks: true}]
    - tasks: []
    - send: [heartbeat, tick, {tasks: [4]}]
    - await: [{note: "[4]"}]
    - expect: [sync, {note: tick}, {ack: 1}]

- id: task-ids.tuple-behind
  rule: reads
  level: must
  title: Works on a tuple that comes in the same read as the answer
  needs: [task-ids]
  steps:
    - tasks: manual
    - send: [{steps: ask ack}]
    - await: [{emit: [v], asks: true}]
    - tasks: []
    - send: [{tasks: [4]}, {steps: fail}]
    - await: [{note: "[4]"}, {ack: 1}, {fail: 2}]

- id: task-ids.spout
  rule: task-ids
  level: must
  title: Waits for a spout's task ids within the command, and ends it once
  role: spout
  needs: [task-ids]
  steps:
    - tasks: [[4, 7]]
    - play: ["id:a ask"]
    - expect: [{emit: [v], tracked: true, asks: true}, {note: "[4,7]"}]
