// The word count's counter, on Storm's own storm.js.
const { BasicBolt } = require("storm");

const ignoreTaskIds = () => {};

class Count extends BasicBolt {
  counts = new Map();
  unsent = new Set();

  // The stock host cannot tell when a tick is over, so one input stays open until its counts are out.
  ackHeld = null;

  process(tuple, done) {
    if (tuple.isTickTuple()) {
      this.sendCounts();
      done();
      return;
    }
    const [word] = tuple.values;
    this.counts.set(word, (this.counts.get(word) ?? 0) + 1);
    this.unsent.add(word);
    if (this.ackHeld) {
      done();
    } else {
      this.ackHeld = done;
    }
  }

  sendCounts() {
    for (const word of this.unsent) {
      this.emit({ tuple: [word, this.counts.get(word)], stream: "Count" }, ignoreTaskIds);
    }
    this.unsent.clear();
    this.ackHeld?.();
    this.ackHeld = null;
  }
}

new Count().run();
