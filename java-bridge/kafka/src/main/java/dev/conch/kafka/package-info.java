/**
 * The {@code kafka} component. {@link dev.conch.kafka.KafkaSource} and {@link
 * dev.conch.kafka.KafkaSink} are the glue to Storm; each Kafka client has a thread of its own.
 */
@NullMarked
package dev.conch.kafka;

import org.jspecify.annotations.NullMarked;
