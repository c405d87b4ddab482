const { BatchedCodec } = require("./batched-codec.js");
const { ClassicCodec } = require("./classic-codec.js");
const { FrameReader } = require("./frames.js");

/** @import { Codec, Offer } from "../protocol.js" */
/** @import { Catalog } from "../streams/catalog.js" */

/** All that the rest of the library knows about the JSON framing. */
const jsonFraming = {
  reader: () => new FrameReader(),
  /** @type {(role: "bolt" | "spout", offer: Offer, catalog: Catalog) => Codec} */
  codec: (role, offer, catalog) =>
    new (offer.batch ? BatchedCodec : ClassicCodec)(role, offer, catalog),
};

module.exports = { jsonFraming };
