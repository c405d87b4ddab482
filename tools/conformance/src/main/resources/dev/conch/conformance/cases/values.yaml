- id: values.empty-string
  rule: strings
  level: must
  title: Keeps an empty string
  steps:
    - send: [{steps: emit facts ack, value: ""}]
    - expect: [{emit: [""]}, {note: "[s0:]"}, {ack: 1}]

- id: values.escapes
  rule: strings
  level: must
  title: Keeps quotes, backslashes and slashes
  steps:
    - send: [{steps: emit facts ack, value: "a\"b\\n/\\"}]
    - expect: [{emit: ["a\"b\\n/\\"]}, {note: "[s7:a\"b\\n/\\]"}, {ack: 1}]

- id: values.control-characters
  rule: strings
  level: must
  title: Keeps control characters
  steps:
    - send: [{steps: emit facts ack, value: "\t\r\n\b\f\u0001\u007f"}]
    - expect: [{emit: ["\t\r\n\b\f\u0001\u007f"]}, {note: "[s7:\t\r\n\b\f\u0001\u007f]"}, {ack: 1}]

- id: values.nul
  rule: strings
  level: must
  title: Keeps U+0000 within a string
  steps:
    - send: [{steps: emit facts ack, value: "a\0b"}]
    - expect: [{emit: ["a\0b"]}, {note: "[s3:a\0b]"}, {ack: 1}]

- id: values.outer-spaces
  rule: strings
  level: must
  title: Does not trim a string
  steps:
    - send: [{steps: emit facts ack, value: "  a \n"}]
    - expect: [{emit: ["  a \n"]}, {note: "[s5:  a \n]"}, {ack: 1}]

- id: values.non-ascii
  rule: strings
  level: must
  title: Keeps characters beyond ASCII
  steps:
    - send: [{steps: emit facts ack, value: "café 潮"}]
    - expect: [{emit: ["café 潮"]}, {note: "[s9:café 潮]"}, {ack: 1}]

- id: values.astral
  rule: strings
  level: must
  title: Keeps a character beyond 16 bits
  steps:
    - send: [{steps: emit facts ack, value: "😀"}]
    - expect: [{emit: ["😀"]}, {note: "[s4:😀]"}, {ack: 1}]

- id: values.line-separators
  rule: strings
  level: must
  title: Does not take Unicode's line separators for ends of lines
  steps:
    - send: [{steps: emit facts ack, value: "a\u2028end\u2029\u0085"}]
    - expect: [{emit: ["a\u2028end\u2029\u0085"]}, {note: "[s12:a\u2028end\u2029\u0085]"}, {ack: 1}]

- id: values.byte-order-mark
  rule: strings
  level: must
  title: Keeps U+FEFF at the start of a string
  steps:
    - send: [{steps: emit facts ack, value: "\ufeffa"}]
    - expect: [{emit: ["\ufeffa"]}, {note: "[s4:\ufeffa]"}, {ack: 1}]

- id: values.not-normalized
  rule: strings
  level: must
  title: Does not normalize a combining accent
  steps:
    - send: [{steps: emit facts ack, value: "e\u0301"}]
    - expect: [{emit: ["e\u0301"]}, {note: "[s3:e\u0301]"}, {ack: 1}]

- id: values.strings-stay-strings
  rule: strings
  level: must
  title: Leaves strings that look like other types alone
  steps:
    - send: [{steps: emit facts ack, value: ["12", "null", "AAAA", "2024-05-01T12:00:00Z"]}]
    - expect:
        - {emit: [["12", "null", "AAAA", "2024-05-01T12:00:00Z"]]}
        - {note: "[[s2:12,s4:null,s4:AAAA,s20:2024-05-01T12:00:00Z]]"}
        - {ack: 1}

- id: values.null
  rule: any
  level: must
  title: Keeps a null as a tuple's last value
  steps:
    - send: [{steps: emit facts ack, value: null}]
    - expect: [{emit: [null]}, {note: "[null]"}, {ack: 1}]

