/** Keeps the state of stateful bolts in Redis. This module's README.md describes what is stored. */
@NullMarked
package dev.conch.redis;

import org.jspecify.annotations.NullMarked;
