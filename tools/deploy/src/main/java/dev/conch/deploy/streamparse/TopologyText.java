package dev.conch.deploy.streamparse;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.representer.StandardRepresenter;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Writes a topology file as a person would, with each list of words on one line. */
final class TopologyText {
  private static final DumpSettings STYLE =
      DumpSettings.builder()
          .setSchema(new CoreSchema())
          .setDefaultFlowStyle(FlowStyle.BLOCK)
          .setIndicatorIndent(2)
          .setIndentWithIndicator(true)
          .setSplitLines(false)
          .build();

  private TopologyText() {}

  static String of(JsonNode file, List<String> comments) {
    Object plain = StreamparseProject.JSON.convertValue(file, Object.class);
    return comments.stream()
            .map(comment -> "# " + comment.replaceAll("\\R|\\p{C}", " ") + "\n")
            .collect(Collectors.joining())
        + new Dump(STYLE, new Representer()).dumpToString(plain);
  }

  private static final class Representer extends StandardRepresenter {
    Representer() {
      super(STYLE);
    }

    @Override
    protected Node representSequence(Tag tag, Iterable<?> items, FlowStyle style) {
      SequenceNode list = (SequenceNode) super.representSequence(tag, items, style);
      if (list.getValue().stream().allMatch(ScalarNode.class::isInstance)) {
        list.setFlowStyle(FlowStyle.FLOW);
      }
      return list;
    }

    @Override
    protected NodeTuple representMappingEntry(Map.Entry<?, ?> entry) {
      // A key has no variables, so it needs no escape.
      Node key = super.representScalar(Tag.STR, entry.getKey().toString(), ScalarStyle.PLAIN);
      return new NodeTuple(key, representData(entry.getValue()));
    }

    @Override
    protected Node representScalar(Tag tag, String value, ScalarStyle style) {
      // The project's text must not turn into a variable.
      return super.representScalar(tag, value.replace("${", "$${"), style);
    }
  }
}
