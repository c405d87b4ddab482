package dev.conch.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientPropertiesTest {
  @Test
  void theSecretPropertiesAreThoseThatKafkaHidesInItsLog() {
    assertThat(
            Stream.of(ConsumerConfig.configDef(), ProducerConfig.configDef())
                .flatMap(definition -> definition.configKeys().values().stream()))
        .isNotEmpty()
        .allSatisfy(
            key ->
                assertThat(ClientProperties.isSecret(key.name))
                    .as(key.name)
                    .isEqualTo(key.type == ConfigDef.Type.PASSWORD));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "linger.ms          | 20                                  |",
        "acks               | 1                                   |",
        "acks               | 0                                   | cannot be 0",
        "enable.auto.commit | true                                | cannot be set",
        "value.serializer   | Mine                                | use 'encode'",
        "client.id          | ${env:ID}                           | Kafka logs its value",
        "ssl.key.password   | ${env:KEY}                          |",
        "ssl.key.password   | ${env:MY-KEY}                       | malformed",
        "ssl.key.password   | ${file:/etc/keys:key}               |",
        "sasl.jaas.config   | M required password=\"$${file:a}\"; |",
        "ssl.key.password   | ${variable}                         | holds a secret",
        "ssl.key.password   | hunter2                             | holds a secret",
        "sasl.jaas.config   | ${env:LOGIN}                        |",
        "sasl.jaas.config   | M required useKeyTab=true;          |",
        "sasl.jaas.config   | M required password = \"${env:P}\"; |",
        "sasl.jaas.config   | M required u=${env:U} password=p;   | holds a secret",
        "sasl.jaas.config   | M required clientSecret=\"s\";      | holds a secret",
      })
  void refusesWhatWouldBreakAGuaranteeOrLeak(String name, String value, String reason) {
    if (reason == null) {
      assertThat(ClientProperties.refusal(name, value)).isEmpty();
    } else {
      assertThat(ClientProperties.refusal(name, value).orElseThrow()).contains(name, reason);
    }
  }
}
