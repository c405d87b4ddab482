package dev.conch.component;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A setting for one emit. {@link Component}, {@link Bolt} and {@link Spout} make them. */
public final class EmitOption {
  static final EmitOption NONE = new EmitOption(null, null, 0, false);

  final @Nullable List<Tuple> anchors;
  final @Nullable Object id;
  final int task;
  final boolean needTaskIds;

  EmitOption(@Nullable List<Tuple> anchors, @Nullable Object id, int task, boolean needTaskIds) {
    this.anchors = anchors;
    this.id = id;
    this.task = task;
    this.needTaskIds = needTaskIds;
  }

  /** All the settings as one. Anchors add up. */
  static EmitOption merge(EmitOption[] options) {
    EmitOption all = NONE;
    for (EmitOption next : options) {
      List<Tuple> anchors = next.anchors == null ? all.anchors : next.anchors;
      if (all.anchors != null && next.anchors != null) {
        anchors = Stream.concat(all.anchors.stream(), next.anchors.stream()).toList();
      }
      all =
          new EmitOption(
              anchors,
              next.id == null ? all.id : next.id,
              next.task == 0 ? all.task : next.task,
              all.needTaskIds || next.needTaskIds);
    }
    return all;
  }
}
