const { codecFor } = require("../codec/forms.js");
const { ATTACH } = require("../component.js");
const { Catalog, impliedOffer } = require("../streams/catalog.js");
const { Loop } = require("./loop.js");
const { Session } = require("./session.js");

/** @import { Component } from "../component.js" */
/** @import { Framing, Handshake, Link, Runner } from "../protocol.js" */
/** @typedef {Component & {[ATTACH](session: Session): Runner}} Runnable */

/**
 * Answers the handshake. The loop calls `initialize` when it first receives; a stateful bolt's
 * runner calls it once the state is restored.
 * @param {Runnable} component
 * @param {"bolt" | "spout"} role
 * @param {{handshake: Handshake, framing: Framing, link: Link}} host
 */
function start(component, role, { handshake, framing, link }) {
  const { conf, context, conch } = handshake;
  if (conch?.role && conch.role !== role) {
    throw new Error(`the topology runs this component as a ${conch.role}, but it is a ${role}`);
  }
  const offer = { ...impliedOffer(context), ...conch, isImplied: !conch };
  const catalog = new Catalog(offer, framing.keepsTypes, !("stream->outputfields" in context));
  const codec = codecFor(framing, role, offer, catalog);
  const session = new Session({ codec, catalog, link, offer, conf, isConch: Boolean(conch), role });
  const { transactions } = codec;
  if (transactions && Object.hasOwn(component, "state")) {
    throw new Error(
      "this bolt has 'state: true', but its own field 'state' hides this.state: remove the field",
    );
  }
  const acceptance = { version: 1, batch: offer.batch, ...(transactions && { state: true }) };
  codec.send({ pid: process.pid, ...(conch && { conch: acceptance }) });
  session.flush();
  const runner = component[ATTACH](session);
  const initialize = () => component.initialize(conf, context);
  if (transactions) transactions.initialize = initialize;
  const loop = new Loop(session, runner, link, transactions ? () => {} : initialize);
  return { session, loop };
}

module.exports = { start };
