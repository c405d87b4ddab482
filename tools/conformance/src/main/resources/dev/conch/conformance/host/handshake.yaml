- id: handshake.settings
  rule: handshake
  level: must
  title: The handshake has the topology's settings, and a folder for the pid file
  conf: {my.setting: [1, two]}
  steps:
    - start
    - receives: {conf: {topology.name: conformance, my.setting: [1, two]}}
    - spelled: '.*"pidDir": ?"[^"]+".*'

- id: handshake.context
  rule: handshake
  level: must
  title: The handshake says which task this is, and what surrounds it
  steps:
    - start
    - receives:
        context:
          taskid: 2
          componentid: subject
          task->component: {"1": source, "2": subject, "3": sink, "4": sink}
          stream->outputfields: {Pair: [left, right]}

- id: handshake.waits-for-the-pid
  rule: handshake
  level: must
  title: Nothing follows the handshake until the child has answered
  steps:
    - input: early
    - start
    - receives: {conf: {}}
    - quiet: 300
    - sends: {pid: $pid}
    - receives: {tuple: [early]}

- id: handshake.dotted-field
  rule: handshake
  level: should
  title: A dot in an input's field is an underscore in the context, or pystorm crashes
  steps:
    - start
    - receives: {context: {source->stream->fields: {source: {default: [Item_X]}}}}

- id: handshake.escapes
  rule: framing
  level: should
  title: The handshake is ASCII
  conf: {my.setting: "größe"}
  steps:
    - start
    - receives: {conf: {my.setting: "größe"}}
    - spelled: '\p{ASCII}*'

- id: handshake.log-before-the-pid
  rule: messages-that-both-forms-share
  level: should
  title: A child may log before it answers the handshake
  steps:
    - start
    - receives: {conf: {}}
    - sends: {command: log, msg: starting}
    - sends: {pid: $pid}
    - serves
    - logs: starting
