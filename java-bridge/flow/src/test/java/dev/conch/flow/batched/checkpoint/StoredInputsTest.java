package dev.conch.flow.batched.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.conch.flow.batched.channel.Receiver;
import dev.conch.flow.batched.channel.Route;
import dev.conch.streams.Schema;
import dev.conch.streams.ValueException;
import dev.conch.wire.InputStreamInfo;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoredInputsTest {
  private static final InputStreamInfo RULES =
      new InputStreamInfo(0, "rules", SimulatedTopology.STREAM);
  private static final String RULE = "[\"rules\",0,\"s\",[7,8,9],[],0]";

  private static long restored(Map<String, String> table, int index, int count)
      throws ValueException {
    var receiver = new Receiver("bolt", (task, stream) -> RULES, 3, false, 1 << 20, fault -> {});
    var all = new StoredInputs.Subscription(RULES, List.of(1), new Route.All(List.of()));
    new StoredInputs(2, index, count, List.of(all)).restore(table, Schema.EMPTY, receiver);
    return receiver.waiting();
  }

  @Test
  void eachNewTaskGetsABroadcastThatNoOldTaskHadFinished() throws Exception {
    Map<String, String> table = Map.of("1:2:0:0", RULE, "1:2:1:5", RULE);
    for (int index = 0; index < 3; index++) {
      assertThat(restored(table, index, 3)).isEqualTo(1);
    }
    assertThat(restored(table, 0, 1)).isEqualTo(1);
  }

  @Test
  void aBroadcastThatSomeTasksHadFinishedNeedsTheSameParallelism() throws Exception {
    Map<String, String> table = Map.of("1:2:1:0", RULE);
    assertThat(restored(table, 0, 2)).isZero();
    assertThat(restored(table, 1, 2)).isEqualTo(1);
    for (int count : List.of(1, 3)) {
      assertThatThrownBy(() -> restored(table, 0, count)).hasMessageContaining("only some tasks");
    }
  }
}
