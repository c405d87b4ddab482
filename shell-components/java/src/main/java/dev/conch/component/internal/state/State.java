package dev.conch.component.internal.state;

import dev.conch.streams.ValueException;
import dev.conch.wire.BrokenFrameException;
import dev.conch.wire.Offer;
import dev.conch.wire.internal.StateText;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The entries of a component's state, and which of them the host has yet to hear of. */
public final class State {
  /** More than a reply takes beside one key and its value. */
  private static final int ENVELOPE_BYTES = 256;

  /** Stands for what cannot be a key, and so is in no state. */
  static final Object NO_KEY = new Object();

  private static final Object ABSENT = new Object();

  /** A restored value that nobody has asked for yet. */
  private record Unread(String text) {}

  final KeyNormalizer keys;
  final Journal journal;
  final StoredValues values;

  private final int maxDepth;
  private final int maxEntryBytes;
  private final Map<@Nullable Object, @Nullable Object> entries;
  private final Map<@Nullable Object, @Nullable Object> unsent = new HashMap<>();
  private @Nullable Prefixes prefixes;

  /** Changes are made under {@code lock}, which the caller of {@link #drain} holds. */
  public State(Offer offer, Object lock, boolean concurrent) {
    this.entries = concurrent ? Collections.synchronizedMap(new HashMap<>()) : new HashMap<>();
    this.keys = new KeyNormalizer(offer);
    this.journal = new Journal(lock);
    this.maxDepth = offer.limits().maxDepth();
    this.values = new StoredValues(journal, maxDepth);
    this.maxEntryBytes = offer.limits().maxFrameBytes() - ENVELOPE_BYTES;
  }

  public void restore(String text) throws BrokenFrameException {
    for (StateText.Change change : StateText.read(text, maxDepth)) {
      try {
        Object key = keys.stored(change.key());
        if (change.value() == null) {
          ParentLink link = ParentLink.of(entries.remove(key));
          if (link != null) {
            link.attached = false;
          }
        } else {
          entries.put(key, new Unread(change.value()));
        }
        index(key);
      } catch (ValueException e) {
        throw new BrokenFrameException("a key of the state is wrong: " + e.getMessage());
      }
    }
  }

  public <K, V> Map<K, V> view(Class<K> key, Class<V> value) {
    return new View<>(this, key, value);
  }

  /** The entries whose keys go on past a value, or past a list of values. */
  public <V> Map<List<Object>, V> under(@Nullable Object prefix, Class<V> value) {
    try {
      List<?> start =
          keys.parts(prefix instanceof List<?> parts ? parts : Collections.singletonList(prefix));
      journal.requireReader(start);
      return new View<>(this, Object.class, value).only(prefixes().under(start));
    } catch (ValueException e) {
      throw new StateException("use", "'" + prefix + "'", e);
    }
  }

  private Prefixes prefixes() {
    // Other handlers change the entries under this lock, and only then look for an index.
    synchronized (entries) {
      if (prefixes == null) {
        prefixes = new Prefixes(entries.keySet());
      }
      return prefixes;
    }
  }

  /** The values of the grouping's columns, in a form that is equal just for the same key. */
  public List<?> identity(List<@Nullable Object> columns) throws ValueException {
    return keys.parts(columns);
  }

  /** The values of the grouping's columns as a key that the component would read. */
  public @Nullable Object keyOf(List<@Nullable Object> columns) throws ValueException {
    return columns.isEmpty() ? null : KeyNormalizer.given(keys.stored(columns));
  }

  /**
   * Starts a handler on this thread.
   *
   * @param key the {@link #identity} to which it is confined, or null if it runs alone
   */
  public void begin(@Nullable List<?> key) {
    journal.begin(key);
  }

  /** From now on this thread can read the state, and nothing can change it. */
  public void beginReading() {
    journal.beginReading();
  }

  /** Throws if a change to a copy is left that no handler has noticed. */
  public void checkAllCopies() {
    journal.checkAllCopies();
  }

