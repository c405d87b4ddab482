package dev.conch.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A tuple as a child sent it, not yet checked.
 *
 * @param stream empty if the child named none
 * @param anchors a bolt's input ids; {@link Ids#UNKNOWN} stands for one that the host never made
 * @param id a spout's own id for the tuple, if it is tracked
 * @param task the target of a direct emit, or 0
 * @param refusal why the emit has no usable values, if it has none
 */
public record Emit(
    String stream,
    List<@Nullable Object> values,
    List<Long> anchors,
    @Nullable Object id,
    int task,
    boolean needTaskIds,
    @Nullable String refusal) {}