- id: values.booleans
  rule: any
  level: must
  title: Keeps booleans apart from 0 and 1
  steps:
    - send: [{steps: emit facts ack, value: [false, 0, true, 1]}]
    - expect: [{emit: [[false, 0, true, 1]]}, {note: "[[false,0,true,1]]"}, {ack: 1}]

- id: values.zero
  rule: any
  level: must
  title: Keeps a zero, which protobuf would leave out of a plain field
  steps:
    - send: [{steps: emit facts ack, value: 0}]
    - expect: [{emit: [0]}, {note: "[0]"}, {ack: 1}]

- id: values.negative
  rule: integers
  level: must
  title: Keeps a negative integer
  steps:
    - send: [{steps: emit facts ack, value: -5}]
    - expect: [{emit: [-5]}, {note: "[-5]"}, {ack: 1}]

- id: values.past-32-bits
  rule: integers
  level: must
  title: Keeps integers just outside 32 bits
  steps:
    - send: [{steps: emit facts ack, value: [2147483648, -2147483649, 4294967296]}]
    - expect:
        - {emit: [[2147483648, -2147483649, 4294967296]]}
        - {note: "[[2147483648,-2147483649,4294967296]]"}
        - {ack: 1}

- id: values.past-53-bits
  rule: integers
  level: must
  title: Keeps an integer that no double holds
  steps:
    - send: [{steps: emit facts ack, value: 9007199254740993}]
    - expect: [{emit: [9007199254740993]}, {note: "[9007199254740993]"}, {ack: 1}]

- id: values.big-integer
  rule: any
  level: must
  title: Keeps integers beyond 64 bits
  steps:
    - send:
        - {steps: emit facts ack, value: [{$int: "9223372036854775808"}, {$int: "-1000000000000000000000000000001"}]}
    - expect:
        - {emit: [[{$int: "9223372036854775808"}, {$int: "-1000000000000000000000000000001"}]]}
        - {note: "[[9223372036854775808,-1000000000000000000000000000001]]"}
        - {ack: 1}

- id: values.double-digits
  rule: floats
  level: must
  title: Keeps all seventeen digits of a double
  steps:
    - send: [{steps: emit facts ack, value: 0.30000000000000004}]
    - expect: [{emit: [0.30000000000000004]}, {note: "[~300]"}, {ack: 1}]

- id: values.double-extremes
  rule: floats
  level: must
  title: Keeps the largest and the smallest double, which have exponents
  steps:
    - send: [{steps: emit ack, value: [{$double: 1.7976931348623157e+308}, {$double: 4.9e-324}]}]
    - expect: [{emit: [[{$double: 1.7976931348623157e+308}, {$double: 4.9e-324}]]}, {ack: 1}]

- id: values.non-finite
  rule: non-finite
  level: must
  title: Keeps NaN and the infinities, if its acceptance says that it reads them
  framings: [json]
  needs: [offer]
  steps:
    - send:
        - {steps: emit ack, value: {$double: NaN}}
        - {steps: emit ack, value: [NaN, {$double: -Infinity}, {$double: Infinity}]}
    - expect:
        - {emit: [{$double: NaN}]}
        - {emit: [[NaN, {$double: -Infinity}, {$double: Infinity}]]}
        - {ack: [1, 2]}

- id: values.empty-collections
  rule: any
  level: must
  title: Keeps an empty list, an empty map and null apart
  steps:
    - send: [{steps: emit facts ack, value: [[], {}, null]}]
    - expect: [{emit: [[[], {}, null]]}, {note: "[[[],{},null]]"}, {ack: 1}]

- id: values.list-as-value
  rule: lists
  level: must
  title: Does not spread a list over the tuple's fields
  steps:
    - send: [{steps: emit facts ack, value: [a]}]
    - expect: [{emit: [[a]]}, {note: "[[s1:a]]"}, {ack: 1}]

