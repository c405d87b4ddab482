package dev.conch.topology.files;

import dev.conch.streams.Schema;
import dev.conch.streams.StreamSchema;
import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;

/** Emits the records of a file. */
public final class FileSource extends BaseRichSpout {
  /** How far the source has come. */
  public record Status(
      long bytesRead, long totalBytes, boolean exhausted, long pending, long replayed, long givenUp) {}

  public FileSource(String path, Format format, StreamSchema stream, Schema schema) {}

  public Status status() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector out) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void nextTuple() {}

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
