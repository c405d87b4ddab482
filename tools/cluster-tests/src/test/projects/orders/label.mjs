import { lstatSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Bolt } from "conch-storm";
import { label } from "wording";

const stopAt = Number(process.env.STOP_AT);

function stopOnce() {
  const mark = join(process.env.STOPS, "label");
  if (!lstatSync(mark, { throwIfNoEntry: false })) {
    symlinkSync(String(process.pid), mark);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  }
}

class Label extends Bolt {
  process(tuple) {
    const id = tuple.get("id");
    if (id === stopAt) {
      stopOnce();
    }
    this.emit({ id, label: label(tuple.get("gross"), tuple.get("country")) });
  }
}

new Label().run();
