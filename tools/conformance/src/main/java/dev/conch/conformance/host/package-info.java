/** The other direction: cases that play the child to a host. Only this package loads Storm. */
@NullMarked
package dev.conch.conformance.host;

import org.jspecify.annotations.NullMarked;
