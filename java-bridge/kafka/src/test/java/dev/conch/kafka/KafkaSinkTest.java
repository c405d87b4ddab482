package dev.conch.kafka;

import static dev.conch.kafka.Fixtures.eventually;
import static dev.conch.kafka.Fixtures.numbers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Execution(ExecutionMode.CONCURRENT)
@Tag("slow")
class KafkaSinkTest {
  private static Broker broker;

  @BeforeAll
  static void startBroker() throws Exception {
    broker = Broker.shared();
  }

  @Test
  void sendsValuesAsTheyAreAndPassesOnWhatItSent() throws Exception {
    broker.createTopic("plain", 1);
    var settings = new SinkSettings(broker.address(), "plain", "id", null, Map.of());
    try (SinkDriver task = new SinkDriver(settings, null, true)) {
      task.give(1, "blå");
      task.give(2, null);
      task.give(3, "");
      task.give(4, new byte[0]);
      task.give(null, 2.5);
      task.awaitAnswers();
      assertThat(task.answers)
          .hasSize(7)
          .containsSubsequence(
              "sent [1, blå] anchored to 1", "ack 1", "sent [null, 2.5] anchored to null")
          .contains("ack 2", "ack 3", "ack 4", "ack null");
      task.give(new byte[] {'k'}, new byte[] {'v'});
      task.awaitAnswers();
    }
    assertThat(broker.messages("plain")).containsExactly("blå", "2.5", "v");
    assertThat(broker.records("plain"))
        .extracting(record -> record.key() == null ? null : new String(record.key(), UTF_8))
        .containsExactly("1", null, "k");
  }

  @Test
  void encodesTheWholeTupleOrOneField() throws Exception {
    broker.createTopic("encoded", 1);
    MessageEncoder encoder =
        (stream, values, column) -> (column + " of " + values).getBytes(StandardCharsets.UTF_8);
    for (String field : new String[] {null, "text"}) {
      var settings = new SinkSettings(broker.address(), "encoded", null, field, Map.of());
      try (SinkDriver task = new SinkDriver(settings, encoder, false)) {
        task.give(1, "a");
        task.give(2, null);
        task.awaitAnswers();
      }
    }
    assertThat(broker.messages("encoded"))
        .containsExactly("-1 of [1, a]", "-1 of [2, null]", "1 of [1, a]");
  }

  @Test
  void failsOnlyTheTuplesThatCannotBeSent() throws Exception {
    broker.createTopic("picky", 1, Map.of("cleanup.policy", "compact"));
    try (SinkDriver task = new SinkDriver(broker.address(), "picky")) {
      task.give(1, List.of("a list"));
      task.give(2, "x".repeat(2 << 20));
      task.give(3, "lone " + (char) 0xD800);
      task.give(4, "shares a batch with the next");
      task.give(null, "a compacted topic needs a key");
      task.awaitAnswers();
      assertThat(task.answers)
          .containsExactlyInAnyOrder("fail 1", "fail 2", "fail 3", "ack 4", "fail null");
      assertThat(task.errors).filteredOn(error -> error.startsWith("BAD_RECORD")).hasSize(4);
    }
    assertThat(broker.messages("picky")).containsExactly("shares a batch with the next");
  }

  @Test
  void keepsTheOrderOfMoreThanItCanHold() throws Exception {
    broker.createTopic("many", 1);
    try (SinkDriver task = new SinkDriver(broker.address(), "many")) {
      numbers(0, 100_000).forEach(number -> task.give(number, number));
      task.awaitAnswers();
      assertThat(task.answers).hasSize(100_000).allMatch(answer -> answer.startsWith("ack"));
    }
    assertThat(broker.messages("many")).isEqualTo(numbers(0, 100_000));
  }

  @Test
  void reportsAnUnknownTopicAndSendsOnceItIsThere() throws Exception {
    try (SinkDriver task = new SinkDriver(broker.address(), "unborn")) {
      task.give(1, "a");
      task.give(2, "b");
      eventually(() -> assertThat(task.errors).anyMatch(e -> e.contains("no such topic")));
      assertThat(task.answers).isEmpty();

      broker.createTopic("unborn", 1);
      task.awaitAnswers();
      assertThat(task.status().outage()).isNull();
    }
    assertThat(broker.messages("unborn")).containsExactly("a", "b");
  }

