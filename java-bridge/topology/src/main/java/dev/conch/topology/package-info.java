/** What a topology file describes, and its wiring into a Storm topology. */
@NullMarked
package dev.conch.topology;

import org.jspecify.annotations.NullMarked;
