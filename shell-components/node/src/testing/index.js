const { BoltDriver, SpoutDriver } = require("./drivers.js");
const { load } = require("./scripts.js");
const { runTopology, TopologyError } = require("./topology.js");

module.exports = { BoltDriver, load, runTopology, SpoutDriver, TopologyError };
