const { keepOriginal, originalOf, parseDate } = require("../codec/dates.js");
const { Refusal } = require("../streams/refusal.js");
const { endOf, readInt64, toLong } = require("./fields.js");
const { Timestamp } = require("./tags.js");

/** @import { Reader, Writer } from "protobufjs" */

const ISO_8601 =
  /^((?:[+-]\d{4,6}|\d{4})-\d\d-(\d\d)T\d\d:\d\d)(?:(:\d\d)(?:\.(\d{0,9}))?)?(?:Z|([+-])(0\d|1[0-8])(?::([0-5]\d)(?::([0-5]\d))?)?)$/;

/** The cell of a timestamp. */
class Instant {
  /**
   * @param {number | bigint} seconds
   * @param {number} nanos
   */
  constructor(seconds, nanos) {
    this.seconds = seconds;
    this.nanos = nanos;
  }
}

/**
 * @param {Date | string} value
 * @returns {Instant}
 */
function toInstant(value) {
  if (typeof value === "string") return parseInstant(value);
  const seconds = Math.floor(value.getTime() / 1000);
  const original = originalOf(value);
  // A Date that was restored with the state has text as its original.
  if (typeof original === "string") return parseInstant(original);
  return original ?? new Instant(seconds, value.getUTCMilliseconds() * 1e6);
}

/** @param {string} text */
function parseInstant(text) {
  const [, start, day, second = ":00", fraction = "", sign, hours = 0, minutes = 0, seconds = 0] =
    ISO_8601.exec(text.toUpperCase()) ?? [];
  const local = parseDate(`${start}${second}Z`);
  // Date takes February 30 for a day in March.
  if (!start || local.getUTCDate() !== Number(day)) {
    throw new Refusal("expected an ISO-8601 timestamp such as 2024-05-01T12:00:00Z");
  }
  const offset = Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
  const utc = local.getTime() / 1000 + (sign === "-" ? offset : -offset);
  return new Instant(utc, Number(fraction.padEnd(9, "0")));
}

/** @param {Reader} reader just after a Timestamp's tag */
function readTimestamp(reader) {
  const instant = new Instant(0, 0);
  for (const end = endOf(reader); reader.pos < end; ) {
    const tag = reader.uint32();
    if (tag === Timestamp.seconds) instant.seconds = readInt64(reader);
    else if (tag === Timestamp.nanos) instant.nanos = reader.int32();
    else reader.skipType(tag & 7);
  }
  const date = new Date(Number(instant.seconds) * 1000 + Math.floor(instant.nanos / 1e6));
  if (instant.nanos % 1e6 !== 0 || Number.isNaN(date.getTime())) keepOriginal(date, instant);
  return date;
}

/**
 * @param {Writer} writer just after a Timestamp's tag
 * @param {Instant} instant
 */
function writeTimestamp(writer, { seconds, nanos }) {
  writer.fork();
  if (seconds) writer.uint32(Timestamp.seconds).int64(toLong(seconds));
  if (nanos) writer.uint32(Timestamp.nanos).int32(nanos);
  writer.ldelim();
}

module.exports = { Instant, readTimestamp, toInstant, writeTimestamp };
