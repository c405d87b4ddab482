// Components for FaultsTest. The argument names the one to run.
const { Bolt, ReliableSpout } = require("conch-storm");

class Numbers extends ReliableSpout {
  nextTuple() {
    for (let n = 0; n < 100; n++) this.emit([String(n)], { id: n });
    this.finish();
  }
}

class Poisoned extends Bolt {
  process(tuple) {
    if (tuple.get("n") === "0") process.kill(process.pid, "SIGINT"); // Ignored under Conch.
    if (tuple.get("n") === "21") process.kill(process.pid, "SIGKILL");
    if (tuple.get("n") === "42") throw new Error("unlucky");
    this.emit(tuple.values);
  }
}

new ({ Numbers, Poisoned })[process.argv[2]]().run();
