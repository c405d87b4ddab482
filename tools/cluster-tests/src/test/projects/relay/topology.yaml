name: relay
vars: {folder: "", workers: 1}

config:
  topology.workers: ${workers}
  topology.max.spout.pending: 200
  # Longer than any test waits.
  topology.message.timeout.secs: 3600

components:
  tickets:
    command: [python3, tickets.py, "${folder}/issued"]
    outputs: {default: [text]}

  slow:
    command: [python3, slow.py]
    inputs: [from: tickets]
    outputs: {default: [text]}

  served:
    write: {path: "${folder}/served", format: lines}
    inputs: [from: slow]
