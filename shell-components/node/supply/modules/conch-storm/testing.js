module.exports = require("../../../src/testing/index.js");
