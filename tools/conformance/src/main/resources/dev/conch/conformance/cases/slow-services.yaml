- id: retry.bolt
  rule: retry
  level: must
  title: Names the input that is not at fault before it fails it, and names none for another error
  needs: [retry]
  steps:
    - send: [{steps: ack}, {steps: retry, value: outage}, {steps: throw, value: adrift}]
    - expect:
        - {ack: 1}
        - {error: outage, retry: [2]}
        - {error: adrift}
        - {fail: [2, 3]}

- id: retry.state
  rule: retry
  level: must
  title: Undoes the changes and emits of a handler that asks for a retry
  forms: [batched]
  needs: [retry, state]
  steps:
    - send: [{steps: "key:retried put emit retry", value: outage}, {steps: "key:retried recall ack"}]
    - expect: [{error: outage, retry: [1]}, {fail: 1}, {note: none}, {ack: 2}]

- id: retry.spout
  rule: retry
  level: must
  title: Names no input when a spout asks for a retry, and carries on
  role: spout
  needs: [retry]
  steps:
    - play: ["value:outage retry", emit]
    - expect: [{error: outage, retry: []}, {emit: [v]}]

- id: concurrency.overlap
  rule: concurrency
  level: must
  title: Answers later inputs while a handler waits, but no heartbeat
  needs: [concurrency]
  handshake: {concurrency: 4}
  steps:
    - send: [{steps: gate emit ack, value: slow}, {steps: emit ack, value: quick}, heartbeat]
    - await: [{emit: [quick], anchors: [2]}, {ack: 2}]
      before: [sync]
    - open: gate
    - await: [{emit: [slow], anchors: [1]}, {ack: 1}]
      before: [sync]
    - expect: [sync]

- id: concurrency.units
  rule: concurrency
  level: should
  title: Drops the emits of a handler that throws, and keeps those of one that overlapped with it
  framings: [json]
  forms: [batched]
  needs: [concurrency, recovery]
  handshake: {concurrency: 4, units: true}
  steps:
    - send: [{steps: loose gate throw, value: adrift}, {steps: loose ack, value: quick}]
    - await: [{emit: [quick]}, {ack: 2}]
    - open: gate
    - expect: [{error: adrift}, {fail: 1}]

- id: concurrency.keys
  rule: state-as-you-go
  level: must
  title: Runs one key's handlers in order, and commits another key's without the running one
  forms: [batched]
  needs: [concurrency, state]
  handshake:
    concurrency: 2
    state: {key: [string]}
    context: {"source->stream->grouping": {source: {Steps: {type: FIELDS, fields: [value]}}}}
  steps:
    - send:
        - {steps: key put emit gate throw, value: hot}
        - {steps: key recall ack, value: hot}
        - {steps: key put ack, value: cold}
    - await: [{saved: cold, value: cold}, {ack: 3}]
      before: [{ack: 2}]
    - open: gate
    - expect: [{error: hot}, {fail: 1}, {note: none}, {ack: 2}]

- id: spout.quiet
  rule: quiet-spout
  level: should
  title: Sends what a spout emitted before it waits, and closes it if the input ends meanwhile
  role: spout
  forms: [batched]
  needs: [quiet-spout, close]
  handshake:
    conf: {fixture.close: "value:closed log:2"}
  steps:
    - script: [emit gate]
    - {next: 5, wait: false}
    - await: [{emit: [v]}]
    - close: stdin
    - expect: [{log: closed}]
