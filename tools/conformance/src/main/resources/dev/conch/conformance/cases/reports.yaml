- id: log.text
  rule: log
  level: must
  title: Logs a line
  steps:
    - send: [{steps: "log:2 ack", value: high water}]
    - expect: [{log: high water, level: 2}, {ack: 1}]

- id: log.levels
  rule: log
  level: must
  title: Gives debug, warn and error their numbers
  steps:
    - send: [{steps: "value:one log:1 value:three log:3 value:four log:4 ack"}]
    - expect: [{log: one, level: 1}, {log: three, level: 3}, {log: four, level: 4}, {ack: 1}]

- id: log.trace
  rule: log
  level: must
  title: Logs at level 0, and does not take it for the default
  steps:
    - send: [{steps: "log:0 ack", value: faint}]
    - expect: [{log: faint, level: 0}, {ack: 1}]

- id: log.lines
  rule: log
  level: must
  title: Keeps a log of several lines in one message
  steps:
    - send: [{steps: "log:2 ack", value: "é\nend\n\"two\""}]
    - expect: [{log: "é\nend\n\"two\""}, {ack: 1}]

- id: log.not-a-format
  rule: log
  level: must
  title: Does not read a log's text as a format
  steps:
    - send: [{steps: "log:2 ack", value: "100%% %s {} {0}"}]
    - expect: [{log: "100%% %s {} {0}"}, {ack: 1}]

- id: log.between-emits
  rule: log
  level: must
  title: Loses no pending emit to a log
  steps:
    - send: [{steps: "emit log:2 emit:Other ack", value: between}]
    - expect: [{emit: [between]}, {log: between}, {emit: [between], stream: Other}, {ack: 1}]

- id: log.spout
  rule: log
  level: must
  title: Logs from a spout without ending the command
  role: spout
  steps:
    - play: ["value:calm log:3 sleep:10 emit"]
    - expect: [{log: calm, level: 3}, {emit: [calm]}]

- id: log.print
  rule: stray-output
  level: should
  title: Keeps printed text from being read as a message
  framings: [json]
  needs: [print]
  steps:
    - send: [{steps: print ack, value: "{\"command\": \"sync\"}\nend"}]
    - expect: [{ack: 1}]

- id: log.print-protobuf
  rule: protobuf-output
  level: must
  title: Keeps printed text out of a binary stream
  framings: [protobuf]
  needs: [print]
  steps:
    - send: [{steps: print emit ack}]
    - expect: [{emit: [v]}, {ack: 1}]

- id: error.reported
  rule: error
  level: must
  title: Reports an error, and leaves the verdict to the component
  needs: [errors]
  steps:
    - send: [{steps: error ack, value: low water}]
    - expect: [{error: low water}, {ack: 1}]

- id: error.twice
  rule: error
  level: must
  title: Reports the same error twice, with its line feeds
  needs: [errors]
  steps:
    - send: [{steps: error error emit ack, value: "é\nend"}]
    - expect: [{error: "é\nend"}, {error: "é\nend"}, {emit: ["é\nend"]}, {ack: 1}]

- id: error.spout
  rule: error
  level: must
  title: Reports an error from a spout without ending the command
  role: spout
  needs: [errors]
  steps:
    - play: ["value:dry error emit"]
    - expect: [{error: dry}, {emit: [dry]}]

- id: error.exception
  rule: exceptions
  level: should
  title: Reports an exception and fails its input
  needs: [recovery]
  steps:
    - send: [{steps: throw, value: adrift}]
    - expect: [{error: adrift}, {fail: 1}]

- id: error.exception-in-batch
  rule: exceptions
  level: should
  title: Fails only the input that threw, and goes on with the next
  needs: [recovery]
  steps:
    - send: [{steps: hold}, {steps: throw, value: adrift}, {steps: emit release ack}]
    - expect: [{error: adrift}, {fail: 2}, {emit: [v], anchors: [3]}, {ack: [1, 3]}]