- id: values.nested
  rule: any
  level: must
  title: Keeps maps within lists within maps
  steps:
    - send: [{steps: emit facts ack, value: {a: [1, {b: [null, x]}], c: {d: 1.5}}}]
    - expect:
        - {emit: [{a: [1, {b: [null, x]}], c: {d: 1.5}}]}
        - {note: "[{a=[1,{b=[null,s1:x]}],c={d=~1500}}]"}
        - {ack: 1}

- id: values.null-member
  rule: maps
  level: must
  title: Keeps a key whose value is null
  steps:
    - send: [{steps: emit facts ack, value: {a: null}}]
    - expect: [{emit: [{a: null}]}, {note: "[{a=null}]"}, {ack: 1}]

- id: values.odd-keys
  rule: maps
  level: must
  title: Keeps keys that are empty, numeric, dotted or beyond ASCII
  steps:
    - send: [{steps: emit facts ack, value: {$map: [["", 1], ["7", 2], [a.b, 3], [é, 4]]}}]
    - expect: [{emit: [{$map: [["", 1], ["7", 2], [a.b, 3], [é, 4]]}]}, {note: "[{=1,7=2,a.b=3,é=4}]"}, {ack: 1}]

- id: values.reserved-keys
  rule: maps
  level: must
  title: Keeps keys that mean something to a language's objects
  steps:
    - send: [{steps: emit facts ack, value: {__proto__: {a: 1}, constructor: 2, toJSON: 3}}]
    - expect:
        - {emit: [{__proto__: {a: 1}, constructor: 2, toJSON: 3}]}
        - {note: "[{__proto__={a=1},constructor=2,toJSON=3}]"}
        - {ack: 1}

- id: values.message-as-value
  rule: maps
  level: must
  title: Does not take a value for a message
  steps:
    - send: [{steps: emit facts ack, value: {command: sync, stream: __heartbeat, task: -1}}]
    - expect:
        - {emit: [{command: sync, stream: __heartbeat, task: -1}]}
        - {note: "[{command=s4:sync,stream=s11:__heartbeat,task=-1}]"}
        - {ack: 1}

- id: values.deep
  rule: offer
  level: must
  title: Keeps a value nested almost as deep as the host allows
  steps:
    - send: [{steps: emit ack, value: {$nest: [1, 190]}}]
    - expect: [{emit: [{$nest: [1, 190]}]}, {ack: 1}]

- id: values.scalars
  rule: exact-values
  level: must
  title: Reads and writes a stream with a field of each plain type
  steps:
    - send:
        - {steps: echo facts ack, stream: Plain, values: [true, tide, -7, 5000000000, 1.5, 2.25]}
    - expect:
        - {emit: [echo facts ack, true, tide, -7, 5000000000, 1.5, 2.25], stream: Plain}
        - {note: "[true,s4:tide,-7,5000000000,~1500,~2250]"}
        - {ack: 1}

- id: values.integer-limits
  rule: integers
  level: must
  title: Keeps the least and the greatest int and long
  steps:
    - send:
        - {steps: echo facts ack, stream: Plain, values: [true, a, -2147483648, -9223372036854775808, 1, 1]}
        - {steps: echo facts ack, stream: Plain, values: [true, a, 2147483647, 9223372036854775807, 1, 1]}
    - expect:
        - {emit: [echo facts ack, true, a, -2147483648, -9223372036854775808, 1, 1], stream: Plain}
        - {note: "[true,s1:a,-2147483648,-9223372036854775808,1,1]"}
        - {emit: [echo facts ack, true, a, 2147483647, 9223372036854775807, 1, 1], stream: Plain}
        - {note: "[true,s1:a,2147483647,9223372036854775807,1,1]"}
        - {ack: [1, 2]}

- id: values.float
  rule: floats
  level: must
  title: Gives back a float that has no short form as a double
  steps:
    - send: [{steps: echo ack, stream: Plain, values: [true, a, 1, 1, {$float: 0.1}, 0.1]}]
    - expect: [{emit: [echo ack, true, a, 1, 1, {$float: 0.1}, 0.1], stream: Plain}, {ack: 1}]

