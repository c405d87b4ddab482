- id: bolts.tuple
  rule: bolts
  level: must
  title: A tuple has all five keys, on one line, and its id is a non-empty string
  steps:
    - greet
    - input: "two\nlines"
    - receives: {id: $a, comp: source, stream: default, task: 1, tuple: ["two\nlines"]}
    - spelled: '\{[^\r\n]*\}\nend\n'
    - spelled: '.*"id": ?"[^"]+".*'

- id: bolts.ack-and-fail
  rule: bolts
  level: must
  title: Equal tuples have different ids, and are acked and failed in any order
  steps:
    - greet
    - input: same
    - input: same
    - receives: {id: $a, tuple: [same]}
    - receives: {id: $b, tuple: [same]}
    - sends: {command: fail, id: $b}
    - sends: {command: ack, id: $a}
    - sees: {fail: 2}
    - sees: {ack: 1}

- id: bolts.escapes
  rule: framing
  level: should
  title: A tuple is ASCII, since storm.js corrupts a character that two reads split
  steps:
    - greet
    - input: "größe 🐚"
    - receives: {tuple: ["größe 🐚"]}
    - spelled: '\p{ASCII}*'

- id: bolts.heartbeat
  rule: bolts
  level: must
  title: An idle child keeps getting heartbeats
  steps:
    - greet
    - receives: {stream: __heartbeat, task: -1, tuple: []}
    - sends: {command: sync}
    - receives: {stream: __heartbeat, task: -1, tuple: []}

- id: bolts.tick
  rule: bolts
  level: must
  title: Storm's tick reaches the child
  steps:
    - greet
    - storm: tick
    - receives: {comp: __system, stream: __tick, tuple: [1]}

- id: bolts.anchors
  rule: bolts
  level: must
  title: Anchors are an array of ids, one id, or left out
  steps:
    - greet
    - input: one
    - input: two
    - receives: {id: $a, tuple: [one]}
    - receives: {id: $b, tuple: [two]}
    - sends: {command: emit, stream: Pair, tuple: [l, r], anchors: [$a, $b], need_task_ids: false}
    - sends: {command: emit, tuple: [x], anchors: $b, need_task_ids: false}
    - sends: {command: emit, tuple: [z], need_task_ids: false}
    - sees: {emit: [l, r], stream: Pair, anchors: [1, 2]}
    - sees: {emit: [x], stream: default, anchors: [2]}
    - sees: {emit: [z], anchors: []}

- id: bolts.task-ids
  rule: messages-that-both-forms-share
  level: must
  title: An emit gets its task ids unless it declines them
  steps:
    - greet
    - sends: {command: emit, tuple: [declines], need_task_ids: false}
    - sends: {command: emit, tuple: [asks]}
    - receives: [3, 4]
    - sees: {emit: [declines]}
    - sees: {emit: [asks]}
    - serves

- id: bolts.direct-emit
  rule: bolts
  level: must
  title: A direct emit reaches its task, and gets no task ids
  steps:
    - greet
    - sends: {command: emit, stream: Direct, task: 4, tuple: [x]}
    - sees: {emit: [x], stream: Direct, task: 4}
    - serves

- id: bolts.log-levels
  rule: messages-that-both-forms-share
  level: must
  title: A log line keeps its level, which is info by default
  steps:
    - greet
    - sends: {command: log, msg: plain}
    - sends: {command: log, msg: careful, level: 3}
    - logs: "info: plain"
    - logs: "warn: careful"

- id: bolts.error
  rule: messages-that-both-forms-share
  level: must
  title: An error is reported and the child carries on, even with pystorm's extra sync
  steps:
    - greet
    - sends: {command: error, msg: out of cheese}
    - sends: {command: sync}
    - reports: out of cheese
    - serves

- id: metrics.registered
  rule: messages-that-both-forms-share
  level: must
  title: A registered metric gets the child's value
  steps:
    - greet
    - sends: {command: metrics, name: registered, params: 12}
    - serves
    - metrics: {registered: 12}

- id: metrics.unregistered
  rule: messages-that-both-forms-share
  level: should
  title: Counters and gauges need no Java code
  steps:
    - greet
    - sends: {command: metrics, name: seen, params: 2}
    - sends: {command: metrics, name: seen, params: 3}
    - sends: {command: metrics, name: depth, params: {gauge: 7}}
    - serves
    - metrics: {seen: 5, depth: 7}
