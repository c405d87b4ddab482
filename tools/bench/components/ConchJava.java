import dev.conch.component.Bolt;
import dev.conch.component.Spout;
import dev.conch.component.Tuple;
import java.util.List;

/** The workloads for Conch's Java library. */
public class ConchJava {
  public sealed interface Texts {}

  public record Text(String value) implements Texts {}

  public sealed interface Blobs {}

  public record Blob(byte[] value) implements Blobs {}

  public sealed interface Vectors {}

  public record Vector(List<Double> value) implements Vectors {}

  public static void main(String[] args) {
    switch (args[0]) {
      case "relay" -> new Relay<>(Texts.class).run();
      case "split" -> new Split().run();
      case "filter" -> new Filter().run();
      case "alternate" -> new Alternate().run();
      case "posts", "nested" -> new RelayAll().run();
      case "spout" -> new Messages().run();
      case "bytes" -> new Relay<>(Blobs.class).run();
      case "doubles" -> new Relay<>(Vectors.class).run();
      default -> throw new IllegalArgumentException("no workload is called " + args[0]);
    }
  }

  static class Relay<S> extends Bolt<S> {
    Relay(Class<S> streams) {
      super(streams);
    }

    @Override
    protected void process(S input) {
      emit(input);
    }
  }

  static class Split extends Bolt<Texts> {
    Split() {
      super(Texts.class);
    }

    @Override
    protected void process(Texts input) {
      for (String word : ((Text) input).value().split(" ", -1)) {
        emit(new Text(word));
      }
    }
  }

  static class Filter extends Bolt<Texts> {
    Filter() {
      super(Texts.class);
    }

    @Override
    protected void process(Texts input) {
      if (((Text) input).value().endsWith("7")) {
        emit(input);
      }
    }
  }

  static class Alternate extends Bolt<Void> {
    private long seen;

    @Override
    protected void processTuple(Tuple input) {
      emitValues(seen++ % 2 == 0 ? "default" : "other", input.values());
    }
  }

  static class RelayAll extends Bolt<Void> {
    @Override
    protected void processTuple(Tuple input) {
      emitValues("default", input.values());
    }
  }

  static class Messages extends Spout<Texts> {
    private long sent;

    Messages() {
      super(Texts.class);
    }

    @Override
    protected void nextTuple() {
      emit(new Text("message " + sent % 1000), id(sent));
      sent++;
    }
  }
}
