const { BoltDriver, SpoutDriver } = require("./drivers.js");
const { load } = require("./scripts.js");

module.exports = { BoltDriver, load, SpoutDriver };
