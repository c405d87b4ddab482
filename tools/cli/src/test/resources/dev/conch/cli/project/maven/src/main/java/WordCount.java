import dev.conch.storm.ConchBolt;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.storm.ILocalCluster;
import org.apache.storm.testing.FixedTupleSpout;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;

/** Takes a Python script that splits lines, and a line. Prints how often each word occurs. */
public class WordCount extends BaseBasicBolt {
  private static final Map<String, Integer> COUNTS = new ConcurrentSkipListMap<>();
  private static CountDownLatch uncounted;

  public static void main(String[] args) throws Exception {
    uncounted = new CountDownLatch(args[1].split(" ").length);
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("lines", new FixedTupleSpout(List.of(List.of(args[1])), new Fields("text")));
    builder
        .setBolt("split", ConchBolt.builder("python3", args[0]).output("default", "word").build())
        .shuffleGrouping("lines");
    builder.setBolt("count", new WordCount()).fieldsGrouping("split", new Fields("word"));

    // By name, since this project has no storm-server to compile against.
    var cluster =
        (ILocalCluster)
            Class.forName("org.apache.storm.LocalCluster").getConstructor().newInstance();
    cluster.submitTopology("words", Map.of(), builder.createTopology());
    uncounted.await(2, TimeUnit.MINUTES);
    System.out.println(COUNTS);
    // Closing a LocalCluster takes many seconds. The child ends with its input.
    Runtime.getRuntime().halt(0);
  }

  @Override
  public void execute(Tuple input, BasicOutputCollector collector) {
    COUNTS.merge(input.getString(0), 1, Integer::sum);
    uncounted.countDown();
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
