- id: state.commit
  rule: changes
  level: must
  title: Replies count together, once one commits
  mode: json-batched
  state: true
  steps:
    - start
    - receives: {conch: {state: {key: []}}}
    - sends: {pid: $pid, conch: {version: 1, batch: true, state: true}}
    - input: x
    - receives: {command: batch, id: $a, groups: [{columns: [[x]]}]}
    - sends: {command: reply, groups: [{count: 1, columns: [[first]], anchors: [$a]}]}
    - sends: {command: reply, ack: [$a, 1], worked: 1, commit: true}
    - sees: {emit: [first], anchors: [1]}
    - sees: {ack: 1}

- id: state.uncommitted
  rule: changes
  level: must
  title: What a lost child had not committed never happened
  mode: json-batched
  state: true
  steps:
    - start
    - receives: {conch: {state: {key: []}}}
    - sends: {pid: $pid, conch: {version: 1, batch: true, state: true}}
    - input: x
    - receives: {command: batch, id: $a, groups: [{columns: [[x]]}]}
    - sends:
        command: reply
        groups: [{count: 1, columns: [[lost]], anchors: [$a]}]
        state: '{"keys":["x"],"values":[1]}'
        ack: [$a, 1]
    - runs: exit 3
    - reports: status 3
    - start
    - receives: {conch: {state: {key: []}}}
    - sends: {pid: $pid, conch: {version: 1, batch: true, state: true}}
    - receives: {command: batch, groups: []}
    - sends: {command: sync}
    - receives: {command: batch, id: $b, groups: [{columns: [[x]]}]}
    - sends: {command: reply, fail: [$b, 1], worked: 1, commit: true}
    - sees: {fail: 1}

- id: state.restored
  rule: restoring
  level: must
  title: A new child gets the committed state, and an applied input is acked in its place
  mode: json-batched
  state: true
  steps:
    - start
    - receives: {conch: {state: {key: []}}}
    - sends: {pid: $pid, conch: {version: 1, batch: true, state: true}}
    - input: x
    - receives: {command: batch, id: $a, groups: [{columns: [[x]]}]}
    - sends:
        command: reply
        state: '{"keys":["x"],"values":[1.0]}'
        applied: [$a, 1]
        worked: 1
        commit: true
    - runs: exit 3
    - reports: status 3
    - start
    - receives: {conch: {state: {key: []}}}
    - sends: {pid: $pid, conch: {version: 1, batch: true, state: true}}
    - receives: {command: state, state: '{"keys":["x"],"values":[1.0]}'}
    - receives: {command: batch, groups: []}
    - sends: {command: sync}
    - sees: {ack: 1}

- id: state.not-accepted
  rule: state
  level: must
  title: A child that does not accept the state is reported
  mode: json-batched
  state: true
  steps:
    - greet
    - reports: state