  /** Throws if the handler leaves something that cannot be saved. */
  public void check() {
    Journal.Page page = journal.requireHandler();
    page.copies.check();
    for (Object key : page.touched) {
      Object value = entries.get(key);
      ParentLink link = ParentLink.of(value);
      long keyWeight = StoredValues.weigh(key);
      // A weight only grows, and is far above the truth, so it is set right when it is too high.
      if (keyWeight + (link == null ? StoredValues.weigh(value) : link.weight) > maxEntryBytes) {
        long bytes = framedBytes(StoredValues.text(value, UnaryOperator.identity()));
        if (bytes + framedBytes(KeyNormalizer.text(key)) > maxEntryBytes) {
          throw new StateException(
              key, "it is longer than " + maxEntryBytes + " bytes (conch.max.frame.bytes)");
        } else if (link != null) {
          link.weight = bytes;
        }
      }
    }
  }

  /** Keeps the handler's changes, and says whether there were any. */
  public boolean commit() {
    Journal.Page page = journal.requireHandler();
    boolean changed = !page.touched.isEmpty();
    for (Object key : page.touched) {
      unsent.put(key, entries.getOrDefault(key, ABSENT));
    }
    journal.end(page);
    return changed;
  }

  public void rollBack() {
    journal.rollBack();
  }

  public boolean hasUnsent() {
    return !unsent.isEmpty();
  }

  /**
   * Hands on the text of each key that finished handlers changed, with its value's or null. A
   * handler that is still running leaves no trace in them.
   */
  public void drain(BiConsumer<String, @Nullable String> changes) {
    UnaryOperator<Object> committed = journal.contentsBefore();
    unsent.forEach(
        (key, value) ->
            changes.accept(
                KeyNormalizer.text(key),
                ABSENT.equals(value) ? null : StoredValues.text(value, committed)));
    unsent.clear();
  }

  /** At most how many bytes a part of a state text takes in either framing. */
  public static long framedBytes(String text) {
    long bytes = 1;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      bytes +=
          c == '"' || c == '\\'
              ? 2
              : c < 0x80 ? 1 : c < 0x800 ? 2 : Character.isSurrogate(c) ? 6 : 3;
    }
    return bytes;
  }

  int size() {
    journal.requireAlone();
    return entries.size();
  }

  boolean has(@Nullable Object key) {
    journal.requireReader(key);
    return entries.containsKey(key);
  }

  @Nullable Object get(@Nullable Object key) {
    journal.requireReader(key);
    Object value = entries.get(key);
    if (value instanceof Unread unread) {
      try {
        value = values.restored(StateText.readValue(unread.text(), maxDepth), key);
      } catch (BrokenFrameException e) {
        throw new IllegalStateException("a text that was checked cannot be read", e);
      }
      entries.put(key, value);
    }
    return value;
  }

  void put(@Nullable Object key, @Nullable Object given) {
    journal.requireWriter(key);
    Object old = entries.getOrDefault(key, ABSENT);
    if (!ParentLink.isSame(old, given)) {
      Object value = values.adopt(given, key, null);
      entries.put(key, value);
      changed(key, old);
      journal.attach(value);
    }
  }

  void remove(@Nullable Object key) {
    journal.requireWriter(key);
    if (entries.containsKey(key)) {
      changed(key, entries.remove(key));
    }
  }

  Iterator<@Nullable Object> keyIterator() {
    journal.requireAlone();
    return new KeyIterator<>(
        entries,
        (key, old, removal) -> {
          journal.requireWriter(key);
          removal.run();
          changed(key, old);
        });
  }

  private void changed(@Nullable Object key, @Nullable Object old) {
    journal.detach(old);
    index(key);
    journal.changed(
        key,
        () -> {
          if (ABSENT.equals(old)) {
            entries.remove(key);
          } else {
            entries.put(key, old);
          }
          index(key);
        });
  }

  private void index(@Nullable Object key) {
    if (prefixes != null && entries.containsKey(key)) {
      prefixes.add(key);
    } else if (prefixes != null) {
      prefixes.remove(key);
    }
  }
}
