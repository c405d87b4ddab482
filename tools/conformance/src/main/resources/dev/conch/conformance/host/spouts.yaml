- id: spouts.one-command-at-a-time
  rule: spouts
  level: must
  title: An ack waits for the sync of the command before it
  role: spout
  steps:
    - greet
    - receives: {command: next}
    - sends: {command: emit, id: a, tuple: [x], need_task_ids: false}
    - sees: {emit: [x], tracked: true}
    - storm: ack
    - quiet: 300
    - sends: {command: sync}
    - receives: {command: ack, id: a}

- id: spouts.id-types
  rule: spouts
  level: must
  title: An id comes back with the JSON type that it had
  role: spout
  steps:
    - greet
    - receives: {command: next}
    - sends: {command: emit, id: 7, tuple: [number], need_task_ids: false}
    - sends: {command: emit, id: "7", tuple: [text], need_task_ids: false}
    - sends: {command: emit, id: {offset: [7]}, tuple: [object], need_task_ids: false}
    - sends: {command: sync}
    - sees: {emit: [number]}
    - sees: {emit: [text]}
    - sees: {emit: [object]}
    - storm: ack
    - receives: {command: ack, id: 7}
    - sends: {command: sync}
    - storm: fail
    - receives: {command: fail, id: "7"}
    - sends: {command: sync}
    - storm: ack
    - receives: {command: ack, id: {offset: [7]}}

- id: spouts.task-ids
  rule: messages-that-both-forms-share
  level: must
  title: An emit with no id is untracked, and gets its task ids before the sync
  role: spout
  steps:
    - greet
    - receives: {command: next}
    - sends: {command: emit, tuple: [x]}
    - receives: [3, 4]
    - sees: {emit: [x], tracked: false}

- id: spouts.deactivate
  rule: spouts
  level: must
  title: A deactivated spout is asked for nothing until it is activated again
  role: spout
  steps:
    - greet
    - storm: deactivate
    - receives: {command: deactivate}
    - sends: {command: sync}
    - quiet: 300
    - storm: activate
    - receives: {command: activate}

- id: spouts.direct-emit
  rule: spouts
  level: must
  title: A spout's direct emit reaches its task
  role: spout
  steps:
    - greet
    - receives: {command: next}
    - sends: {command: emit, stream: Direct, task: 3, tuple: [x]}
    - sees: {emit: [x], stream: Direct, task: 3}
