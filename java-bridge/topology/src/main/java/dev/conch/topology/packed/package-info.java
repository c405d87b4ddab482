/**
 * What runs from a jar made by {@code conch package}: {@link dev.conch.topology.packed.Submit} on
 * the submitter's machine, and in a worker the stand-ins that build components from its own copy.
 */
@NullMarked
package dev.conch.topology.packed;

import org.jspecify.annotations.NullMarked;
