const { subscribe } = require("node:diagnostics_channel");

/** @import { Value } from "../../../types/index.js" */
/** @import { Session } from "../session.js" */
/** @import { Timers } from "./timers.js" */

const QUIET_MILLIS = 1000;
/** More than this in a quiet period means that a worker or the thread pool has work. */
const BUSY_CPU_MICROS = 100_000;
/** The host's own timeout comes first, so that it is the one to report. */
const AFTER_HOST_MILLIS = 2000;
const LAST_WRITES_MILLIS = 250;
const LONGEST_TIMER_MILLIS = 2 ** 31 - 1;

/**
 * Ends the process once its input has ended and its work is done. Node would do so by itself, but
 * never while a connection is open or a timer repeats.
 */
class Exit {
  /** @type {WeakSet<object>} These keep the process alive only while a request is under way. */
  #fetchSockets = new WeakSet();
  /** @type {WeakSet<object>} */
  #fromSetUp = new WeakSet();
  /** @type {NodeJS.Timeout | undefined} */
  #timeout;
  #deadline = 0;
  #written = 0;
  #cpu = process.cpuUsage();
  #hasWarned = false;
  #hasEmittedBeforeExit = false;

  constructor() {
    subscribe("undici:client:connected", (/** @type {Value} */ { socket }) => {
      this.#fetchSockets.add(socket);
    });
  }

  /** A program that `initialize` has left running serves the component, and is not awaited. */
  noteSetUp() {
    for (const handle of handles()) this.#fromSetUp.add(handle);
  }

  /**
   * Starts the clock, for a host that does not kill its child.
   * @param {number} seconds
   * @param {(reason: string) => void} giveUp
   */
  begin(seconds, giveUp) {
    this.#deadline = performance.now() + 1000 * seconds;
    this.#timeout = setTimeout(
      () => giveUp(`still at work ${seconds} s after its input ended (conch.stop.timeout.secs)`),
      Math.min(1000 * seconds + AFTER_HOST_MILLIS, LONGEST_TIMER_MILLIS),
    );
  }

  /** For a spout that still waits for its source, which would count as work under way. */
  soon() {
    this.#timeout?.unref();
    setTimeout(() => process.exit(), LAST_WRITES_MILLIS).unref();
  }

  /** @param {Session} session whose component has been closed */
  whenQuiet(session) {
    this.#timeout?.unref();
    const check = setInterval(() => this.#check(timers, session), QUIET_MILLIS).unref();
    const timers = new (require("./timers.js").Timers)(check);
    this.#hasWorked();
  }

  /**
   * @param {Timers} timers
   * @param {Session} session
   */
  #check(timers, session) {
    const hasWorked = this.#hasWorked();
    const pending = timers.pending();
    // Finding the timers is no work of the component's.
    this.#cpu = process.cpuUsage();
    const isAwaited = (/** @type {Value} */ timer) =>
      !timers.repeats(timer) && timers.dueAt(timer) < this.#deadline;
    if (pending.some(isAwaited) || this.#awaitsInputOrOutput()) return;
    if (!this.#hasWarned && pending.some((timer) => timer._repeat === null)) {
      this.#hasWarned = true;
      session.log(
        "a timeout that keeps being set again, or is due after conch.stop.timeout.secs, " +
          "is not awaited: await it or clear it in close()",
        "warn",
      );
    }
    for (const timer of pending) clearTimeout(timer);
    if (hasWorked) return;
    if (this.#hasEmittedBeforeExit || process.listenerCount("beforeExit") === 0) process.exit();
    // With nothing else left, Node emits it.
    if (handles().every((handle) => handle.fd <= 2)) return;
    this.#hasEmittedBeforeExit = true;
    process.emit("beforeExit", 0);
  }

  /** Whether anything was sent or computed since the last call. */
  #hasWorked() {
    const before = this.#written;
    const sockets = handles().filter((handle) => !(handle.fd <= 2));
    this.#written = sockets.reduce((sum, { bytesWritten }) => sum + (bytesWritten ?? 0), 0);
    const { user, system } = process.cpuUsage(this.#cpu);
    this.#cpu = process.cpuUsage();
    return this.#written !== before || user + system > BUSY_CPU_MICROS;
  }

  #awaitsInputOrOutput() {
    if (/** @type {Value} */ (process)._getActiveRequests().length > 0) return true;
    return handles().some((handle) => {
      if (!handle.spawnargs) return Boolean(handle._httpMessage) || this.#fetchSockets.has(handle);
      const takesOrders = handle.connected || (handle.stdin?.writable && handle.stdin.bytesWritten);
      return !takesOrders && !this.#fromSetUp.has(handle);
    });
  }
}

/**
 * The public `getActiveResourcesInfo` gives only the names of types, which cannot tell an idle
 * connection from a request under way. The public async hooks cost too much: see timers.js.
 * @returns {Value[]} the sockets, servers and subprocesses that keep this process alive
 */
function handles() {
  return /** @type {Value} */ (process)._getActiveHandles();
}

module.exports = { Exit };
