// The workloads for Storm's own storm.js.
const { BasicBolt, Spout } = require("storm");

const ignoreTaskIds = () => {};

class Relay extends BasicBolt {
  process(tuple, done) {
    this.emit({ tuple: [tuple.values[0]], anchorTupleId: tuple.id }, ignoreTaskIds);
    done();
  }
}

class Split extends BasicBolt {
  process(tuple, done) {
    for (const word of tuple.values[0].split(" ")) {
      this.emit({ tuple: [word], anchorTupleId: tuple.id }, ignoreTaskIds);
    }
    done();
  }
}

class Filter extends BasicBolt {
  process(tuple, done) {
    if (tuple.values[0].endsWith("7")) {
      this.emit({ tuple: [tuple.values[0]], anchorTupleId: tuple.id }, ignoreTaskIds);
    }
    done();
  }
}

class Alternate extends BasicBolt {
  seen = 0;

  process(tuple, done) {
    const stream = this.seen++ % 2 ? "other" : "default";
    this.emit({ tuple: [tuple.values[0]], stream, anchorTupleId: tuple.id }, ignoreTaskIds);
    done();
  }
}

class RelayAll extends BasicBolt {
  process(tuple, done) {
    this.emit({ tuple: tuple.values, anchorTupleId: tuple.id }, ignoreTaskIds);
    done();
  }
}

class Messages extends Spout {
  sent = 0;

  nextTuple(done) {
    this.emit({ tuple: [`message ${this.sent % 1000}`], id: String(this.sent) }, ignoreTaskIds);
    this.sent += 1;
    done();
  }

  // storm.js's own versions of these never answer the host.
  activate(done) {
    done();
  }

  deactivate(done) {
    done();
  }

  ack(_id, done) {
    done();
  }

  fail(_id, done) {
    done();
  }
}

const workloads = {
  relay: Relay,
  split: Split,
  filter: Filter,
  alternate: Alternate,
  posts: RelayAll,
  nested: RelayAll,
  spout: Messages,
};
new workloads[process.argv[2]]().run();
