const { BatchingBolt } = require("./batching-bolt.js");
const { Bolt } = require("./bolt.js");
const { ColumnBolt } = require("./column-bolt.js");
const { ReliableSpout } = require("./reliable-spout.js");
const { Retry } = require("./retry.js");
const { Spout } = require("./spout.js");
const { holdEarlyOutput } = require("./runtime/stdio/capture.js");
const { isChild } = require("./runtime/stdio/child.js");
const { Tuple } = require("./tuple.js");

if (isChild()) holdEarlyOutput();

module.exports = { BatchingBolt, Bolt, ColumnBolt, ReliableSpout, Retry, Spout, Tuple };
