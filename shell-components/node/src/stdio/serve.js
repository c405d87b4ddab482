const { writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { jsonFraming } = require("../json/framing.js");
const { start } = require("../runtime/start.js");
const { claimStdout, printToLog } = require("./capture.js");
const { Pipes } = require("./pipes.js");

/** @import { Handshake } from "../protocol.js" */
/** @import { Loop } from "../runtime/loop.js" */
/** @import { Runnable } from "../runtime/start.js" */

/** How long handlers may still take once standard input has ended. */
const GRACE_MILLIS = 1000;
const FRAMINGS = new Map([["json", jsonFraming]]);

/**
 * Runs a component as the child of a host.
 * @param {Runnable} component
 * @param {"bolt" | "spout"} role
 */
function serve(component, role) {
  const framingName = process.env.CONCH_FRAMING || "json";
  const framing = FRAMINGS.get(framingName);
  if (!framing) throw new Error(`CONCH_FRAMING is '${framingName}'; this library speaks json`);
  claimStdout();
  // A terminal signals the whole process group, and Conch still has tuples to finish.
  if (process.env.CONCH_FRAMING) process.on("SIGINT", () => {});
  const link = new Pipes();
  const reader = framing.reader();
  /** @type {Loop | undefined} */
  let loop;

  /** @param {Handshake} handshake */
  const greet = (handshake) => {
    writeFileSync(join(handshake.pidDir, String(process.pid)), "");
    const started = start(component, role, { handshake, framing, link });
    const { session } = started;
    printToLog(process.stdout, (line) => session.log(line, "info"));
    // Storm's own host reads standard error only after a crash, so that pipe would fill up.
    if (!session.isConch) printToLog(process.stderr, (line) => session.log(line, "warn"));
    process.once("exit", () => session.flush());
    return started.loop;
  };

  process.stdin.on("data", (/** @type {Buffer} */ chunk) => {
    try {
      const messages = reader.push(chunk);
      if (messages.length === 0) return;
      loop ??= greet(/** @type {Handshake} */ (messages.shift()));
      loop.receive(messages);
    } catch (error) {
      link.close({ error });
    }
  });
  process.stdin.on("error", () => link.close());
  process.stdin.on("end", () => {
    setTimeout(() => link.close(), GRACE_MILLIS);
    if (loop) loop.end();
    else link.close();
  });
}

module.exports = { serve };
