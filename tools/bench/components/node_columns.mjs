// The bolts' workloads for the column API of Conch's Node library.
import { ColumnBolt } from "conch-storm";

class Relay extends ColumnBolt {
  processColumns(batch) {
    this.emitColumns(batch.columns);
  }
}

class Split extends ColumnBolt {
  processColumns(batch) {
    const words = [];
    const rows = [];
    batch.columns[0].forEach((text, row) => {
      for (const word of text.split(" ")) {
        words.push(word);
        rows.push(row);
      }
    });
    this.emitColumns([words], { rows });
  }
}

class Selection extends ColumnBolt {
  emitWhere(batch, stream, keeps) {
    const texts = batch.columns[0];
    const rows = [];
    texts.forEach((text, row) => {
      if (keeps(text, row)) rows.push(row);
    });
    this.emitColumns([rows.map((row) => texts[row])], { stream, rows });
  }
}

class Filter extends Selection {
  processColumns(batch) {
    this.emitWhere(batch, "default", (text) => text.endsWith("7"));
  }
}

class Alternate extends Selection {
  seen = 0;

  processColumns(batch) {
    this.emitWhere(batch, "default", (_, row) => (this.seen + row) % 2 === 0);
    this.emitWhere(batch, "other", (_, row) => (this.seen + row) % 2 === 1);
    this.seen += batch.length;
  }
}

const workloads = {
  relay: Relay,
  split: Split,
  filter: Filter,
  alternate: Alternate,
  posts: Relay,
  nested: Relay,
  bytes: Relay,
  doubles: Relay,
};
new workloads[process.argv[2]]().run();
