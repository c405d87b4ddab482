package dev.conch.redis.internal;

import static dev.conch.connector.StateStore.Table.ENTRIES;
import static dev.conch.connector.StateStore.Table.INPUTS;
import static dev.conch.connector.StateStore.Table.POSITIONS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.conch.connector.StateStore.Owner;
import dev.conch.connector.StateStore.Progress;
import dev.conch.connector.StateStore.Session;
import dev.conch.connector.StateStore.Table;
import dev.conch.redis.RedisAddress;
import dev.conch.redis.RedisServer;
import dev.conch.redis.RedisStore;
import dev.conch.streams.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

@Timeout(60)
@Tag("slow")
class RedisStoreTest {
  private static final List<Type> WORD = List.of(Type.Scalar.STRING);
  private static final String TEAM = "conch:t:checkpoints";
  private static final String META = "conch:t:c:meta";
  private static final List<String> NEEDED =
      List.of(
          "EVAL TIME HSET HINCRBY HGET HMGET HGETALL HLEN HSCAN HDEL RPUSH LPOP DEL"
              .split(" ", -1));
  private static final long LOCAL = 0;
  private static final int ALONE = 0;

  @TempDir Path folder;
  private RedisServer server;
  private final List<Session> sessions = new ArrayList<>();

  /** A session, with the attempt that it has joined and the count of its parts. */
  private final class Task {
    final Session session;
    long attempt;
    long written;

    Task(Session session) {
      this.session = session;
      sessions.add(session);
    }

    Progress join() throws IOException {
      Progress joined = session.join(attempt);
      if (joined != null) {
        attempt = joined.attempt();
        written = 0;
      }
      return joined;
    }

    Progress write(Map<Table, Map<String, String>> part) throws IOException {
      Progress told = session.write(attempt, written + 1, part);
      written++;
      return told;
    }

    Progress set(String key, String value) throws IOException {
      return write(Map.of(ENTRIES, Collections.singletonMap(key, value)));
    }

    Progress ask() throws IOException {
      return session.write(attempt, 0, Map.of());
    }

    Map<String, String> read(Table table) throws IOException {
      Map<String, String> entries = new HashMap<>();
      session.read(table, entries::put);
      return entries;
    }

    Map<String, String> entries() throws IOException {
      return read(ENTRIES);
    }
  }

  @BeforeEach
  void start() {
    server = RedisServer.start(folder);
  }

  @AfterEach
  void stop() {
    sessions.forEach(Session::close);
    if (server != null) {
      server.close();
    }
  }

  private static Owner owner(long deployment, int index, int team) {
    return new Owner("t", "t-7-" + deployment, "layout", "c", index, WORD, team);
  }

  private Task open(Owner owner) {
    return new Task(RedisStore.at(server.url()).open(owner));
  }

  private Task open(long deployment, int index, int team) {
    return open(owner(deployment, index, team));
  }

  private Task open(String url, String password, Duration patience) {
    RedisConnection link = new RedisConnection(RedisAddress.parse(url), password, patience);
    return new Task(new TaskSession(link, owner(LOCAL, 0, ALONE)));
  }

  private Task joined(long deployment, int index, int team) throws IOException {
    Task task = open(deployment, index, team);
    assertThat(task.join()).isNotNull();
    return task;
  }

  private StoredState stored() {
    return new StoredState(RedisAddress.parse(server.url()), "t", "c");
  }

  private StoredState.History history() throws IOException {
    try (StoredState stored = stored()) {
      return stored.history();
    }
  }

  private void admin(Consumer<Jedis> command) {
    try (Jedis redis = server.client()) {
      command.accept(redis);
    }
  }

  /** Each task finds its old connection broken. */
  private void restart(Task... connected) {
    server.restart();
    for (Task task : connected) {
      assertThatIOException()
          .isThrownBy(task::ask)
          .withMessageStartingWith("the store at " + server.url() + " cannot be reached");
    }
  }

