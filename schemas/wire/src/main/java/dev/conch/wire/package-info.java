/**
 * The messages between host and child (docs/reference/protocol.md), and the codecs that frame them.
 */
@NullMarked
package dev.conch.wire;

import org.jspecify.annotations.NullMarked;
