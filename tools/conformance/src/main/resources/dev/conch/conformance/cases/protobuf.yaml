- id: protobuf.not-finite
  rule: protobuf-values
  level: must
  title: Keeps NaN and the infinities
  framings: [protobuf]
  steps:
    - send:
        - {steps: emit ack, value: {$double: NaN}}
        - {steps: emit ack, value: {$double: -Infinity}}
    - expect: [{emit: [{$double: NaN}]}, {emit: [{$double: -Infinity}]}, {ack: [1, 2]}]

- id: protobuf.untyped-bytes
  rule: protobuf-values
  level: must
  title: Keeps bytes in a field that has no type
  framings: [protobuf]
  steps:
    - send: [{steps: emit facts ack, value: {$bytes: "6869"}}]
    - expect: [{emit: [{$bytes: "6869"}]}, {note: "[b:6869]"}, {ack: 1}]

- id: protobuf.untyped-timestamp
  rule: protobuf-values
  level: must
  title: Keeps a timestamp in a field that has no type
  framings: [protobuf]
  steps:
    - send: [{steps: emit facts ack, value: {$time: "1970-01-01T00:00:02Z"}}]
    - expect: [{emit: [{$time: "1970-01-01T00:00:02Z"}]}, {note: "[t:2000]"}, {ack: 1}]

- id: protobuf.unknown-kind
  rule: protobuf-unknown
  level: must
  title: Skips a message of an unknown kind
  framings: [protobuf]
  steps:
    - send: [{raw: {$bytes: "059203026869"}}, {steps: ack}]
    - expect: [{ack: 1}]

- id: protobuf.empty-message
  rule: protobuf-unknown
  level: must
  title: Skips a message of no bytes, and does not take it for the end of input
  framings: [protobuf]
  steps:
    - send: [{raw: {$bytes: "00"}}, {steps: ack}]
    - expect: [{ack: 1}]

- id: protobuf.length-prefixes
  rule: protobuf-frame
  level: must
  title: Reads and writes lengths of one, two and three bytes
  framings: [protobuf]
  steps:
    - send:
        - {steps: emit ack}
        - cut
        - {steps: emit ack, value: {$repeat: [x, 128]}}
        - cut
        - {steps: emit ack, value: {$repeat: [x, 16384]}}
    - expect:
        - {emit: [v]}
        - {emit: [{$repeat: [x, 128]}]}
        - {emit: [{$repeat: [x, 16384]}]}
        - {ack: [1, 2, 3]}

- id: column.joined-empties
  rule: protobuf-columns
  level: must
  title: Keeps empty strings at both ends of a joined column
  framings: [protobuf]
  forms: [batched]
  steps:
    - send:
        - {steps: emit facts ack, value: ""}
        - {steps: emit facts ack, value: é}
        - {steps: emit facts ack, value: ""}
        - {steps: emit facts ack, value: ""}
    - expect:
        - {emit: [""]}
        - {note: "[s0:]"}
        - {emit: [é]}
        - {note: "[s2:é]"}
        - {emit: [""]}
        - {note: "[s0:]"}
        - {emit: [""]}
        - {note: "[s0:]"}
        - {ack: [1, 2, 3, 4]}

- id: column.nul-among-strings
  rule: protobuf-columns
  level: must
  title: Does not join a column in which a later string holds U+0000
  framings: [protobuf]
  forms: [batched]
  steps:
    - send:
        - {steps: emit facts ack, value: a}
        - {steps: emit facts ack, value: "b\0c"}
        - {steps: emit facts ack, value: d}
    - expect:
        - {emit: [a]}
        - {note: "[s1:a]"}
        - {emit: ["b\0c"]}
        - {note: "[s3:b\0c]"}
        - {emit: [d]}
        - {note: "[s1:d]"}
        - {ack: [1, 2, 3]}

- id: column.mixed
  rule: protobuf-columns
  level: must
  title: Does not type a column by its first value
  forms: [batched]
  steps:
    - send:
        - {steps: emit facts ack, value: 1}
        - {steps: emit facts ack, value: a}
        - {steps: emit facts ack, value: null}
        - {steps: emit facts ack, value: [2]}
    - expect:
        - {emit: [1]}
        - {note: "[1]"}
        - {emit: [a]}
        - {note: "[s1:a]"}
        - {emit: [null]}
        - {note: "[null]"}
        - {emit: [[2]]}
        - {note: "[[2]]"}
        - {ack: [1, 2, 3, 4]}

- id: column.integers-and-fractions
  rule: protobuf-columns
  level: must
  title: Does not round a fraction that follows integers
  framings: [protobuf]
  forms: [batched]
  steps:
    - send: [{steps: emit facts ack, value: 1}, {steps: emit facts ack, value: 2.5}]
    - expect: [{emit: [1]}, {note: "[1]"}, {emit: [2.5]}, {note: "[~2500]"}, {ack: [1, 2]}]

- id: column.integers-and-booleans
  rule: protobuf-columns
  level: must
  title: Does not take a boolean that follows integers for one
  framings: [protobuf]
  forms: [batched]
  steps:
    - send: [{steps: emit facts ack, value: 1}, {steps: emit facts ack, value: true}]
    - expect: [{emit: [1]}, {note: "[1]"}, {emit: [true]}, {note: "[true]"}, {ack: [1, 2]}]

