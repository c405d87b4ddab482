package dev.conch.kafka;

import dev.conch.connector.Rejects;
import dev.conch.connector.Source;
import dev.conch.connector.SourceReader;
import dev.conch.connector.TaskContext;
import dev.conch.streams.StreamSchema;

/** The records of some topics. */
public record KafkaSource(
    SourceSettings settings, StreamSchema stream, MessageDecoder decoder, RecordLayout layout)
    implements Source {
  public KafkaSource(SourceSettings settings, StreamSchema stream, MessageDecoder decoder) {
    this(settings, stream, decoder, RecordLayout.MESSAGE_ONLY);
  }

  @Override
  public boolean isUnbounded() {
    return true;
  }

  @Override
  public SourceReader open(TaskContext context) {
    decoder.open(context);
    return new KafkaSourceReader(settings, new TupleMaker(stream, decoder, layout), context);
  }

  @Override
  public Rejects rejects(TaskContext context) {
    return new KafkaRejects(settings, context);
  }
}
