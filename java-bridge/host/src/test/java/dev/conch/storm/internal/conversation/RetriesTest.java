package dev.conch.storm.internal.conversation;

import static dev.conch.storm.internal.conversation.Conversation.MILLISECOND;
import static dev.conch.storm.internal.conversation.Conversation.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RetriesTest {
  private static final long STEP = 10 * MILLISECOND;

  /** Sends records to a service that fails the bad ones, and all of them while it is away. */
  private static final class World {
    final List<Long> told = new ArrayList<>();
    final Set<Integer> bad = new HashSet<>();
    final Set<Integer> passed = new HashSet<>();
    final Set<Integer> givenUp = new HashSet<>();
    final Retries<Integer> retries;
    LongPredicate isAway = time -> false;
    long now;
    long calls;
    int sent;

    World(boolean waits) {
      retries = new Retries<>(3, Retries.FIRST_PAUSE, waits, () -> told.add(now));
    }

    void send(int count) {
      IntStream.range(0, count).forEach(i -> call(sent++));
    }

    void call(Integer record) {
      if (!isAway.test(now) && !bad.contains(record)) {
        passed.add(record);
        retries.passed(record, ++calls, now);
      } else if (!retries.failed(record, ++calls, record, now)) {
        givenUp.add(record);
      }
    }

    void pass(long time) {
      for (long end = now + time; now < end; ) {
        now += STEP;
        for (Integer due = retries.poll(now); due != null; due = retries.poll(now)) {
          call(due);
        }
      }
    }
  }

  @Test
  void anOutageAtAnyRateGivesUpOnlyTheBadRecords() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      World world = new World(true);
      long from = random.nextInt(5000) * MILLISECOND;
      long until = from + random.nextInt(90_000) * MILLISECOND;
      world.isAway = time -> time >= from && time < until;
      int burst = 1 + random.nextInt(20);
      long gap = STEP * (1 + random.nextInt(1 + random.nextInt(500)));
      random.ints(5, 0, 20).forEach(world.bad::add);
      while (world.now < until + 10 * SECOND || world.sent < 30) {
        world.send(burst);
        world.pass(gap);
      }
      world.pass(60 * SECOND);
      assertThat(world.givenUp).as("seed %d", seed).isEqualTo(world.bad);
      assertThat(world.passed).hasSize(world.sent - world.bad.size());
    }
  }

  @Test
  void anOutageIsToldOnceProbedGentlyAndOverAtOnce() {
    World world = new World(true);
    world.isAway = time -> time < 60 * SECOND;
    world.send(10_000);
    world.pass(60 * SECOND - STEP);
    assertThat(world.calls).isLessThan(10_020);
    assertThat(world.told).hasSize(1);
    assertThat(world.retries.isInLastingOutage()).isTrue();
    world.pass(4 * SECOND + STEP);
    assertThat(world.passed).hasSize(10_000);
    assertThat(world.retries.isInLastingOutage()).isFalse();
  }

  @Test
  void aServiceThatFallsOverAsSoonAsItIsBackCostsNoRecord() {
    World world = new World(true);
    world.isAway = time -> time < 600 * SECOND && world.calls % 13 != 0;
    world.calls = 1;
    world.send(10);
    world.pass(700 * SECOND);
    assertThat(world.passed).hasSize(10);
  }

  @Test
  void badRecordsAnywhereInTheLastBurstAreGivenUp() {
    World world = new World(true);
    world.bad.addAll(List.of(0, 10, 20, 30, 40, 50, 60, 98, 99));
    world.send(100);
    world.pass(2 * SECOND);
    assertThat(world.givenUp).isEqualTo(world.bad);
    assertThat(world.calls).isEqualTo(100 + 2 * world.bad.size());
  }

  @Test
  void aRunOfBadRecordsWaitsUntilAGoodOnePasses() {
    World world = new World(true);
    IntStream.range(0, 50).forEach(world.bad::add);
    world.send(50);
    world.pass(60 * SECOND);
    assertThat(world.givenUp).isEmpty();
    world.send(1);
    world.pass(5 * SECOND);
    assertThat(world.givenUp).isEqualTo(world.bad);
  }

  @Test
  void withoutWaitingEveryRecordIsGivenUpInTheEnd() {
    World world = new World(false);
    world.isAway = time -> true;
    world.send(100);
    world.pass(2 * SECOND);
    assertThat(world.givenUp).hasSize(100);
    assertThat(world.told).isEmpty();
  }
}