- id: column.widening
  rule: protobuf-columns
  level: must
  title: Widens a column for a later integer, past 32 bits and past 64
  framings: [protobuf]
  forms: [batched]
  steps:
    - send:
        - {steps: emit facts ack, value: 1}
        - {steps: emit facts ack, value: -5000000000}
        - {steps: emit facts ack, value: {$int: "18446744073709551616"}}
    - expect:
        - {emit: [1]}
        - {note: "[1]"}
        - {emit: [-5000000000]}
        - {note: "[-5000000000]"}
        - {emit: [{$int: "18446744073709551616"}]}
        - {note: "[18446744073709551616]"}
        - {ack: [1, 2, 3]}

- id: column.booleans
  rule: protobuf-values
  level: must
  title: Keeps a column of booleans that ends in false
  framings: [protobuf]
  forms: [batched]
  steps:
    - send:
        - {steps: emit facts ack, value: true}
        - {steps: emit facts ack, value: false}
        - {steps: emit facts ack, value: false}
    - expect:
        - {emit: [true]}
        - {note: "[true]"}
        - {emit: [false]}
        - {note: "[false]"}
        - {emit: [false]}
        - {note: "[false]"}
        - {ack: [1, 2, 3]}

- id: column.blobs
  rule: protobuf-values
  level: must
  title: Keeps a column of bytes with an empty one in it
  framings: [protobuf]
  forms: [batched]
  steps:
    - send:
        - {steps: echo facts ack, stream: Blob, values: [{$bytes: "00"}]}
        - {steps: echo facts ack, stream: Blob, values: [{$bytes: ""}]}
        - {steps: echo facts ack, stream: Blob, values: [{$bytes: "0102"}]}
    - expect:
        - {emit: [echo facts ack, {$bytes: "00"}], stream: Blob}
        - {note: "[b:00]"}
        - {emit: [echo facts ack, {$bytes: ""}], stream: Blob}
        - {note: "[b:]"}
        - {emit: [echo facts ack, {$bytes: "0102"}], stream: Blob}
        - {note: "[b:0102]"}
        - {ack: [1, 2, 3]}

- id: column.ragged-lists
  rule: protobuf-values
  level: must
  title: Gives each list of a column its own elements
  framings: [protobuf]
  forms: [batched]
  steps:
    - send:
        - {steps: emit facts ack, value: [1, 2]}
        - {steps: emit facts ack, value: []}
        - {steps: emit facts ack, value: [3]}
    - expect:
        - {emit: [[1, 2]]}
        - {note: "[[1,2]]"}
        - {emit: [[]]}
        - {note: "[[]]"}
        - {emit: [[3]]}
        - {note: "[[3]]"}
        - {ack: [1, 2, 3]}

- id: column.empty-lists
  rule: protobuf-values
  level: must
  title: Keeps a column of lists that has no elements at all
  framings: [protobuf]
  forms: [batched]
  steps:
    - send: [{steps: emit facts ack, value: []}, {steps: emit facts ack, value: []}]
    - expect: [{emit: [[]]}, {note: "[[]]"}, {emit: [[]]}, {note: "[[]]"}, {ack: [1, 2]}]

- id: column.records
  rule: protobuf-values
  level: must
  title: Matches the members of a column's maps by name, not position
  framings: [protobuf]
  forms: [batched]
  steps:
    - send:
        - {steps: emit facts ack, value: {a: 1, b: x}}
        - {steps: emit facts ack, value: {b: z, a: 2}}
    - expect:
        - {emit: [{a: 1, b: x}]}
        - {note: "[{a=1,b=s1:x}]"}
        - {emit: [{b: z, a: 2}]}
        - {note: "[{a=2,b=s1:z}]"}
        - {ack: [1, 2]}

- id: column.different-keys
  rule: protobuf-columns
  level: must
  title: Keeps a column of maps that have as many keys, but other ones
  framings: [protobuf]
  forms: [batched]
  steps:
    - send: [{steps: emit facts ack, value: {a: 1}}, {steps: emit facts ack, value: {b: 2}}]
    - expect:
        - {emit: [{a: 1}]}
        - {note: "[{a=1}]"}
        - {emit: [{b: 2}]}
        - {note: "[{b=2}]"}
        - {ack: [1, 2]}

- id: column.empty-maps
  rule: protobuf-columns
  level: must
  title: Keeps a column of maps with no keys
  framings: [protobuf]
  forms: [batched]
  steps:
    - send: [{steps: emit facts ack, value: {}}, {steps: emit facts ack, value: {}}]
    - expect: [{emit: [{}]}, {note: "[{}]"}, {emit: [{}]}, {note: "[{}]"}, {ack: [1, 2]}]

- id: protobuf.zero-id
  rule: protobuf-defaults
  level: must
  title: Does not write a spout's id 0 as the default, which means untracked
  role: spout
  framings: [protobuf]
  steps:
    - play: ["id:0 emit"]
    - expect: [{emit: [v], tracked: true}]
