package dev.conch.kafka;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Topics for the payments example, and the reports that brute force expects from them. */
public final class PaymentTopics {
  private static final Instant START = Instant.parse("2025-06-01T00:00:00Z");
  public static final int PAYMENTS = 6_000;
  private static final int PARTITIONS = 3;
  public static final int WAVES = 4;

  private record Payment(int id, String merchant, String user, BigDecimal amount, Instant ts) {
    String json() {
      return "{\"paymentId\":\"p%d\",\"merchant\":\"%s\",\"user\":\"%s\",\"amount\":\"%s\",\"ts\":\"%s\"}"
          .formatted(id, merchant, user, amount, ts);
    }
  }

  private record Refund(int id, Payment of, Instant ts) {
    String json() {
      return "{%s,\"ts\":\"%s\"}".formatted(fields(), ts);
    }

    String report() {
      return ts.isBefore(of.ts)
          ? "{%s,\"user\":null,\"paid\":null}".formatted(fields())
          : "{%s,\"user\":\"%s\",\"paid\":\"%s\"}".formatted(fields(), of.user, of.amount);
    }

    private String fields() {
      return "\"refundId\":\"r%d\",\"paymentId\":\"p%d\",\"merchant\":\"%s\",\"amount\":\"1.00\""
          .formatted(id, of.id, of.merchant);
    }
  }

  private final Broker broker;
  private final String prefix;
  private final List<Payment> payments = new ArrayList<>();
  private final List<Refund> refunds = new ArrayList<>();

  /**
   * A payment every two seconds, up to eight behind. Some refunds are dated before their payment.
   */
  public PaymentTopics(Broker broker, String prefix) throws Exception {
    this.broker = broker;
    this.prefix = prefix;
    broker.createTopic(prefix + "-payments", PARTITIONS);
    broker.createTopic(prefix + "-refunds", PARTITIONS);
    broker.createTopic(prefix + "-reports", 1);
    Random random = new Random(11);
    for (int i = 0; i < PAYMENTS; i++) {
      Instant ts = START.plusSeconds(2L * i - random.nextInt(9)).plusMillis(i % 1000);
      BigDecimal amount = BigDecimal.valueOf(random.nextInt(100_000), 2);
      payments.add(new Payment(i, "m" + random.nextInt(7), "u" + random.nextInt(600), amount, ts));
    }
    for (int i = 0; i < PAYMENTS; i += 10) {
      int back = random.nextBoolean() ? random.nextInt(i + 1) : random.nextInt(10) - 5;
      refunds.add(
          new Refund(
              i,
              payments.get(Math.max(0, i - back)),
              START.plusSeconds(2L * i).plusMillis(random.nextInt(3000))));
    }
  }

  /** The example's vars that name these topics. */
  public Map<String, String> vars() {
    return Map.of(
        "brokers",
        broker.address(),
        "payments-topic",
        prefix + "-payments",
        "refunds-topic",
        prefix + "-refunds",
        "output-topic",
        prefix + "-reports");
  }

  /**
   * The last wave ends with a record on each partition that is late enough to close all before it.
   */
  public void send(int wave) throws Exception {
    broker.send(prefix + "-refunds", share(refunds, wave).map(Refund::json).toList());
    broker.send(prefix + "-payments", share(payments, wave).map(Payment::json).toList());
    if (wave == WAVES - 1) {
      Payment last =
          new Payment(-1, "closing", "closing", BigDecimal.ONE, START.plus(Duration.ofHours(12)));
      broker.send(prefix + "-payments", Collections.nCopies(PARTITIONS, last.json()));
      broker.send(
          prefix + "-refunds",
          Collections.nCopies(PARTITIONS, new Refund(-1, last, last.ts).json()));
    }
  }

  private static <T> Stream<T> share(List<T> all, int wave) {
    return all.stream().skip((long) all.size() / WAVES * wave).limit(all.size() / WAVES);
  }

  /** Whether the reports have reached this wave. */
  public boolean hasReported(int wave) {
    return reports(prefix + "-reports")
        .contains(share(refunds, wave).findFirst().orElseThrow().report());
  }

  public List<String> reports(String topic) {
    return broker.messages(topic).stream().filter(report -> !report.contains("closing")).toList();
  }

  public Set<String> expected() {
    Set<String> reports = new HashSet<>();
    refunds.forEach(refund -> reports.add(refund.report()));
    List<Payment> sorted = payments.stream().sorted(Comparator.comparing(Payment::ts)).toList();
    for (List<Payment> minute :
        sorted.stream()
            .collect(
                Collectors.groupingBy(
                    each -> each.merchant + " " + each.ts.truncatedTo(ChronoUnit.MINUTES)))
            .values()) {
      Instant start = minute.get(0).ts.truncatedTo(ChronoUnit.MINUTES);
      reports.add(
          "{\"merchant\":\"%s\",\"start\":\"%s\",\"end\":\"%s\",\"payments\":%d,\"total\":\"%s\"}"
              .formatted(
                  minute.get(0).merchant,
                  start,
                  start.plusSeconds(60),
                  minute.size(),
                  sum(minute)));
    }
    for (List<Payment> all :
        sorted.stream().collect(Collectors.groupingBy(Payment::user)).values()) {
      int first = 0;
      for (int next = 1; next <= all.size(); next++) {
        Instant end = all.get(next - 1).ts.plusSeconds(1800);
        if (next == all.size() || !all.get(next).ts.isBefore(end)) {
          List<Payment> session = all.subList(first, next);
          reports.add(
              "{\"user\":\"%s\",\"start\":\"%s\",\"end\":\"%s\",\"spent\":\"%s\",\"merchants\":[\"%s\"]}"
                  .formatted(
                      all.get(first).user,
                      all.get(first).ts,
                      end,
                      sum(session),
                      session.stream()
                          .map(Payment::merchant)
                          .collect(Collectors.joining("\",\""))));
          first = next;
        }
      }
    }
    return reports;
  }

  private static BigDecimal sum(List<Payment> payments) {
    return payments.stream().map(Payment::amount).reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