- id: values.bytes
  rule: bytes
  level: must
  title: Reads and writes a bytes field that is not UTF-8
  needs: [offer]
  steps:
    - send: [{steps: echo facts ack, stream: Blob, values: [{$bytes: "00ff80"}]}]
    - expect:
        - {emit: [echo facts ack, {$bytes: "00ff80"}], stream: Blob}
        - {note: "[b:00ff80]"}
        - {ack: 1}

- id: values.base64-alphabet
  rule: bytes
  level: must
  title: Uses base64's standard alphabet
  framings: [json]
  needs: [offer]
  steps:
    - send: [{steps: echo facts ack, stream: Blob, values: [{$bytes: "fbefff"}]}]
    - expect:
        - {emit: [echo facts ack, {$bytes: "fbefff"}], stream: Blob}
        - {note: "[b:fbefff]"}
        - {ack: 1}

- id: values.base64-padding
  rule: bytes
  level: must
  title: Reads and writes base64's padding
  framings: [json]
  needs: [offer]
  steps:
    - send:
        - {steps: echo facts ack, stream: Blob, values: [{$bytes: "01"}]}
        - {steps: echo facts ack, stream: Blob, values: [{$bytes: "0102"}]}
    - expect:
        - {emit: [echo facts ack, {$bytes: "01"}], stream: Blob}
        - {note: "[b:01]"}
        - {emit: [echo facts ack, {$bytes: "0102"}], stream: Blob}
        - {note: "[b:0102]"}
        - {ack: [1, 2]}

- id: values.base64-one-line
  rule: bytes
  level: must
  title: Does not wrap long base64
  framings: [json]
  needs: [offer]
  steps:
    - send: [{steps: echo ack, stream: Blob, values: [{$repeat: [{$bytes: "a1b2"}, 100]}]}]
    - expect: [{emit: [echo ack, {$repeat: [{$bytes: "a1b2"}, 100]}], stream: Blob}, {ack: 1}]

- id: values.timestamp
  rule: timestamps
  level: must
  title: Reads and writes a timestamp
  needs: [offer]
  steps:
    - send: [{steps: echo facts ack, stream: Time, values: [{$time: "2024-05-01T12:00:00.250Z"}]}]
    - expect:
        - {emit: [echo facts ack, {$time: "2024-05-01T12:00:00.250Z"}], stream: Time}
        - {note: "[t:1714564800250]"}
        - {ack: 1}

- id: values.timestamp-whole
  rule: timestamps
  level: must
  title: Reads a timestamp with no decimals, at the epoch itself
  needs: [offer]
  steps:
    - send: [{steps: echo facts ack, stream: Time, values: [{$time: "1970-01-01T00:00:00Z"}]}]
    - expect:
        - {emit: [echo facts ack, {$time: "1970-01-01T00:00:00Z"}], stream: Time}
        - {note: "[t:0]"}
        - {ack: 1}

- id: values.timestamp-before-1970
  rule: timestamps
  level: must
  title: Keeps a timestamp whose seconds are negative and whose fraction is not
  needs: [offer]
  steps:
    - send: [{steps: echo facts ack, stream: Time, values: [{$time: "1969-12-31T23:59:58.750Z"}]}]
    - expect:
        - {emit: [echo facts ack, {$time: "1969-12-31T23:59:58.750Z"}], stream: Time}
        - {note: "[t:-1250]"}
        - {ack: 1}

- id: values.timestamp-far
  rule: timestamps
  level: must
  title: Keeps a timestamp past 32 bits of seconds and 64 of nanoseconds
  needs: [offer]
  steps:
    - send: [{steps: echo facts ack, stream: Time, values: [{$time: "2500-01-01T00:00:00Z"}]}]
    - expect:
        - {emit: [echo facts ack, {$time: "2500-01-01T00:00:00Z"}], stream: Time}
        - {note: "[t:16725225600000]"}
        - {ack: 1}