  private static void assertReplaced(Task task) throws IOException {
    assertThat(task.set("stale", "1").attempt()).isZero();
    assertThat(task.join()).isNull();
    assertThat(task.entries()).doesNotContainKey("stale");
  }

  @Test
  void theLastPartMakesTheWholeCheckpoint() throws IOException {
    Task first = joined(100, 0, 2);
    Task second = joined(100, 1, 2);
    long attempt = first.attempt;

    assertThat(first.write(Map.of(INPUTS, Map.of("i", "1"), POSITIONS, Map.of("p", "2"))))
        .isEqualTo(new Progress(attempt, 1, 0, false));
    assertThat(first.read(INPUTS)).isEmpty();
    assertThat(first.read(POSITIONS)).isEmpty();
    assertThat(history().age()).isNull();

    assertThat(second.set("b", "3")).isEqualTo(new Progress(attempt, 1, 1, true));
    assertThat(first.ask()).isEqualTo(new Progress(attempt, 1, 1, true));
    assertThat(first.read(INPUTS)).isEqualTo(Map.of("i", "1"));
    assertThat(first.read(POSITIONS)).isEqualTo(Map.of("p", "2"));
    assertThat(first.entries()).isEqualTo(Map.of("b", "3"));
    assertThat(history().age()).isBetween(Duration.ZERO, Duration.ofSeconds(60));
  }