  @Test
  void equalAmountsAreOneKeyAndAMessageKeepsItsScale() throws Exception {
    broker.createTopic("amounts", 1);
    try (SinkDriver task = new SinkDriver(broker.address(), "amounts")) {
      for (String amount : List.of("1.50", "1.5", "1E+2", "100.0", "-0.00")) {
        task.give(new BigDecimal(amount), new BigDecimal(amount));
      }
      task.awaitAnswers();
    }
    assertThat(broker.messages("amounts")).containsExactly("1.50", "1.5", "100", "100.0", "0.00");
    assertThat(broker.records("amounts"))
        .extracting(record -> new String(record.key(), UTF_8))
        .containsExactly("1.5", "1.5", "100", "100", "0");
  }

  @ParameterizedTest
  @CsvSource({"32768, true", "300, true", "32768, false", "2000, false"})
  void keepsWithinATopicsLimitAndNamesTheMessageThatIsOverIt(int limit, boolean mayDescribe)
      throws Exception {
    String topic = "small-" + limit + "-" + mayDescribe;
    broker.createTopic(topic, 1, Map.of("max.message.bytes", Integer.toString(limit)));
    if (!mayDescribe) {
      allowOnlyWriting(topic);
    }
    var settings =
        new SinkSettings(
            broker.saslAddress(),
            topic,
            "id",
            null,
            SecretsTest.login("\"${env:RIGHT_PASSWORD}\""));
    try (SinkDriver task = new SinkDriver(settings, null, false)) {
      numbers(0, 10_000).forEach(number -> task.give(null, number));
      task.give(null, "x".repeat(70_000));
      numbers(10_000, 10_100).forEach(number -> task.give(null, number));
      task.awaitAnswers();
      assertThat(task.answers).filteredOn("fail null"::equals).hasSize(1);
      assertThat(task.errors)
          .filteredOn(error -> !Fixtures.isAboutSlowness(error))
          .singleElement()
          .asString()
          .startsWith("BAD_RECORD")
          .contains("the message is too large: its 70000 bytes", "max.message.bytes");
    }
    assertThat(broker.messages(topic)).isEqualTo(numbers(0, 10_100));
  }

  private static void allowOnlyWriting(String topic) throws Exception {
    var rule =
        new AclBinding(
            new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
            new AccessControlEntry(
                "User:reader", "*", AclOperation.WRITE, AclPermissionType.ALLOW));
    broker.admin().createAcls(List.of(rule)).all().get();
    KafkaClients clients =
        new KafkaClients(
            broker.saslAddress(), topic, SecretsTest.login("\"${env:RIGHT_PASSWORD}\""));
    eventually(() -> assertThat(clients.messageLimit()).isEmpty());
  }

  @Test
  void goesOnWhenATopicsLimitIsLoweredUnderIt() throws Exception {
    broker.createTopic("lowered", 1);
    try (SinkDriver task = new SinkDriver(broker.address(), "lowered")) {
      task.give(null, "0");
      task.awaitAnswers();
      var lower =
          new AlterConfigOp(
              new ConfigEntry("max.message.bytes", "10000"), AlterConfigOp.OpType.SET);
      broker
          .admin()
          .incrementalAlterConfigs(
              Map.of(new ConfigResource(ConfigResource.Type.TOPIC, "lowered"), List.of(lower)))
          .all()
          .get();
      eventually(
          () ->
              assertThat(new KafkaClients(broker.address(), "lowered", Map.of()).messageLimit())
                  .hasValue(10_000));

      numbers(1, 20_000).forEach(number -> task.give(null, number));
      task.awaitAnswers();
      assertThat(task.errors).allMatch(Fixtures::isAboutSlowness);
    }
    assertThat(broker.messages("lowered")).isEqualTo(numbers(0, 20_000));
  }
}
