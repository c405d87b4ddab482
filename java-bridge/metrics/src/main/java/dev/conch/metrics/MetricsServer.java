package dev.conch.metrics;

import dev.conch.streams.internal.ListenAddress;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.expositionformats.internal.PrometheusProtobufWriterImpl;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;

/** Answers Prometheus's scrapes for the tasks that one topology has in this process. */
public final class MetricsServer implements AutoCloseable {
  /** Prometheus may ask for protobuf. Its client finds this by name, which packaging cannot see. */
  static final Class<?> PROTOBUF_WRITER = PrometheusProtobufWriterImpl.class;

  private final HTTPServer server;

  private MetricsServer(HTTPServer server) {
    this.server = server;
  }

  /**
   * Begins to listen.
   *
   * @throws IOException if it cannot, with a message for the user
   */
  public static MetricsServer open(ListenAddress address, String topology, String topologyId)
      throws IOException {
    PrometheusRegistry registry = new PrometheusRegistry();
    registry.register(new TaskCollector(topology, topologyId));
    try {
      return new MetricsServer(
          HTTPServer.builder()
              .inetAddress(InetAddress.getByName(address.host()))
              .port(address.port())
              .registry(registry)
              .buildAndStart());
    } catch (IOException e) {
      String why = e instanceof UnknownHostException ? "no such host" : e.getMessage();
      throw new IOException("cannot serve metrics at " + address + ": " + why, e);
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
