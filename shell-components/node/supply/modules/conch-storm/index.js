// What `require("conch-storm")` finds through NODE_PATH; see ../../register.mjs.
module.exports = require("../../../src/index.js");
