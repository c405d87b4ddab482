package dev.conch.streams;

import java.io.Serializable;

/** A member of a record, or a field of a stream before flattening. */
public record Field(String name, Type type) implements Serializable {}
