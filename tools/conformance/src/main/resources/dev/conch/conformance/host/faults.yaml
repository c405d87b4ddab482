- id: faults.exit
  rule: failures.md#what-is-promised
  level: should
  title: A child that exits, even with status 0, is replaced, and its input is not lost
  steps:
    - greet
    - input: held
    - receives: {tuple: [held]}
    - runs: exit 0
    - reports: status 0
    - greet
    - receives: {id: $a, tuple: [held]}
    - sends: {command: ack, id: $a}
    - sees: {ack: 1}

- id: faults.hang
  rule: failures.md#what-is-promised
  level: should
  title: A child that hangs is replaced, and its input is not lost
  conf: {topology.subprocess.timeout.secs: 4}
  steps:
    - greet
    - input: held
    - receives: {tuple: [held]}
    - runs: kill -STOP $$
    - reports: no progress
    - greet
    - receives: {id: $a, tuple: [held]}
    - sends: {command: ack, id: $a}
    - sees: {ack: 1}

- id: faults.truncated-frame
  rule: failures.md#what-each-error-means
  level: should
  title: A message that is cut short costs a restart, and no input
  steps:
    - greet
    - input: held
    - receives: {tuple: [held]}
    - runs: printf '{"command":"emit","tup\nend\n'
    - reports: broke the protocol
    - greet
    - receives: {id: $a, tuple: [held]}
    - sends: {command: ack, id: $a}
    - sees: {ack: 1}

- id: faults.endless-line
  rule: failures.md#limits
  level: should
  title: A line with no end is refused at the limit
  conf: {conch.max.frame.bytes: 1048576}
  steps:
    - greet
    - input: held
    - receives: {tuple: [held]}
    - runs: printf '{"msg":"'; yes endless | head -n 300000 | tr -d '\n'; sleep 60
    - reports: broke the protocol
    - greet
    - receives: {id: $a, tuple: [held]}
    - sends: {command: ack, id: $a}
    - sees: {ack: 1}

- id: faults.spout-killed
  rule: failures.md#what-is-promised
  level: should
  title: A killed spout's replacement is activated, and hears nothing of the old one's tuples
  role: spout
  steps:
    - greet
    - receives: {command: next}
    - sends: {command: emit, id: old, tuple: [x], need_task_ids: false}
    - sees: {emit: [x]}
    - runs: kill -KILL $$
    - reports: signal 9
    - greet
    - storm: ack
    - receives: {command: next}
    - sends: {command: emit, id: new, tuple: [z], need_task_ids: false}
    - sends: {command: sync}
    - sees: {emit: [z]}
    - storm: ack
    - receives: {command: ack, id: new}

- id: faults.spout-hang
  rule: failures.md#what-is-promised
  level: should
  title: A spout that never answers a command is replaced
  role: spout
  conf: {topology.subprocess.timeout.secs: 3}
  steps:
    - greet
    - receives: {command: next}
    - reports: "'next'"
    - start

- id: faults.no-handshake
  rule: failures.md#what-each-error-means
  level: should
  title: A child that never answers the handshake is reported at the start timeout
  conf: {conch.start.timeout.secs: 1, topology.subprocess.timeout.secs: 1}
  steps:
    - start
    - reports: was silent

- id: faults.slow-child
  rule: failures.md#what-is-promised
  level: should
  title: A child whose backlog takes longer than the timeout, and that acks late, is left alone
  conf: {topology.subprocess.timeout.secs: 3}
  steps:
    - greet
    - works: {inputs: 400, millis: 20}
    - serves

- id: faults.grandchild
  rule: failures.md#what-is-promised
  level: should
  title: A process that the child started ends with the task
  steps:
    - greet
    - runs: sleep 60 &
    - serves
    - storm: stop
    - gone
