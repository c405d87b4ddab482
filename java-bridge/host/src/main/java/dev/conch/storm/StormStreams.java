package dev.conch.storm;

import dev.conch.streams.ValueException;
import dev.conch.streams.records.Key;
import dev.conch.streams.records.RecordSchema;
import dev.conch.streams.records.StreamMapper;
import java.io.Serializable;
import java.util.List;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/**
 * The streams of a sealed interface, for components and topologies written with Storm's own API. It
 * can be a field of a spout or bolt. What does not fit the schema is an {@code
 * IllegalArgumentException}.
 */
public final class StormStreams<S> implements Serializable {
  private static final long serialVersionUID = 1;

  private final Class<S> root;
  private final transient RecordSchema<S> records;

  private StormStreams(Class<S> root) {
    this.root = root;
    this.records = RecordSchema.of(root);
  }

  public static <S> StormStreams<S> of(Class<S> sealedInterface) {
    return new StormStreams<>(sealedInterface);
  }

  /** The name that Storm knows a stream by. */
  public String id(Class<? extends S> stream) {
    return records.mapper(stream).stream().wireName();
  }

  /** The name of the stream that a record goes on. */
  public String idOf(S record) {
    return records.mapper(record.getClass()).stream().wireName();
  }

  public Fields fields(Class<? extends S> stream) {
    return new Fields(records.mapper(stream).stream().columnNames());
  }

  /** The fields of a key, once it is clear that Storm can see and hash them. */
  public Fields fields(Key<? extends S> key) {
    return new Fields(records.columns(key));
  }

  @SafeVarargs
  public final void declare(OutputFieldsDeclarer declarer, Class<? extends S>... streams) {
    for (Class<? extends S> stream : streams) {
      declarer.declareStream(records.output(stream).wireName(), fields(stream));
    }
  }

  /** Subscribes a bolt to the key's stream, so that each key has one task. */
  public BoltDeclarer fieldsGrouping(BoltDeclarer bolt, String from, Key<? extends S> key) {
    return bolt.fieldsGrouping(from, id(key.stream()), fields(key));
  }

  /** Subscribes a bolt to the key's stream, so that each key has two tasks. */
  public BoltDeclarer partialKeyGrouping(BoltDeclarer bolt, String from, Key<? extends S> key) {
    return bolt.partialKeyGrouping(from, id(key.stream()), fields(key));
  }

  /** What to emit for a record, on the stream {@link #idOf}. */
  public List<@Nullable Object> values(S record) {
    StreamMapper<S> mapper = records.mapper(record.getClass());
    try {
      return mapper.toValues(record);
    } catch (ValueException e) {
      throw new IllegalArgumentException(
          "stream '" + mapper.stream().name() + "': " + e.getMessage(), e);
    }
  }

  /** The record of a tuple. Its stream says which, and its values are taken by position. */
  public S read(Tuple tuple) {
    try {
      return records
          .byWireName(tuple.getSourceStreamId())
          .orElseThrow(() -> new ValueException(root.getName() + " has no record for it"))
          .fromValues(tuple.getValues());
    } catch (ValueException e) {
      throw new IllegalArgumentException(
          "stream '%s' of '%s': %s"
              .formatted(tuple.getSourceStreamId(), tuple.getSourceComponent(), e.getMessage()),
          e);
    }
  }

  private Object readResolve() {
    return of(root);
  }
}
