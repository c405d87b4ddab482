name: monitored
vars:
  brokers: 127.0.0.1:9092

config:
  topology.workers: 2
  conch.metrics: 9400

components:
  pages:
    kafka: {brokers: "${brokers}", topic: monitored, group: monitored-readers}
    outputs: {default: [text]}

  quick:
    command: [python3, pause.py, "0"]
    inputs:
      - from: pages
    outputs: {default: [text]}

  slow:
    command: [python3, pause.py, "0.02"]
    parallelism: 2
    inputs:
      - from: quick
    outputs: {default: [text]}
