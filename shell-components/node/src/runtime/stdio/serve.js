const { writeFileSync } = require("node:fs");
const { devNull } = require("node:os");
const { join } = require("node:path");
const { jsonFraming } = require("../../protocol/json/framing.js");
const { start } = require("../start.js");
const { claimStdout, printToLog } = require("./capture.js");
const { Exit } = require("./exit.js");
const { Pipes } = require("./pipes.js");

/** @import { Framing, Handshake } from "../../protocol/types.js" */
/** @import { Runnable } from "../start.js" */

const STOP_TIMEOUT_SECS = 30;

/**
 * @param {string} name
 * @returns {Framing | string} the framing, or why it cannot be had
 */
function loadFraming(name) {
  if (name === "json") return jsonFraming;
  if (name !== "protobuf") return `CONCH_FRAMING is '${name}'; it must be json or protobuf`;
  const { protobufjs, HOW_TO_INSTALL } = require("../../protocol/protobuf/runtime.js");
  return protobufjs
    ? require("../../protocol/protobuf/framing.js").protobufFraming
    : HOW_TO_INSTALL;
}

/**
 * Runs a component as the child of a host.
 * @param {Runnable} component
 * @param {"bolt" | "spout"} role
 */
function serve(component, role) {
  const framingName = process.env.CONCH_FRAMING || "json";
  claimStdout();
  // A terminal signals the whole process group, and Conch still has tuples to finish.
  if (process.env.CONCH_FRAMING) process.on("SIGINT", () => {});
  // What this process starts is no child of the host's.
  delete process.env.CONCH_FRAMING;
  const link = new Pipes();
  const exit = new Exit();
  const framing = loadFraming(framingName);
  if (typeof framing === "string") return link.close({ error: framing });
  // The host skips stray text between JSON messages, but cannot between binary ones.
  const isBinary = framing !== jsonFraming;
  if (isBinary) link.redirectStdout("/dev/fd/2");
  const reader = framing.reader();
  /** @type {ReturnType<typeof start> | undefined} */
  let running;

  /** @param {Handshake} handshake */
  const greet = (handshake) => {
    writeFileSync(join(handshake.pidDir, String(process.pid)), "");
    const started = start(component, role, {
      handshake,
      framing,
      link,
      onReady: () => exit.noteSetUp(),
    });
    const { session } = started;
    printToLog(process.stdout, (line) => session.log(line, "info"));
    // Storm's own host reads standard error only after a crash, so that pipe would fill up.
    if (!session.isConch) printToLog(process.stderr, (line) => session.log(line, "warn"));
    if (!session.isConch && isBinary) link.redirectStdout(devNull);
    process.once("exit", () => session.flushFromNowOn());
    return started;
  };

  const input = link.listen((chunk) => {
    try {
      const messages = reader.push(chunk);
      if (!running && messages.length === 0) return;
      running ??= greet(/** @type {Handshake} */ (messages.shift()));
      running.loop.receive(messages, chunk.length);
    } catch (error) {
      link.close({ error });
    }
  });
  input.on("error", () => link.close());
  input.on("end", () => {
    if (!running) return link.close();
    const { session, runner, loop } = running;
    const seconds = Number(session.conf["conch.stop.timeout.secs"] ?? STOP_TIMEOUT_SECS);
    exit.begin(seconds, (error) => link.close({ error }));
    loop.end((hasFailed) => {
      if (hasFailed) process.exitCode = 1;
      if (runner.isWaiting) exit.soon();
      else exit.whenQuiet(session);
    });
  });
}

module.exports = { serve };
