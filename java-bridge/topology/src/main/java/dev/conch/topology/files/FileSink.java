package dev.conch.topology.files;

import dev.conch.streams.Schema;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;

/** Writes its input to a file. */
public final class FileSink extends BaseRichBolt {
  public FileSink(String path, Format format, Schema schema) {}

  public long unflushed() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void execute(Tuple input) {}

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
