- id: handshake.pid-file
  rule: pid
  level: must
  title: Creates an empty file named by its process id
  forms: [classic]
  handshake: {}
  steps:
    - check: pid-file

- id: handshake.whoami
  rule: settings
  level: must
  title: Tells the component its name and task
  steps:
    - send: [{steps: whoami ack}]
    - expect: [{note: fixture 3}, {ack: 1}]

- id: handshake.settings
  rule: settings
  level: must
  title: Passes on settings of every JSON type, not only those in protobuf's config
  forms: [batched]
  handshake: {conf: {a.b: 7, ratio: 1.5, flag: false, nothing: null, hosts: [x, {port: 1}]}}
  steps:
    - send: [{steps: "setting:a.b setting:ratio setting:flag setting:nothing setting:hosts ack"}]
    - expect:
        - {note: "7"}
        - {note: "~1500"}
        - {note: "false"}
        - {note: "null"}
        - {note: "[s1:x,{port=1}]"}
        - {ack: 1}

- id: handshake.setting-text
  rule: settings
  level: must
  title: Reads escaped characters and line feeds in a setting
  framings: [json]
  forms: [classic]
  handshake: {conf: {motto: "é\nend\n😀"}}
  steps:
    - send: [{steps: "setting:motto ack"}]
    - expect: [{note: "s11:é\nend\n😀"}, {ack: 1}]

- id: handshake.large
  rule: message-size
  level: must
  title: Reads a handshake that is larger than a pipe holds
  forms: [classic]
  handshake: {conf: {padding: {$repeat: [x, 300000]}, zebra: last}}
  steps:
    - send: [{steps: "setting:zebra ack"}]
    - expect: [{note: "s4:last"}, {ack: 1}]

- id: handshake.split
  rule: reads
  level: must
  title: Reads a handshake that arrives in pieces
  forms: [classic]
  handshake: {split: 97}
  steps:
    - send: [{steps: whoami ack}]
    - expect: [{note: fixture 3}, {ack: 1}]

- id: handshake.unknown-keys
  rule: unknown-keys
  level: must
  title: Ignores unknown keys in the handshake and its context
  framings: [json]
  forms: [classic]
  handshake: {extra: {future: [1]}, context: {future: {a: 1}}}
  steps:
    - send: [{steps: ack}]
    - expect: [{ack: 1}]

- id: handshake.unknown-offer-keys
  rule: unknown-keys
  level: must
  title: Accepts an offer that has unknown keys
  framings: [json]
  forms: [batched]
  handshake: {offerExtra: {compression: [zstd]}}
  steps:
    - send: [{steps: ack}]
    - expect: [{ack: 1}]

- id: handshake.no-offer
  rule: no-offer
  level: must
  title: Runs a bolt for a host that makes no offer
  forms: [classic]
  handshake: {offer: false}
  steps:
    - send: [{steps: emit ack, value: tide}, tick]
    - expect: [{emit: [tide], anchors: [1]}, {ack: 1}, {note: tick}]

- id: handshake.no-offer-spout
  rule: no-offer
  level: must
  title: Runs a spout for a host that makes no offer
  role: spout
  framings: [json]
  forms: [classic]
  handshake: {offer: false}
  steps:
    - play: ["id:a emit"]
    - expect: [{emit: [v], tracked: true}]
    - ack: [1]
    - expect: [{note: "ack s1:a"}]

- id: handshake.no-offer-no-refuse
  rule: no-offer
  level: must
  title: Raises an error in place of a refuse where there was no offer
  framings: [json]
  forms: [classic]
  needs: [offer, recovery]
  handshake: {offer: false}
  steps:
    - send: [{steps: bad ack}, {steps: ack}]
    - expect: [{error: ""}, {fail: 1}, {ack: 2}]

- id: handshake.no-offer-no-finish
  rule: no-offer
  level: must
  title: Keeps finish from a host that made no offer
  role: spout
  framings: [json]
  forms: [classic]
  needs: [offer]
  handshake: {offer: false}
  steps:
    - play: [emit finish]
    - expect: [{emit: [v]}]

- id: handshake.only-output
  rule: default-stream
  level: must
  title: Sends an emit that names no stream to the only output
  framings: [json]
  forms: [batched]
  handshake: {outputs: [Other]}
  steps:
    - send: [{steps: "emit emit:default ack"}]
    - expect: [{emit: [v], stream: Other}, {emit: [v], stream: Other}, {ack: 1}]

- id: handshake.display-name
  rule: offer
  level: must
  title: Emits under a stream's name on the wire, given its name in the schema
  needs: [offer]
  steps:
    - send: [{steps: "emit:Renamed ack"}]
    - expect: [{emit: [v], stream: re-named}, {ack: 1}]

- id: handshake.field-by-name
  rule: offer
  level: must
  title: Finds a field by its name
  needs: [fields]
  steps:
    - send: [{steps: "field:value ack", value: 5}]
    - expect: [{note: "5"}, {ack: 1}]

- id: handshake.fields-of-each-stream
  rule: offer
  level: must
  title: Keeps the field names of each input stream apart
  needs: [fields]
  steps:
    - send:
        - {steps: "field:text ack", stream: Plain, values: [true, a, 1, 2, 3, 4]}
        - {steps: "field:text ack", stream: Maybe, values: [b, null]}
    - expect: [{note: "s1:a"}, {note: "s1:b"}, {ack: [1, 2]}]

- id: handshake.dotted-field
  rule: offer
  level: must
  title: Finds a flattened member by its dotted name
  needs: [offer, fields]
  steps:
    - send: [{steps: "field:Item.Desc field:Item.X ack", stream: Flat, values: [5, five]}]
    - expect: [{note: "s4:five"}, {note: "5"}, {ack: 1}]

- id: handshake.later-version
  rule: acceptance
  level: must
  title: Accepts the offer of a host with a later version
  framings: [json]
  forms: [batched]
  handshake: {offerExtra: {version: 2}}
  steps:
    - send: [{steps: ack}]
    - expect: [{ack: 1}]

- id: handshake.tables
  rule: tables
  level: must
  title: Gives a bolt every row of each side table, by a key that keeps its type
  needs: [offer, tables]
  handshake:
    tables:
      numbered: {record: Point, key: X, columns: [[47, -1], [Norge, é]]}
      named: {record: Point, key: Desc, columns: [[1, 2], ["47", __proto__]]}
      empty: {record: Point, key: X, columns: [[], []]}
  steps:
    - send: [{steps: "table:numbered table:named table:empty ack"}]
    - expect:
        - {note: "[[47,{Desc=s5:Norge,X=47}],[-1,{Desc=s2:é,X=-1}]]"}
        - {note: "[[s2:47,{Desc=s2:47,X=1}],[s9:__proto__,{Desc=s9:__proto__,X=2}]]"}
        - {note: "[]"}
        - {ack: 1}

- id: handshake.table-values
  rule: table-values
  level: must
  title: Gives a spout a side table whose values are in their JSON form, in either framing
  role: spout
  forms: [batched]
  needs: [offer, tables]
  handshake:
    tables:
      rows:
        record: Row
        key: id
        columns:
          - [9007199254740993]
          - [AP8=]
          - ["2024-05-01T12:00:00.250Z"]
          - [0.7]
          - [[null, {X: 1, Desc: a}]]
  steps:
    - play: ["table:rows"]
    - expect:
        - note: "[[9007199254740993,{at=t:1714564800250,data=b:00ff,id=9007199254740993,points=[null,{Desc=s1:a,X=1}],single=~699}]]"
