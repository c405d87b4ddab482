/** Commands that answer a question about a file without starting Storm: routes and diagrams. */
@NullMarked
package dev.conch.cli.inspect;

import org.jspecify.annotations.NullMarked;
