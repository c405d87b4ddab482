- id: spout.idle
  rule: spout-commands
  level: must
  title: Ends a next that led to no tuple
  role: spout
  steps:
    - next: 10
    - expect: []

- id: spout.untracked
  rule: spout-ids
  level: must
  title: Emits a tuple with no id as untracked
  role: spout
  steps:
    - play: [emit]
    - expect: [{emit: [v], tracked: false}]

- id: spout.ack
  rule: spout-ids
  level: must
  title: Hands an ack to the component, with the id that it gave
  role: spout
  steps:
    - play: ["id:first value:tide emit"]
    - expect: [{emit: [tide], tracked: true}]
    - ack: [1]
    - expect: [{note: "ack s5:first"}]

- id: spout.fail
  rule: spout-ids
  level: must
  title: Hands a fail to the component, with the id that it gave
  role: spout
  steps:
    - play: ["id:first emit"]
    - expect: [{emit: [v], tracked: true}]
    - fail: [1]
    - expect: [{note: "fail s5:first"}]

- id: spout.number-id
  rule: spout-ids
  level: must
  title: Gives a numeric id back as a number
  role: spout
  framings: [json]
  steps:
    - play: ["id:42 emit"]
    - expect: [{emit: [v], tracked: true}]
    - ack: [1]
    - expect: [{note: ack 42}]

- id: spout.zero-id
  rule: spout-ids
  level: must
  title: Tracks a tuple whose id is 0
  role: spout
  framings: [json]
  steps:
    - play: ["id:0 emit"]
    - expect: [{emit: [v], tracked: true}]
    - ack: [1]
    - expect: [{note: ack 0}]

- id: spout.numeric-looking-id
  rule: spout-ids
  level: must
  title: Keeps a string id that looks like a number a string
  role: spout
  steps:
    - play: ["id:1e3 emit"]
    - expect: [{emit: [v], tracked: true}]
    - fail: [1]
    - expect: [{note: "fail s3:1e3"}]

- id: spout.non-ascii-id
  rule: spout-ids
  level: must
  title: Gives back an id with characters beyond ASCII
  role: spout
  steps:
    - play: ["id:clé emit"]
    - expect: [{emit: [v], tracked: true}]
    - ack: [1]
    - expect: [{note: "ack s4:clé"}]

- id: spout.replay
  rule: group-ids
  level: must
  title: Tracks a tuple again under the id that has just failed
  role: spout
  steps:
    - play: ["id:again emit"]
    - expect: [{emit: [v], tracked: true}]
    - fail: [1]
    - expect: [{note: "fail s5:again"}]
    - play: ["id:again emit"]
    - expect: [{emit: [v], tracked: true}]
    - ack: [2]
    - expect: [{note: "ack s5:again"}]

- id: spout.same-id-twice
  rule: group-ids
  level: must
  title: Tracks two tuples in flight that have one id
  role: spout
  steps:
    - play: ["id:twin emit emit"]
    - expect: [{emit: [v], tracked: true}, {emit: [v], tracked: true}]
    - ack: [1]
    - fail: [2]
    - expect: [{note: "ack s4:twin"}, {note: "fail s4:twin"}]

- id: spout.mixed-tracking
  rule: group-ids
  level: must
  title: Mixes untracked and tracked tuples on one stream
  role: spout
  steps:
    - play: ["emit id:b emit", emit]
    - expect: [{emit: [v], tracked: false}, {emit: [v], tracked: true}, {emit: [v], tracked: false}]
    - ack: [1]
    - expect: [{note: "ack s1:b"}]

- id: spout.acks-out-of-order
  rule: spout-ids
  level: must
  title: Matches acks to ids, not to the order of emits
  role: spout
  steps:
    - play: ["id:a emit", "id:b emit"]
    - expect: [{emit: [v]}, {emit: [v]}]
    - ack: [2]
    - ack: [1]
    - expect: [{note: "ack s1:b"}, {note: "ack s1:a"}]

- id: spout.ids-across-streams
  rule: group-ids
  level: must
  title: Keeps each id with its tuple when emits alternate between streams
  role: spout
  steps:
    - play: ["id:a emit id:b emit:Other id:c emit"]
    - expect:
        - {emit: [v], tracked: true}
        - {emit: [v], stream: Other, tracked: true}
        - {emit: [v], tracked: true}
    - ack: [2]
    - expect: [{note: "ack s1:b"}]

- id: spout.direct
  rule: spout-ids
  level: must
  title: Makes a tracked direct emit
  role: spout
  needs: [direct]
  steps:
    - play: ["id:d direct:5"]
    - expect: [{emit: [v], stream: Direct, task: 5, tracked: true}]
    - ack: [1]
    - expect: [{note: "ack s1:d"}]