- id: values.timestamp-nanos
  rule: timestamps
  level: must
  title: Keeps all nine decimals of a timestamp that it passes on
  needs: [offer]
  steps:
    - send:
        - {steps: echo facts ack, stream: Time, values: [{$time: "2024-05-01T12:00:00.000000789Z"}]}
    - expect:
        - {emit: [echo facts ack, {$time: "2024-05-01T12:00:00.000000789Z"}], stream: Time}
        - {note: "[t:1714564800000]"}
        - {ack: 1}

- id: values.optional-absent
  rule: optionals
  level: must
  title: Leaves a null in an optional field unconverted
  steps:
    - send: [{steps: echo facts ack, stream: Maybe, values: [null, null]}]
    - expect: [{emit: [echo facts ack, null, null], stream: Maybe}, {note: "[null,null]"}, {ack: 1}]

- id: values.optional-present
  rule: optionals
  level: must
  title: Converts the value of an optional field
  needs: [offer]
  steps:
    - send: [{steps: echo facts ack, stream: Maybe, values: [a, {$bytes: "0a"}]}]
    - expect:
        - {emit: [echo facts ack, a, {$bytes: "0a"}], stream: Maybe}
        - {note: "[s1:a,b:0a]"}
        - {ack: 1}

- id: values.optional-empty
  rule: optionals
  level: must
  title: Keeps empty text and empty bytes apart from null
  needs: [offer]
  steps:
    - send: [{steps: echo facts ack, stream: Maybe, values: ["", {$bytes: ""}]}]
    - expect:
        - {emit: [echo facts ack, "", {$bytes: ""}], stream: Maybe}
        - {note: "[s0:,b:]"}
        - {ack: 1}

- id: values.typed-lists
  rule: lists
  level: must
  title: Reads and writes lists of longs, doubles and lists
  steps:
    - send: [{steps: echo facts ack, stream: Lists, values: [[1, -2], [0.5, 2], [[a, b], [], [c]]]}]
    - expect:
        - {emit: [echo facts ack, [1, -2], [0.5, 2], [[a, b], [], [c]]], stream: Lists}
        - {note: "[[1,-2],[~500,2],[[s1:a,s1:b],[],[s1:c]]]"}
        - {ack: 1}

- id: values.within-collections
  rule: maps
  level: must
  title: Converts bytes in a map and timestamps in a list
  needs: [offer]
  steps:
    - send:
        - {steps: echo facts ack, stream: Maps, values: [{a: 1}, {k: {$bytes: "ff"}}, [{$time: "1970-01-01T00:00:01Z"}]]}
    - expect:
        - {emit: [echo facts ack, {a: 1}, {k: {$bytes: "ff"}}, [{$time: "1970-01-01T00:00:01Z"}]], stream: Maps}
        - {note: "[{a=1},{k=b:ff},[t:1000]]"}
        - {ack: 1}

- id: values.flattened
  rule: offer
  level: must
  title: Reads and writes a flattened record as its columns
  steps:
    - send: [{steps: echo facts ack, stream: Flat, values: [5, five]}]
    - expect: [{emit: [echo facts ack, 5, five], stream: Flat}, {note: "[5,s4:five]"}, {ack: 1}]

- id: values.recursive-record
  rule: maps
  level: must
  title: Reads and writes a record that refers to itself
  steps:
    - send:
        - {steps: echo facts ack, stream: Nested, values: [[{label: a, at: {X: 1, Desc: d}, children: [{label: b, at: null, children: []}]}]]}
    - expect:
        - {emit: [echo facts ack, [{label: a, at: {X: 1, Desc: d}, children: [{label: b, at: null, children: []}]}]], stream: Nested}
        - {note: "[[{at={Desc=s1:d,X=1},children=[{at=null,children=[],label=s1:b}],label=s1:a}]]"}
        - {ack: 1}
