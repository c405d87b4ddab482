package dev.conch.kafka;

import dev.conch.connector.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;

/** Sends dead letters back to their topics, with the mark that says so. It throws only faults. */
final class ReplayProducer implements AutoCloseable {
  private final SourceSettings source;
  private final boolean transactional;
  private final KafkaClients clients;
  private final Producer<byte[], byte[]> producer;

  ReplayProducer(SourceSettings source, boolean transactional) {
    this.source = source;
    this.transactional = transactional;
    clients = KafkaClients.of(source, source.topics());
    String id = source.group() + ".replay";
    try {
      producer = clients.replayProducer(batching(), transactional ? id : null);
    } catch (KafkaException e) {
      throw clients.explainLast(e);
    }
    try {
      if (transactional) {
        producer.initTransactions();
      }
    } catch (KafkaException e) {
      close();
      throw explainNoTransactions(e, id);
    }
  }

  private Batching batching() {
    Batching batching = new Batching();
    try {
      for (String topic : source.topics()) {
        batching.fitTo(KafkaClients.of(source, List.of(topic)).messageLimit());
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
    return batching;
  }

  private Fault explainNoTransactions(KafkaException error, String id) {
    Fault fault = clients.explainLast(error);
    if (!(error instanceof TimeoutException
        || error instanceof TransactionalIdAuthorizationException)) {
      return fault;
    }
    return new Fault(
        fault.kind(),
        ("cannot begin a transaction with the id '%s': %s; if the brokers allow none, use"
                + " --no-transaction")
            .formatted(id, fault.getMessage()));
  }

  /** {@code letters} are all that wait in the partition before the offset {@code next}. */
  void send(List<DeadLetter> letters, TopicPartition partition, long next) {
    try {
      if (transactional) {
        producer.beginTransaction();
      }
      sendOriginals(letters);
      await(
          producer.send(new ReplayMark(source.group(), next).write(partition)),
          "cannot note the replay in '" + partition.topic() + "'");
      if (transactional) {
        producer.commitTransaction();
      }
    } catch (KafkaException | Fault e) {
      abort();
      throw explain(e, "cannot send letters back");
    }
  }

  private void sendOriginals(List<DeadLetter> letters) {
    List<Future<?>> sent = new ArrayList<>();
    try {
      for (DeadLetter letter : letters) {
        sent.add(producer.send(letter.original(producer.partitionsFor(letter.topic()).size())));
      }
    } finally {
      // A send throws once an earlier one has failed, and only that one's error names its letter.
      for (int i = 0; i < sent.size(); i++) {
        await(sent.get(i), "cannot send back " + letters.get(i).place());
      }
    }
  }

  private void await(Future<?> sent, String what) {
    try {
      sent.get();
    } catch (ExecutionException e) {
      throw explain(e.getCause() == null ? e : e.getCause(), what);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private Fault explain(Throwable error, String what) {
    if (error instanceof Fault explained) {
      return explained;
    } else if (error instanceof ProducerFencedException
        || error instanceof InvalidProducerEpochException) {
      return new Fault(Fault.Kind.REPLACED, "another replay of this source has taken over");
    }
    Fault fault = clients.explainLast(error);
    return new Fault(fault.kind(), what + ": " + fault.getMessage());
  }

  /** An open transaction holds up the readers of its topics. */
  private void abort() {
    try {
      if (transactional) {
        producer.abortTransaction();
      }
    } catch (KafkaException | IllegalStateException pastRepair) {
      // The brokers end it at its timeout, or at the next replay.
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
