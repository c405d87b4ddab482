// The workloads for Conch's Node library.
import { Bolt, ReliableSpout } from "conch-storm";

class Relay extends Bolt {
  process(tuple) {
    this.emit([tuple.values[0]]);
  }
}

class Split extends Bolt {
  process(tuple) {
    for (const word of tuple.values[0].split(" ")) {
      this.emit([word]);
    }
  }
}

class Messages extends ReliableSpout {
  sent = 0;

  nextTuple() {
    this.emit([`message ${this.sent % 1000}`], { id: String(this.sent) });
    this.sent += 1;
  }
}

const workloads = { relay: Relay, split: Split, spout: Messages, bytes: Relay, doubles: Relay };
new workloads[process.argv[2]]().run();
