import { Bolt } from "conch-storm";

class Tally extends Bolt {
  tallies = new Map();
  changed = new Set();

  process(tuple) {
    const point = tuple.get("Item.X");
    const key = `${point.Re},${point.Im}`;
    const tally = this.tallies.get(key) ?? { point, primes: 0, others: 0 };
    tally[tuple.get("Item.Desc") === "prime" ? "primes" : "others"] += 1;
    this.tallies.set(key, tally);
    this.changed.add(tally);
  }

  processTick() {
    for (const tally of this.changed) {
      this.emit(tally);
    }
    this.changed.clear();
  }
}

new Tally().run();
