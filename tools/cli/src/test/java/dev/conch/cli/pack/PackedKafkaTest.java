package dev.conch.cli.pack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.conch.cli.Conch;
import dev.conch.cli.inspect.Answer;
import dev.conch.deploy.Installation;
import dev.conch.kafka.Broker;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@Timeout(240)
class PackedKafkaTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final String ALLOWED_URLS = "-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls=";
  private static final String SECURITY = "org.apache.kafka.common.security.";

  private static final String PLUGINS =
      """
      package acme;
      import java.util.*;
      import org.apache.kafka.clients.producer.*;
      import org.apache.kafka.common.config.ConfigData;
      public class Plugins {
        public interface Stamp { byte[] get() throws Exception; }
        public static class Login extends org.apache.kafka.common.security.plain.PlainLoginModule {}
        public static class Vault implements org.apache.kafka.common.config.provider.ConfigProvider {
          public ConfigData get(String path) { return new ConfigData(Map.of("writer", "sesame")); }
          public ConfigData get(String path, Set<String> keys) { return get(path); }
          public void configure(Map<String, ?> config) {}
          public void close() {}
        }
        public static class Third implements Partitioner {
          public int partition(String t, Object k, byte[] kb, Object v, byte[] vb, org.apache.kafka.common.Cluster c) { return 2; }
          public void configure(Map<String, ?> config) {}
          public void close() {}
        }
        public static class Stamper implements ProducerInterceptor<byte[], byte[]> {
          public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
            try {
              record.headers().add("stamp", ServiceLoader.load(Stamp.class).findFirst().get().get());
            } catch (Exception e) {
              throw new IllegalStateException(e);
            }
            return record;
          }
          public void configure(Map<String, ?> config) {}
          public void close() {}
        }
      }
      """;

  private static final String SERVICE =
      """
      package stamps;
      public class FromResource implements acme.Plugins.Stamp {
        public byte[] get() throws Exception { return getClass().getResourceAsStream("stamp.txt").readAllBytes(); }
      }
      """;

  private static final String TOPOLOGY =
      """
      vars: {brokers: "", tokens: "", trust: ""}
      components:
        in:
          kafka:
            brokers: ${brokers}
            topic: in
            properties:
              <<: &tls
                security.protocol: SASL_SSL
                ssl.truststore.location: ${trust}
                ssl.truststore.password: ${env:STORE_PASSWORD}
              sasl.mechanism: OAUTHBEARER
              sasl.jaas.config: org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required;
              sasl.login.callback.handler.class: org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler
              sasl.oauthbearer.token.endpoint.url: ${tokens}
              sasl.oauthbearer.client.credentials.client.id: reader
              sasl.oauthbearer.client.credentials.client.secret: ${env:CLIENT_SECRET}
        out:
          kafka:
            brokers: ${brokers}
            topic: out
            properties:
              <<: *tls
              sasl.mechanism: PLAIN
              sasl.jaas.config: acme.Plugins$Login required username="writer" password="$${vault:kafka:writer}";
              config.providers: vault
              config.providers.vault.class: acme.Plugins$Vault
              partitioner.class: acme.Plugins$Third
              interceptor.classes: acme.Plugins$Stamper
          inputs: [from: in]
      """;

  @TempDir Path folder;

  @Test
  void aJarLogsInOverTlsAndHasThePluginsThatItsPropertiesName() throws Exception {
    Path keys = folder.resolve("keys.p12");
    finish(
        tool(
            "keytool",
            Stream.of(
                ("-genkeypair -keyalg EC -dname CN=broker -ext san=ip:127.0.0.1"
                        + " -storepass changeit -keystore keys.p12")
                    .split(" "))));
    Path plugins = buildPlugins();
    write("project/topology.yaml", TOPOLOGY);
    try (TokenEndpoint oauth = new TokenEndpoint("reader", "barley");
        Broker broker = securedBroker(keys, oauth)) {
      broker.createTopic("in", 1);
      broker.createTopic("out", 3);
      broker.send("in", List.of("a", "b"));
      ProcessBuilder pack =
          java(
              CLASS_PATH + File.pathSeparator + plugins,
              "-Dconch.root=" + Installation.root(),
              Conch.class.getName(),
              "package",
              "project/topology.yaml",
              "-o",
              "out.jar",
              "--var=brokers=" + broker.saslAddress(),
              "--var=tokens=" + oauth.url("/token"),
              "--var=trust=" + keys);
      pack.environment().put("CLASSPATH", plugins.toString());
      assertThat(finish(pack)).doesNotContain("not packed");

      List<String> workerHas = new ArrayList<>(List.of(CLASS_PATH.split(File.pathSeparator)));
      workerHas.removeIf(entry -> !entry.matches(PackageCommandTest.WORKER_HAS));
      workerHas.add("out.jar");
      ProcessBuilder start =
          java(
              String.join(File.pathSeparator, workerHas),
              ALLOWED_URLS + oauth.url("/token"),
              BareWorker.class.getName(),
              folder.resolve("out.jar").toString());
      start.environment().putAll(Map.of("STORE_PASSWORD", "changeit", "CLIENT_SECRET", "barley"));
      Process worker = start.start();
      try {
        await()
            .atMost(Duration.ofSeconds(90))
            .untilAsserted(() -> assertThat(broker.messages("out")).as(log()).hasSize(2));
      } finally {
        worker.destroyForcibly().waitFor();
      }
      assertThat(broker.records("out"))
          .allSatisfy(
              record -> {
                assertThat(record.partition()).isEqualTo(2);
                assertThat(record.headers().lastHeader("stamp").value())
                    .isEqualTo("seen".getBytes(UTF_8));
              });
    }
  }

  @Test
  void packagingNamesAClassThatItCannotFind() throws IOException {
    Path file =
        write(
            "project/topology.yaml",
            """
            components:
              in:
                kafka:
                  brokers: 127.0.0.1:1
                  topic: in
                  properties: {sasl.jaas.config: acme.Login required;, client.id: acme.client}
            """);

    Answer answer = Answer.to("package", file, "-o", folder.resolve("out.jar"));

    assertThat(answer.out())
        .contains("not packed: acme.Login, which 'in' names in sasl.jaas.config")
        .doesNotContain("acme.client");
  }

  private static Broker securedBroker(Path keys, TokenEndpoint oauth) throws Exception {
    return Broker.start(
        Map.of(
            "listener.security.protocol.map",
            "PLAINTEXT:PLAINTEXT,SASL:SASL_SSL,CONTROLLER:PLAINTEXT",
            "ssl.keystore.location",
            keys.toString(),
            "ssl.keystore.password",
            "changeit",
            "sasl.enabled.mechanisms",
            "PLAIN,OAUTHBEARER",
            "sasl.oauthbearer.jwks.endpoint.url",
            oauth.url("/keys"),
            "sasl.oauthbearer.expected.audience",
            "kafka",
            "listener.name.sasl.plain.sasl.jaas.config",
            SECURITY + "plain.PlainLoginModule required user_writer=sesame;",
            "listener.name.sasl.oauthbearer.sasl.jaas.config",
            SECURITY + "oauthbearer.OAuthBearerLoginModule required;",
            "listener.name.sasl.oauthbearer.sasl.server.callback.handler.class",
            SECURITY + "oauthbearer.OAuthBearerValidatorCallbackHandler"),
        ALLOWED_URLS + oauth.url("/keys"));
  }

  /**
   * A jar of plugins. Only its manifest leads to a second, which has a service and its resource.
   */
  private Path buildPlugins() throws IOException {
    Path classes = folder.resolve("classes");
    run(
        "javac",
        "-proc:none",
        "-cp",
        CLASS_PATH,
        "-d",
        classes,
        write("Plugins.java", PLUGINS),
        write("FromResource.java", SERVICE));
    write("classes/stamps/stamp.txt", "seen");
    write("classes/META-INF/services/acme.Plugins$Stamp", "stamps.FromResource");
    Path plugins = folder.resolve("plugins.jar");
    run(
        "jar",
        "cfm",
        plugins,
        write("manifest", "Class-Path: stamps.jar\n"),
        "-C",
        classes,
        "acme");
    run(
        "jar",
        "cf",
        folder.resolve("stamps.jar"),
        "-C",
        classes,
        "stamps",
        "-C",
        classes,
        "META-INF");
    return plugins;
  }

  private static void run(String tool, Object... args) {
    String[] words = Stream.of(args).map(String::valueOf).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
        .isZero();
  }

  private Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private ProcessBuilder java(String classPath, String... args) {
    return tool(
        "java",
        Stream.concat(
            Stream.of("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + folder, "-cp", classPath),
            Stream.of(args)));
  }

  private ProcessBuilder tool(String name, Stream<String> args) {
    String program = Path.of(System.getProperty("java.home"), "bin", name).toString();
    return new ProcessBuilder(Stream.concat(Stream.of(program), args).toList())
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("log").toFile());
  }

  private String finish(ProcessBuilder command) throws Exception {
    int status = command.start().waitFor();
    assertThat(status).as(log()).isZero();
    return log();
  }

  private String log() throws IOException {
    return Files.readString(folder.resolve("log"));
  }
}
