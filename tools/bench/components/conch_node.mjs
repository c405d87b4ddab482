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

class Filter extends Bolt {
  process(tuple) {
    if (tuple.values[0].endsWith("7")) {
      this.emit([tuple.values[0]]);
    }
  }
}

class Alternate extends Bolt {
  seen = 0;

  process(tuple) {
    this.emit([tuple.values[0]], { stream: this.seen++ % 2 ? "other" : "default" });
  }
}

class RelayAll extends Bolt {
  process(tuple) {
    this.emit(tuple.values);
  }
}

class Messages extends ReliableSpout {
  sent = 0;

  nextTuple() {
    this.emit([`message ${this.sent % 1000}`], { id: String(this.sent) });
    this.sent += 1;
  }
}

class Count extends Bolt {
  constructor(idleKeys = 0, idleValue = 1) {
    super();
    this.idleKeys = idleKeys;
    this.idleValue = idleValue;
  }

  initialize() {
    this.counts = process.env.BENCH_STATE ? this.state : new Map();
    if (this.counts.size === 0) {
      for (let n = 0; n < this.idleKeys; n++) {
        this.counts.set(`idle${n}`, this.idleValue);
      }
    }
    if (this.counts.size < this.idleKeys) {
      throw new Error("keys were lost");
    }
  }

  process(tuple) {
    const word = tuple.values[0];
    const count = (this.counts.get(word) ?? 0) + 1;
    this.counts.set(word, count);
    this.emit([count]);
  }
}

const workloads = {
  relay: () => new Relay(),
  split: () => new Split(),
  filter: () => new Filter(),
  alternate: () => new Alternate(),
  posts: () => new RelayAll(),
  nested: () => new RelayAll(),
  spout: () => new Messages(),
  bytes: () => new Relay(),
  doubles: () => new Relay(),
  count: () => new Count(),
  "count-1m": () => new Count(1_000_000),
  respawn: () => new Count(1_000_000, "x".repeat(90)),
  reload: () => new Count(1_000_000, "x".repeat(90)),
};
workloads[process.argv[2]]().run();
