/** A bolt's state: its values, and the record of their changes. Only the library uses this. */
@NullMarked
package dev.conch.component.state;

import org.jspecify.annotations.NullMarked;
