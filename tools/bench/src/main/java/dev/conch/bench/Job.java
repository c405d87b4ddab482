package dev.conch.bench;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.storm.tuple.Values;

/** What one task does with each input, in Java. The scripts do the same in their languages. */
interface Job {
  String STREAM = "default";
  String OTHER_STREAM = "other";

  /** Gives {@code emit} the stream and the values of each output. */
  void process(List<Object> input, BiConsumer<String, List<Object>> emit);

  static Job relay() {
    return (input, emit) -> emit.accept(STREAM, new ArrayList<>(input));
  }

  static Job split() {
    return (input, emit) -> {
      for (String word : ((String) input.get(0)).split(" ", -1)) {
        emit.accept(STREAM, new Values(word));
      }
    };
  }

  /** Keeps one sentence in five. */
  static Job filter() {
    return (input, emit) -> {
      if (((String) input.get(0)).endsWith("7")) {
        emit.accept(STREAM, new Values(input.get(0)));
      }
    };
  }

  static Job alternate() {
    return new Job() {
      private long seen;

      @Override
      public void process(List<Object> input, BiConsumer<String, List<Object>> emit) {
        emit.accept(seen++ % 2 == 0 ? STREAM : OTHER_STREAM, new Values(input.get(0)));
      }
    };
  }

  static Job count() {
    Map<Object, Long> counts = new HashMap<>();
    return (input, emit) ->
        emit.accept(STREAM, new Values(counts.merge(input.get(0), 1L, Long::sum)));
  }
}
