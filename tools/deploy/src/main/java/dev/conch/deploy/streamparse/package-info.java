/** Turns a streamparse project's {@code Topology} class and config.json into a topology file. */
@NullMarked
package dev.conch.deploy.streamparse;

import org.jspecify.annotations.NullMarked;
