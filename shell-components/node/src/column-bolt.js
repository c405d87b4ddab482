const { Bolt } = require("./bolt.js");
const { ATTACH, RUNNER, running, SESSION } = require("./component.js");
const { startError } = require("./errors.js");
const { ColumnRunner } = require("./runtime/column-runner.js");

/** @import { ColumnEmitOptions, Columns, ColumnValues } from "../types/index.js" */
/** @import { Session } from "./runtime/session.js" */

class ColumnBolt extends Bolt {
  /**
   * @param {Columns} _batch
   * @returns {unknown}
   */
  processColumns(_batch) {
    throw new Error(`${this.constructor.name} has no processColumns(batch) method`);
  }

  /**
   * @param {ColumnValues} columns
   * @param {ColumnEmitOptions} [options]
   */
  emitColumns(columns, options) {
    /** @type {ColumnRunner} */ (running(this[RUNNER])).emitColumns(columns, options);
  }

  /** @param {Session} session */
  [ATTACH](session) {
    if (!this.autoAck || !this.autoFail) {
      throw startError("a ColumnBolt cannot turn off autoAck or autoFail: it gets no tuples");
    }
    if (this.concurrency !== 1) {
      throw startError("a ColumnBolt cannot set concurrency: it takes one batch at a time");
    }
    this[SESSION] = session;
    this[RUNNER] = new ColumnRunner(this, session);
    return this[RUNNER];
  }
}

module.exports = { ColumnBolt };
