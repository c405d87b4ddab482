package dev.conch.kafka;

import java.io.OutputStream;
import java.util.concurrent.Executors;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;

/** The JVM of a {@link Broker}. It ends with its standard input, so it never outlives a test. */
final class BrokerMain {
  private BrokerMain() {}

  public static void main(String[] args) {
    var unused =
        Executors.newSingleThreadExecutor()
            .submit(
                () -> {
                  System.in.transferTo(OutputStream.nullOutputStream());
                  Runtime.getRuntime().halt(0);
                  return null;
                });
    String[] format = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + args[0]};
    StorageTool.execute(format, System.out);
    Kafka.main(args);
  }
}
