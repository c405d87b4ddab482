/** Side tables: files of typed rows that a component gets whole, before its first tuple. */
@NullMarked
package dev.conch.topology.tables;

import org.jspecify.annotations.NullMarked;
