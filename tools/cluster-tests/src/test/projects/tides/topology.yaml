name: tides
schema: schema.yaml
vars: {output: "", memory: 64, heap: 640}

config:
  topology.workers: 2
  # So that the resource-aware scheduler needs two workers too.
  topology.worker.max.heap.size.mb: ${heap}

components:
  readings:
    read: {path: readings.jsonl, format: jsonl}
    outputs: [Reading]

  double:
    command: [./double.py]
    parallelism: 2
    config: {topology.component.resources.offheap.memory.mb: "${memory}"}
    inputs: [{from: readings, grouping: all}]
    outputs: [Reading]

  doubled:
    write: {path: "${output}", format: jsonl}
    inputs: [from: double]
