/** The conformance suite: {@link Conformance} plays the cases to a client library's fixture. */
@NullMarked
package dev.conch.conformance;

import org.jspecify.annotations.NullMarked;
