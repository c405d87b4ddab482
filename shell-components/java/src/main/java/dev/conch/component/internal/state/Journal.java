package dev.conch.component.internal.state;

import dev.conch.streams.ValueException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What each running handler has changed, and how to take it back. */
final class Journal {
  /** Takes back a change of a list or map, in that one or in a copy of it. */
  private record Edit<C>(C contents, Consumer<C> undo) {
    @SuppressWarnings("unchecked") // A copy is of the same kind.
    void undoIn(Object target) {
      undo.accept((C) target);
    }
  }

  /** One thread's part. Handlers that overlap have different keys, so no two hold one value. */
  static final class Page {
    final List<@Nullable Object> touched = new ArrayList<>();
    final Copies copies = new Copies(this::reaches);

    private final List<Runnable> undos = new ArrayList<>();
    private final List<Edit<?>> edits = new ArrayList<>();
    private @Nullable Thread handler;

    /** The columns of the handler's key, or null if it runs alone. */
    private @Nullable List<?> own;

    private boolean reaches(@Nullable Object key) {
      return own == null
          || State.NO_KEY.equals(key)
          || (key instanceof List<?> parts
              ? parts.size() >= own.size() && parts.subList(0, own.size()).equals(own)
              : own.size() == 1 && Objects.equals(own.get(0), key));
    }
  }

  private final Object lock;
  private final Page main = new Page();

  @SuppressWarnings("ThreadLocalUsage") // The threads end with the component.
  private final ThreadLocal<Page> pooled = new ThreadLocal<>();

  private final List<Page> pages = new ArrayList<>(List.of(main));
  private boolean readOnly;

  Journal(Object lock) {
    this.lock = lock;
  }

  /** The caller holds the lock. */
  void begin(@Nullable List<?> key) {
    Page page = key == null ? main : pooled.get();
    if (page == null) {
      page = new Page();
      pooled.set(page);
      pages.add(page);
    }
    page.handler = Thread.currentThread();
    page.own = key;
  }

  void beginReading() {
    begin(null);
    readOnly = true;
  }

  Page requireHandler() {
    Page page = Thread.currentThread().equals(main.handler) ? main : pooled.get();
    if (page == null || page.handler == null) {
      throw new IllegalStateException(
          "the state can be used only within initialize, process and close, on their thread");
    }
    return page;
  }

  Page requireReader(@Nullable Object key) {
    Page page = requireHandler();
    if (!page.reaches(key)) {
      throw new StateException(
          "use",
          KeyNormalizer.text(key),
          new ValueException(
              "with a concurrency above 1, a handler may use only its input's key, and the longer keys that begin with it"));
    }
    return page;
  }

  Page requireWriter(@Nullable Object key) {
    Page page = requireReader(key);
    if (readOnly) {
      throw new IllegalStateException("a change to the state in close() would not be saved");
    }
    return page;
  }

  void requireAlone() {
    if (requireHandler().own != null) {
      throw new IllegalStateException(
          "with a concurrency above 1, a handler may use only its input's key: count or go through the whole state in a tick");
    }
  }

  Copies copies() {
    return requireHandler().copies;
  }

  /** No handler is running. */
  void checkAllCopies() {
    for (Page page : pages) {
      page.own = null;
      page.copies.checkAll();
    }
  }

  void changed(@Nullable Object key, Runnable undo) {
    Page page = requireHandler();
    page.touched.add(key);
    page.undos.add(undo);
  }

  /** Changes a list or map in place, which another thread may be about to write out. */
  <C> void edit(ParentLink link, C contents, Runnable change, Consumer<C> undo) {
    Page page = requireWriter(link.key);
    if (!link.isInState()) {
      throw new StateException(
          link.key,
          "this list or map was removed, replaced or undone; get the key's value again, or change a copy");
    }
    synchronized (lock) {
      change.run();
      page.edits.add(new Edit<>(contents, undo));
    }
    List<@Nullable Object> touched = page.touched;
    if (touched.isEmpty() || !Objects.equals(touched.get(touched.size() - 1), link.key)) {
      touched.add(link.key);
    }
  }

  void attach(@Nullable Object value) {
    mark(ParentLink.of(value), true);
  }

  void detach(@Nullable Object value) {
    mark(ParentLink.of(value), false);
  }

  private void mark(@Nullable ParentLink link, boolean attached) {
    if (link != null) {
      link.attached = attached;
      requireHandler().undos.add(() -> link.attached = !attached);
    }
  }

  /** Gives for the contents of a list or map what they were before the running handlers. */
  UnaryOperator<Object> contentsBefore() {
    IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();
    for (Page page : pages) {
      for (int i = page.edits.size() - 1; i >= 0; i--) {
        Edit<?> edit = page.edits.get(i);
        edit.undoIn(copies.computeIfAbsent(edit.contents(), Journal::copy));
      }
    }
    return contents -> copies.getOrDefault(contents, contents);
  }

  private static Object copy(Object contents) {
    return contents instanceof List<?> list
        ? new ArrayList<>(list)
        : new TreeMap<>((Map<?, ?>) contents);
  }

  void rollBack() {
    Page page = requireHandler();
    for (int i = page.edits.size() - 1; i >= 0; i--) {
      page.edits.get(i).undoIn(page.edits.get(i).contents());
    }
    for (int i = page.undos.size() - 1; i >= 0; i--) {
      page.undos.get(i).run();
    }
    page.copies.forgive();
    end(page);
  }

  void end(Page page) {
    page.touched.clear();
    page.undos.clear();
    page.edits.clear();
    page.handler = null;
  }
}