- id: error.exception-after-ack
  rule: exceptions
  level: should
  title: Does not fail an input that was acked before the exception
  needs: [recovery]
  steps:
    - send: [{steps: ack throw, value: adrift}, {steps: ack}]
    - expect: [{error: adrift}, {ack: [1, 2]}]

- id: error.exception-in-spout
  rule: exceptions
  level: should
  title: Reports a spout's exception, ends the command, and goes on
  role: spout
  needs: [recovery]
  steps:
    - play: ["value:adrift throw", emit]
    - expect: [{error: adrift}, {emit: [v]}]

- id: refuse.no-form
  rule: refuse
  level: must
  title: Refuses a value with no form on the wire, before it acks the anchor
  needs: [offer]
  steps:
    - send: [{steps: bad ack}]
    - expect: [{refuse: default, anchors: [1]}, {ack: 1}]

- id: refuse.spares-others
  rule: refuse
  level: must
  title: Sends the emits on either side of a refused one
  needs: [offer]
  steps:
    - send: [{steps: emit ack, value: a}, {steps: bad ack}, {steps: emit ack, value: c}]
    - expect:
        - {emit: [a], anchors: [1]}
        - {refuse: default, anchors: [2]}
        - {emit: [c], anchors: [3]}
        - {ack: [1, 2, 3]}

- id: refuse.undeclared-stream
  rule: refuse
  level: must
  title: Does not lose or reroute an emit on an undeclared stream
  needs: [offer]
  steps:
    - send: [{steps: "emit:Nowhere ack"}]
    - expect: [{refuse: Nowhere, anchors: [1]}, {ack: 1}]

- id: refuse.over-limit
  rule: refuse
  level: must
  title: Refuses a tuple over the frame limit
  framings: [json]
  needs: [offer]
  handshake: {maxFrameBytes: 4096}
  steps:
    - send: [{steps: "big:5000 ack"}]
    - expect: [{refuse: default, anchors: [1]}, {ack: 1}]

- id: refuse.spout
  rule: refuse
  level: must
  title: Gives a spout's refusal the tuple's id, and takes the fail for it
  role: spout
  needs: [offer]
  steps:
    - play: ["id:odd bad"]
    - expect: [{refuse: default, tracked: true}]
    - fail: [1]
    - expect: [{note: "fail s3:odd"}]

- id: metric.counter
  rule: metrics
  level: must
  title: Adds to a counter
  needs: [metrics]
  steps:
    - send: [{steps: "count:seen:3 ack"}]
    - expect: [{count: seen, value: 3}, {ack: 1}]

- id: metric.increments
  rule: metrics
  level: must
  title: Sends what was added to a counter, not its total
  needs: [metrics]
  steps:
    - send: [{steps: "count:sum:2 count:sum:5 ack"}]
    - expect: [{count: sum, value: 7}, {ack: 1}]
    - send: [{steps: "count:sum:1 ack"}]
    - expect: [{count: sum, value: 1}, {ack: 2}]

- id: metric.names
  rule: metrics
  level: must
  title: Keeps two metrics apart
  needs: [metrics]
  steps:
    - send: [{steps: "count:a.b:1 count:a.c:5000000000 ack"}]
    - expect: [{count: a.b, value: 1}, {count: a.c, value: 5000000000}, {ack: 1}]

- id: metric.gauge
  rule: metrics
  level: must
  title: Sets a gauge to its last value, even if that is 0
  needs: [offer, metrics]
  steps:
    - send: [{steps: "gauge:depth:9 gauge:depth:0 ack"}]
    - expect: [{gauge: depth, value: 0}, {ack: 1}]

- id: metric.spout
  rule: metrics
  level: must
  title: Sends a spout's metric from a call that emits nothing
  role: spout
  needs: [metrics]
  steps:
    - play: ["count:polls:1"]
    - expect: [{count: polls, value: 1}]
