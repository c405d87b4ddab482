/** Reads schema files, and gives every YAML file of Conch its positions and its problems. */
@NullMarked
package dev.conch.streams.file;

import org.jspecify.annotations.NullMarked;
