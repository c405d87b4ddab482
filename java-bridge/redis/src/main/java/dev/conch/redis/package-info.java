/**
 * Keeps the state of stateful bolts in Redis. docs/reference/stored-state.md describes what is
 * stored.
 */
@NullMarked
package dev.conch.redis;

import org.jspecify.annotations.NullMarked;
