const { codecFor } = require("../protocol/codecs/forms.js");
const { ATTACH } = require("../component.js");
const { startError } = require("../errors.js");
const { Catalog, impliedOffer } = require("../protocol/streams/catalog.js");
const { mustAwait, refuseGenerators } = require("./handlers.js");
const { Loop } = require("./loop.js");
const { Session } = require("./session.js");

/** @import { Component } from "../component.js" */
/** @import { Framing, Handshake, Link, Runner } from "../protocol/types.js" */
/** @typedef {Component & {[ATTACH](session: Session): Runner}} Runnable */

/**
 * Answers the handshake. The loop calls `initialize` when it first receives or, for a stateful
 * component, once the state is restored.
 * @param {Runnable} component
 * @param {"bolt" | "spout"} role
 * @param {{handshake: Handshake, framing: Framing, link: Link, onReady?: () => void}} host
 */
function start(component, role, { handshake, framing, link, onReady }) {
  const { conf, context, conch } = handshake;
  if (conch?.role && conch.role !== role) {
    throw new Error(`the topology runs this component as a ${conch.role}, but it is a ${role}`);
  }
  refuseGenerators(component, role);
  const offer = { ...impliedOffer(context), ...conch, isImplied: !conch };
  const catalog = new Catalog(offer, framing.keepsTypes, !("stream->outputfields" in context));
  const codec = codecFor(framing, role, offer, catalog);
  const session = new Session({
    codec,
    catalog,
    link,
    offer,
    conf,
    context,
    isConch: Boolean(conch),
    role,
  });
  const { transactions } = codec;
  if (transactions && Object.hasOwn(component, "state")) {
    throw new Error(
      `this ${role} has 'state: true', but its own field 'state' hides this.state: remove the field`,
    );
  }
  const runner = component[ATTACH](session);
  const { concurrency = 1 } = runner;
  const acceptance = {
    version: 1,
    batch: offer.batch,
    ...(!framing.keepsTypes && { nonFinite: true }),
    ...(transactions && { state: true }),
    ...(concurrency > 1 && { concurrency }),
  };
  codec.send({ pid: process.pid, ...(conch && { conch: acceptance }) });
  session.flush();
  if (concurrency > 1 && offer.state?.key.length === 0) {
    session.log("concurrency has no effect: a bolt with state needs a fields grouping", "warn");
  }
  let isReady = false;
  const ready = () => {
    if (role === "bolt" && Reflect.get(component, "concurrency") !== concurrency) {
      throw startError("initialize() is too late to set concurrency: make it a class field");
    }
    isReady = true;
    onReady?.();
  };
  const initialize = () => {
    const result = component.initialize(conf, context);
    return mustAwait(result) ? Promise.resolve(result).then(mustAwait).then(ready) : ready();
  };
  // A field of that name, such as a closing price, is no handler.
  const close = () => isReady && typeof component.close === "function" && component.close();
  return { session, runner, loop: new Loop(session, runner, link, { initialize, close }) };
}

module.exports = { start };