- id: spout.emits-before-end
  rule: spout-commands
  level: must
  title: Sends a slow call's emits before it ends the command
  role: spout
  steps:
    - script: ["emit sleep:30 emit:Other"]
    - next: 1
    - expect: [{emit: [v]}, {emit: [v], stream: Other}]

- id: spout.ack-asks-no-tuple
  rule: spout-commands
  level: must
  title: Asks for no tuple on an ack or a fail
  role: spout
  forms: [classic]
  steps:
    - play: ["id:a emit id:b emit"]
    - expect: [{emit: [v]}, {emit: [v]}]
    - script: ["value:late emit"]
    - ack: [1]
    - fail: [2]
    - expect: [{note: "ack s1:a"}, {note: "fail s1:b"}]
    - next: 1
    - expect: [{emit: [late]}]

- id: spout.activation
  rule: spout-commands
  level: must
  title: Passes on deactivate and activate, and ends each
  role: spout
  steps:
    - command: deactivate
    - expect: [{note: deactivate}]
    - command: activate
    - expect: [{note: activate}]

- id: spout.resumes
  rule: spout-commands
  level: must
  title: Makes no tuple while it is deactivated, and goes on afterwards
  role: spout
  steps:
    - script: [emit]
    - command: deactivate
    - command: activate
    - expect: [{note: deactivate}, {note: activate}]
    - next: 1
    - expect: [{emit: [v]}]

- id: spout.ack-while-inactive
  rule: spout-commands
  level: must
  title: Delivers an ack while it is deactivated
  role: spout
  steps:
    - play: ["id:a emit"]
    - command: deactivate
    - expect: [{emit: [v]}, {note: deactivate}]
    - ack: [1]
    - command: activate
    - expect: [{note: "ack s1:a"}, {note: activate}]

- id: spout.no-room
  rule: request
  level: must
  title: Makes no tuple when there is no room
  role: spout
  forms: [batched]
  steps:
    - script: [emit]
    - next: 0
    - expect: []
    - next: 1
    - expect: [{emit: [v]}]

- id: spout.room
  rule: request
  level: must
  title: Makes no more tuples than there is room for
  role: spout
  forms: [batched]
  steps:
    - play: [{times: 12, each: [emit]}]
      room: 2
    - expect: [{times: 12, each: [{emit: [v]}]}]

- id: spout.past-room
  rule: request
  level: must
  title: Sends all the tuples of one call, even past the room
  role: spout
  forms: [batched]
  steps:
    - script: ["many:50"]
    - next: 1
    - expect: [{times: 50, each: [{emit: [{$count: 0}], tracked: true}]}]

- id: spout.request-order
  rule: request
  level: must
  title: Handles acks, then fails, and then makes tuples
  role: spout
  forms: [batched]
  steps:
    - play: ["id:a emit id:b emit"]
    - expect: [{emit: [v]}, {emit: [v]}]
    - script: ["value:new emit"]
    - ack: [2]
      fail: [1]
      room: 100
    - next: 1
    - expect: [{note: "ack s1:b"}, {note: "fail s1:a"}, {emit: [new]}]

- id: spout.ranges
  rule: ranges
  level: must
  title: Reads several ranges, each as a first id and a count
  role: spout
  forms: [batched]
  steps:
    - play: ["many:8"]
    - expect: [{times: 8, each: [{emit: [{$count: 0}]}]}]
    - ack: [2, 3, 4, 7]
      fail: [5, 6, 8]
    - expect:
        - {note: ack 1}
        - {note: ack 2}
        - {note: ack 3}
        - {note: ack 6}
        - {note: fail 4}
        - {note: fail 5}
        - {note: fail 7}

- id: spout.slow-calls
  rule: request
  level: must
  title: Ends a command after a slow call, though room and tuples are left
  role: spout
  forms: [batched]
  steps:
    - script: ["sleep:100 emit", "gate emit:Other"]
    - next: 100
    - expect: [{emit: [v]}]
    - open: gate
    - next: 100
    - expect: [{emit: [v], stream: Other}]

- id: spout.finish
  rule: finish
  level: must
  title: Says that it has finished, after its last tuple, and still takes acks
  role: spout
  needs: [offer]
  steps:
    - play: ["id:last emit finish"]
    - expect: [{emit: [v], tracked: true}, finish]
    - ack: [1]
    - expect: [{note: "ack s4:last"}]

- id: spout.finish-alone
  rule: finished
  level: must
  title: Says that it has finished in a reply that holds no tuple
  role: spout
  forms: [batched]
  steps:
    - play: [finish]
    - expect: [finish]
