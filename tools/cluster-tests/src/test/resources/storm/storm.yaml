storm.zookeeper.servers: [127.0.0.1]
storm.local.hostname: 127.0.0.1
nimbus.seeds: [127.0.0.1]
nimbus.slots.perTopology: 2

# Short polls.
nimbus.monitor.freq.secs: 1
supervisor.monitor.frequency.secs: 1
supervisor.worker.shutdown.sleep.secs: 1
executor.metrics.frequency.secs: 1

# Long patience, for a busy machine.
storm.zookeeper.session.timeout: 60000
nimbus.task.timeout.secs: 120
supervisor.worker.timeout.secs: 120

# Light JVMs.
storm.daemon.metrics.reporter.plugins: []
worker.childopts: -Xmx%HEAP-MEM%m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
topology.worker.logwriter.childopts: -Xmx64m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
topology.bolt.wait.progressive.level3.sleep.millis: 5
topology.spout.wait.progressive.level3.sleep.millis: 5