  @Test
  void aCallThatIsRepeatedOrLateChangesNothing() throws IOException {
    Task first = joined(100, 0, 2);
    Task second = joined(100, 1, 2);
    long attempt = first.attempt;
    Map<Table, Map<String, String>> part = Map.of(ENTRIES, Map.of("a", "1"));

    first.write(part);
    assertThat(first.session.join(0).attempt()).isEqualTo(attempt);
    assertThat(first.session.write(attempt, 1, part)).isEqualTo(new Progress(attempt, 1, 0, false));
    second.set("b", "1");
    first.set("a", "2");
    second.set("b", "2");
    assertThat(first.session.write(attempt, 1, part)).isEqualTo(new Progress(attempt, 2, 2, true));
    assertThat(first.entries()).isEqualTo(Map.of("a", "2", "b", "2"));

    Progress next = first.session.join(attempt);
    assertThat(first.session.join(attempt)).isEqualTo(next);
    assertThat(history().recoveries()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLossDropsThePartsOfTheOldAttemptAndCountsOnce(boolean workerDied) throws IOException {
    Task first = joined(100, 0, 2);
    Task second = joined(100, 1, 2);
    first.set("a", "1");
    second.set("b", "1");
    first.set("a", "2");

    Task next = workerDied ? open(100, 1, 2) : second;
    assertThat(next.join().attempt()).isGreaterThan(first.attempt);
    assertThat(first.ask().attempt()).isZero();
    assertThat(first.join()).isEqualTo(new Progress(next.attempt, 0, 0, true));
    first.write(Map.of());
    assertThat(next.write(Map.of()).committed()).isEqualTo(1);

    assertThat(first.entries()).isEqualTo(Map.of("a", "1", "b", "1"));
    assertThat(history().recoveries()).isEqualTo(1);
    joined(200, 0, 2);
    assertThat(history().recoveries()).as("a new deployment's").isZero();
  }

  @Test
  void aPartMayHaveMoreKeysThanLuaUnpacksWhetherItWaitsOrNot() throws IOException {
    Task first = joined(LOCAL, 0, 2);
    Task second = joined(LOCAL, 1, 2);
    Map<String, String> entries = new HashMap<>();
    Map<String, String> removals = new HashMap<>();
    for (int i = 0; i < 20_001; i++) {
      entries.put("\"é😀" + i + "\"", i % 3 == 0 ? "1.50" : "[" + i + "]");
      if (i % 2 == 0) {
        removals.put("\"é😀" + i + "\"", null);
      }
    }
    first.write(Map.of(ENTRIES, entries));
    second.write(Map.of(INPUTS, entries));
    first.write(Map.of(ENTRIES, removals));
    second.write(Map.of(INPUTS, removals));

    entries.keySet().removeAll(removals.keySet());
    assertThat(first.entries()).isEqualTo(entries);
    assertThat(first.read(INPUTS)).isEqualTo(entries);
  }

  @Test
  void namesThatJoinAlikeKeepTheirOwnState() throws IOException {
    Task task = open(new Owner("a:b", "", "", "c", 0, WORD, ALONE));
    task.join();
    task.set("k", "1");

    assertThat(task.entries()).containsOnlyKeys("k");
    assertThat(open(new Owner("a", "", "", "b:c", 0, WORD, ALONE)).entries()).isEmpty();
    assertThat(open(new Owner("a%3Ab", "", "", "c", 0, WORD, ALONE)).entries()).isEmpty();
  }

  @Test
  void aRestartedTaskThatWritesAloneReplacesOnlyItsForerunner() throws IOException {
    Task old = joined(100, 0, ALONE);
    Task sibling = joined(100, 1, ALONE);
    Task restarted = joined(100, 0, ALONE);

    assertReplaced(old);
    assertThat(sibling.set("b", "2")).isEqualTo(new Progress(sibling.attempt, 1, 1, false));
    restarted.set("c", "3");
    assertThat(restarted.entries()).containsOnlyKeys("b", "c");
  }

  @ParameterizedTest
  @ValueSource(ints = {ALONE, 1})
  void aTaskYieldsToOneThatStartedLaterThoughItWaitedForTheStore(int team) throws IOException {
    Task early = open(100, 0, team);
    Task old = joined(100, 0, team);
    Task late = joined(100, 0, team);

    assertReplaced(early);
    assertReplaced(old);
    assertThat(late.set("a", "1").committed()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {ALONE, 1})
  void anEarlierDeploymentYieldsHoweverLateItStarts(int team) throws IOException {
    Task current = open(200, 0, team);
    Task old = joined(100, 1, team);
    current.join();

    assertReplaced(old);
    assertReplaced(open(100, 0, team));
    assertThat(current.set("a", "1").committed()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {ALONE, 1})
  void aLocalRunIsRefusedUntilADeploymentFallsSilent(int team) throws IOException {
    Task deployed = joined(100, 0, team);
    admin(redis -> redis.hincrBy(TEAM, "live", -2 * StoredState.LIVE_MICROS));
    deployed.ask();
    Task local = open(LOCAL, 0, 1);

    try (StoredState stored = stored()) {
      assertThatIOException().isThrownBy(stored::checkNotLive).withMessageContaining("is in use");
      assertThatIOException().isThrownBy(local::join).withMessageContaining("is in use");
      assertThat(deployed.set("a", "1").committed()).isEqualTo(1);

      admin(redis -> redis.hincrBy(TEAM, "live", -2 * StoredState.LIVE_MICROS));
      stored.checkNotLive();
    }
    assertThat(local.join()).isNotNull();
    assertThat(deployed.ask().attempt()).isZero();
    joined(100, 0, team);
    assertReplaced(local);
  }

  @Test
  void aLocalRunYieldsToALaterOneWithOtherTasks() throws IOException {
    Task old = joined(LOCAL, 1, 2);
    Task current = joined(LOCAL, 0, 1);

    assertReplaced(old);
    assertThat(current.set("a", "1").committed()).isEqualTo(1);
  }

  @Test
  void timesFromTheServersFutureBlockNobody() throws IOException {
    joined(LOCAL, 0, 1);
    String future = "8000000000000000";
    Map<String, String> times =
        Map.of("task:c:0", "other " + future + " 1 1", "started", future, "live", future);
    admin(redis -> redis.hset(TEAM, times));

    assertThat(joined(LOCAL, 0, 1).set("a", "1").committed()).isEqualTo(1);
    admin(redis -> redis.hset(TEAM, times));
    assertThat(joined(LOCAL, 0, ALONE).set("a", "1").committed()).isEqualTo(1);
  }

  @Test
  void aServerThatGoesBackToHalfACheckpointTakesNoLaterPart() throws IOException {
    Task first = joined(100, 0, 2);
    Task second = joined(100, 1, 2);
    first.set("a", "1");
    second.set("b", "1");
    first.set("a", "2");
    admin(Jedis::save);
    second.set("b", "2");
    restart(first, second);

    assertThat(second.set("b", "3")).isEqualTo(new Progress(second.attempt, 1, 1, true));
    assertThat(first.set("a", "3")).isEqualTo(new Progress(first.attempt, 2, 1, true));
    first.join();
    second.join();
    first.write(Map.of());
    assertThat(second.write(Map.of()).committed()).isEqualTo(1);
    assertThat(first.entries()).isEqualTo(Map.of("a", "1", "b", "1"));
  }

  @Test
  void aRestartThatLosesNothingLetsTheCheckpointGoOn() throws IOException {
    Task first = joined(100, 0, 2);
    Task second = joined(100, 1, 2);
    first.set("a", "1");
    admin(Jedis::save);
    restart(first, second);

    assertThat(second.set("b", "1").committed()).isEqualTo(1);
    assertThat(first.entries()).containsOnlyKeys("a", "b");
  }

  @ParameterizedTest
  @ValueSource(ints = {ALONE, 1})
  void anEmptiedServerHasNoCheckpointAndLetsNoReplacedTaskIn(int team) throws IOException {
    Task old = joined(100, 0, team);
    Task current = joined(100, 0, team);
    current.set("a", "1");
    restart(old, current);

    assertThat(current.set("b", "2")).isEqualTo(new Progress(0, 0, 0, false));
    assertThat(current.join().hasCheckpoint()).isFalse();
    assertReplaced(old);
    assertThat(current.entries()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {ALONE, 1})
  void aSnapshotFromBeforeARedeploymentDoesNotGiveTheStateBack(int team) throws IOException {
    Task old = joined(100, 0, team);
    admin(Jedis::save);
    Task current = joined(200, 0, team);
    restart(old, current);

    assertThat(current.ask().attempt()).isZero();
    current.join();
    assertReplaced(old);
  }

  @Test
  void thePerTupleDeliveryTakesOverTheStateButNoUnfinishedInputs() throws IOException {
    Task batched = joined(100, 0, 1);
    batched.write(
        Map.of(ENTRIES, Map.of("a", "1"), INPUTS, Map.of("i", "1"), POSITIONS, Map.of("p", "1")));
    Task perTuple = open(200, 0, ALONE);
    assertThatIOException().isThrownBy(perTuple::join).withMessageContaining("unfinished tuples");

    batched.write(Map.of(INPUTS, Collections.singletonMap("i", null)));
    perTuple.join();
    perTuple.set("b", "2");

    Task again = open(300, 0, 1);
    assertThat(again.join().hasCheckpoint()).isFalse();
    assertThat(again.read(POSITIONS)).as("the state has moved past them").isEmpty();
    assertThat(again.entries()).containsOnlyKeys("a", "b");
    assertReplaced(perTuple);
  }

  @Test
  void aFullOrReadOnlyServerTakesNoPartOfACheckpoint() throws IOException {
    Task first = joined(LOCAL, 0, 2);
    Task last = joined(LOCAL, 1, 2);
    first.set("a", "1");
    last.set("b", "1");
    first.set("a", null);

    admin(redis -> redis.configSet("maxmemory", "1"));
    assertThatIOException()
        .isThrownBy(() -> last.set("b", null))
        .withMessageEndingWith("is full: raise its maxmemory");
    assertThatIOException().isThrownBy(last::join).withMessageContaining("is full");
    admin(redis -> redis.configSet("maxmemory", "0"));
    admin(redis -> redis.replicaof("127.0.0.1", server.port()));
    assertThatIOException()
        .isThrownBy(() -> last.set("b", null))
        .withMessageEndingWith("is a read-only replica");
    admin(Jedis::replicaofNoOne);

    assertThat(last.entries()).containsOnlyKeys("a", "b");
    assertThat(last.set("b", null).committed()).isEqualTo(2);
    assertThat(last.entries()).isEmpty();
  }

  @Test
  void aSilentServerTimesOutAndTheWriteCanBeRepeated() throws IOException {
    Task task = open(server.url(), "", Duration.ofSeconds(1));
    task.join();

    server.signal("STOP");
    assertThatIOException()
        .isThrownBy(() -> task.set("a", "1"))
        .withMessageEndingWith("does not answer");
    server.signal("CONT");

    assertThat(task.set("a", "1").written()).isEqualTo(1);
    assertThat(task.entries()).isEqualTo(Map.of("a", "1"));
  }

  @Test
  void aCommandTooLargeForASilentServersBuffersTimesOutToo() throws IOException {
    try (RedisConnection link =
        new RedisConnection(RedisAddress.parse(server.url()), "", Duration.ofSeconds(1))) {
      link.call(Jedis::ping);
      server.signal("STOP");

      assertThatIOException()
          .isThrownBy(() -> link.call(redis -> redis.echo(new byte[64 << 20])))
          .withMessageEndingWith("does not answer");
    }
  }

  @Test
  void logsInWithoutEverRepeatingThePassword() throws IOException {
    Duration patience = Duration.ofSeconds(20);
    String asApp = server.url().replace("//", "//app@") + "/3";
    assertThatIOException()
        .isThrownBy(open(server.url(), "periwinkle", patience)::join)
        .withMessageEndingWith("takes no password, but CONCH_STORE_PASSWORD is set");
    admin(
        redis -> {
          redis.aclSetUser("app", "on", ">whelk", "~conch:*", "+@all", "-@dangerous");
          redis.configSet("requirepass", "limpet");
        });

    assertThatIOException()
        .isThrownBy(open(server.url(), "", patience)::join)
        .withMessageEndingWith("needs a password: set CONCH_STORE_PASSWORD");
    assertThatIOException()
        .isThrownBy(open(asApp, "periwinkle", patience)::join)
        .withMessageEndingWith("refuses the user, or the password in CONCH_STORE_PASSWORD")
        .withNoCause();
    Task task = open(RedisAddress.parse(asApp).url(), "whelk", patience);
    task.join();
    task.set("a", "1");
    assertThat(open(server.url() + "/3", "limpet", patience).entries()).containsOnlyKeys("a");
    assertThat(open(server.url(), "limpet", patience).entries()).isEmpty();
  }

  private RedisConnection asUser(String... rules) {
    admin(redis -> redis.aclSetUser("app", "reset", "on", ">whelk", "~conch:*"));
    admin(redis -> NEEDED.forEach(command -> redis.aclSetUser("app", "+" + command)));
    admin(redis -> redis.aclSetUser("app", rules));
    return new RedisConnection(
        RedisAddress.parse(server.url().replace("//", "//app@")), "whelk", Duration.ofSeconds(20));
  }

  private static void check(RedisConnection link) throws IOException {
    try (StoredState stored = new StoredState(link, "t", "c")) {
      stored.checkUsable(WORD);
      stored.checkNotLive();
    }
  }

  private void restartWithout(String... commands) {
    server.close();
    server =
        RedisServer.start(
            folder,
            Stream.of(commands)
                .flatMap(command -> Stream.of("--rename-command", command, ""))
                .toArray(String[]::new));
  }

  @Test
  void theCheckedCommandsAreEnoughForACheckpoint() throws IOException {
    check(asUser());
    admin(redis -> assertThat(redis.keys("*")).isEmpty());
    Task first = new Task(new TaskSession(asUser(), owner(LOCAL, 0, 2)));
    Task second = new Task(new TaskSession(asUser(), owner(LOCAL, 1, 2)));
    first.join();
    second.join();
    first.set("a", "1");

    assertThat(second.set("b", null).committed()).isEqualTo(1);
    assertThat(first.entries()).isEqualTo(Map.of("a", "1"));
    try (StoredState stored = new StoredState(asUser(), "t", "c")) {
      assertThat(stored.snapshot()).isEqualTo(Map.of("a", "1"));
      assertThat(stored.history().age()).isNotNull();
    }
  }

  @Test
  void theStartCheckAndAJoinNameEachCommandThatTheUserMayNotRun() {
    for (String command : NEEDED) {
      assertThatIOException()
          .isThrownBy(() -> check(asUser("-" + command)))
          .withMessageContaining("refuses " + command + ", which Conch needs");
      assertThatIOException()
          .isThrownBy(new Task(new TaskSession(asUser("-" + command), owner(LOCAL, 0, 1)))::join)
          .withMessageContaining("refuses " + command + ", which Conch needs");
    }
    assertThatIOException()
        .isThrownBy(() -> check(asUser("resetkeys", "%R~conch:*")))
        .withMessageEndingWith("add ~conch:* to its ACL");
  }

  @ParameterizedTest
  @ValueSource(strings = {"EVAL", "SELECT", "TIME, RPUSH"})
  void theStartCheckNamesTheCommandsThatAreRenamed(String commands) {
    restartWithout(commands.split(", ", -1));

    assertThatIOException()
        .isThrownBy(() -> check(new RedisConnection(RedisAddress.parse(server.url() + "/3"))))
        .withMessageContaining("refuses " + commands + ", which Conch needs");
  }

  @Test
  void aManagedServerNeedsNoCommandsOfAdministration() throws IOException {
    restartWithout("INFO", "CONFIG", "CLIENT", "SCRIPT", "COMMAND", "ACL", "HELLO", "PING", "KEYS");

    check(new RedisConnection(RedisAddress.parse(server.url())));
    assertThat(joined(LOCAL, 0, 1).set("a", "1").committed()).isEqualTo(1);
  }

  @Test
  void refusesAServerThatMayEvictTheState() throws IOException {
    admin(redis -> redis.configSet("maxmemory-policy", "allkeys-lru"));
    joined(LOCAL, 0, ALONE);
    admin(redis -> redis.configSet("maxmemory", "1gb"));

    assertThatIOException()
        .isThrownBy(open(LOCAL, 0, ALONE)::join)
        .withMessageContaining("from allkeys-lru to noeviction");
  }

  @Test
  void anotherKeyChangesNothing() throws IOException {
    Task task = joined(LOCAL, 0, 1);
    assertThatIOException()
        .isThrownBy(open(new Owner("t", "", "", "c", 0, List.of(Type.Scalar.LONG), 2))::join)
        .withMessageContaining("key types [string], but the topology's are [long]");
    assertThat(task.set("a", "1").committed()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {TEAM, META})
  void aLaterVersionIsRefusedAndLeftAsItIs(String hash) throws IOException {
    try (Jedis redis = server.client();
        StoredState stored = stored()) {
      redis.hset(hash, "version", "3");

      assertThatIOException()
          .isThrownBy(open(LOCAL, 0, 1)::join)
          .withMessageContaining("version 3");
      assertThatIOException().isThrownBy(stored::exists).withMessageContaining("version 3");
      assertThat(redis.keys("*")).containsExactly(hash);
      assertThat(redis.hgetAll(hash)).isEqualTo(Map.of("version", "3"));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {ALONE, 1})
  void version1OpensWholeAndItsTasksLoseTheirClaims(int team) throws IOException {
    server.storeVersion1();
    List<Type> key = List.of(Type.Scalar.STRING, Type.Scalar.LONG);
    Task task = open(new Owner("café orders", "x-1-1700000001", "", "count", 0, key, team));

    assertThat(task.join().hasCheckpoint()).isFalse();
    assertThat(task.entries()).hasSize(2).containsEntry("[\"thé\",1]", "42");
    task.set("[\"thé\",1]", "43");
    assertThat(task.entries()).hasSize(2).containsEntry("[\"thé\",1]", "43");
    admin(
        redis ->
            assertThat(redis.hgetAll("conch:caf%C3%A9+orders:count:meta"))
                .isEqualTo(Map.of("version", "2", "key", "[string, long]")));
  }
}
