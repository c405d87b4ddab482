package dev.conch.redis.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.conch.connector.StateStore;
import dev.conch.redis.RedisAddress;
import dev.conch.streams.Type;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.params.ScanParams;
import redis.clients.jedis.resps.ScanResult;

/** What Redis holds for one component. Nothing here changes it. */
public final class StoredState implements AutoCloseable {
  static final String VERSION = "2";

  /**
   * A deployment's tasks call at least once a second, so one that is silent for this long is gone.
   */
  static final long LIVE_MICROS = 5_000_000;

  private static final String CHECK = RedisConnection.script("check.lua");
  private static final ScanParams PAGE = new ScanParams().count(2_000);
  private static final Pattern EVICTS_ANY_KEY = Pattern.compile("maxmemory_policy:(allkeys\\S*)");

  /**
   * What a topology has been through.
   *
   * @param age that of the last checkpoint, or null if there is none
   * @param recoveries how often the latest deployment has gone back to a checkpoint
   */
  public record History(@Nullable Duration age, long recoveries) {}

  final String team;
  final String staged;
  final String meta;
  private final String prefix;

  private final RedisConnection link;
  private final String component;

  /** For what belongs to the whole topology. */
  public StoredState(RedisAddress address, String topology) {
    this(address, topology, "");
  }

  /**
   * For an address that someone else chose, which must not get this process's password.
   *
   * @param howToLogIn the advice in the error, if Redis asks for one
   */
  public static StoredState withoutPassword(
      RedisAddress address, String topology, String howToLogIn) {
    return new StoredState(RedisConnection.withoutPassword(address, howToLogIn), topology, "");
  }

  /** Connects at the first call that needs to. */
  public StoredState(RedisAddress address, String topology, String component) {
    this(new RedisConnection(address), topology, component);
  }

  StoredState(RedisConnection link, String topology, String component) {
    String ofTopology = "conch:" + URLEncoder.encode(topology, UTF_8) + ":";
    prefix = ofTopology + URLEncoder.encode(component, UTF_8) + ":";
    this.link = link;
    this.component = component;
    team = ofTopology + "checkpoints";
    staged = ofTopology + "staged";
    meta = prefix + "meta";
  }

  String nameOf(StateStore.Table table) {
    return prefix + table.name().toLowerCase(Locale.ROOT);
  }

  /** Fails if a deployment is using the topology's state, which a local run must leave alone. */
  public void checkNotLive() throws IOException {
    String live = link.call(redis -> redis.hget(team, "live"));
    if (live != null && Math.abs(now() - Long.parseLong(live)) < LIVE_MICROS) {
      throw inUse();
    }
  }

  IOException inUse() {
    return link.fault(
        "is in use by a deployment of the same name: kill that first, or give this run another"
            + " name or store");
  }

  /** Whether a task has ever claimed the state. Fails if this code cannot read it. */
  public boolean exists() throws IOException {
    isVersioned(team);
    return isVersioned(meta);
  }

  private boolean isVersioned(String hash) throws IOException {
    String version = link.call(redis -> redis.hget(hash, "version"));
    if (version != null && !version.equals(VERSION) && !version.equals("1")) {
      throw otherVersion(version);
    }
    return version != null;
  }

  /** Fails as the claim of a task with this key would, for the server's settings or its data. */
  public void checkUsable(List<Type> key) throws IOException {
    checkServer();
    String stored = exists() ? link.call(redis -> redis.hget(meta, "key")) : null;
    if (stored != null && !stored.equals(text(key))) {
      throw otherKey(stored, key);
    }
  }

  /** Gives each key's text and its value's, in any order, and twice if the hash is resized. */
  void read(StateStore.Table table, BiConsumer<String, String> consumer) throws IOException {
    ScanResult<Map.Entry<String, String>> page = null;
    while (page == null || !page.isCompleteIteration()) {
      String cursor = page == null ? ScanParams.SCAN_POINTER_START : page.getCursor();
      page =
          link.call(
              RedisConnection.LARGE_ANSWER, redis -> redis.hscan(nameOf(table), cursor, PAGE));
      page.getResult().forEach(entry -> consumer.accept(entry.getKey(), entry.getValue()));
    }
  }

  /** The entries of one moment. The server does nothing else while it copies them. */
  public Map<String, String> snapshot() throws IOException {
    return link.call(
        RedisConnection.LARGE_ANSWER, redis -> redis.hgetAll(nameOf(StateStore.Table.ENTRIES)));
  }

  /** How the topology's checkpoints are going. */
  public History history() throws IOException {
    isVersioned(team);
    List<String> fields = link.call(redis -> redis.hmget(team, "at", "recoveries"));
    String at = fields.get(0);
    String recoveries = fields.get(1);
    return new History(
        at == null ? null : Duration.of(Math.max(0, now() - Long.parseLong(at)), ChronoUnit.MICROS),
        recoveries == null ? 0 : Long.parseLong(recoveries));
  }

  /** In microseconds by the server's clock, since those of other machines may differ. */
  long now() throws IOException {
    List<String> time = link.call(Jedis::time);
    return Long.parseLong(time.get(0)) * 1_000_000 + Long.parseLong(time.get(1));
  }

  /** Fails if the server refuses a command that a task will need, or could drop the state. */
  void checkServer() throws IOException {
    List<String> scratch = List.of(team + "-check", staged + "-check");
    List<?> refused = (List<?>) link.call(redis -> redis.eval(CHECK, scratch, List.of()));
    if (!refused.isEmpty()) {
      throw link.fault(
          RedisConnection.refuses(
              refused.stream().map(String::valueOf).collect(Collectors.joining(", "))));
    }
    String memory = link.call(StoredState::memorySettings);
    Matcher policy = EVICTS_ANY_KEY.matcher(memory);
    if (policy.find() && memory.lines().noneMatch("maxmemory:0"::equals)) {
      throw link.fault(
          "could drop the state when it is full: change its maxmemory-policy from %s to noeviction"
              .formatted(policy.group(1)));
    }
  }

  /** Empty if INFO is renamed, or not allowed to this user. */
  private static String memorySettings(Jedis redis) {
    try {
      return redis.info("memory");
    } catch (JedisDataException e) {
      return "";
    }
  }

  IOException otherVersion(String stored) {
    return link.fault(
        "has the state in version %s, and this Conch knows only versions up to %s: use a newer one"
            .formatted(stored, VERSION));
  }

  IOException otherKey(String stored, List<Type> key) {
    return link.fault(
        ("has the state of '%s' with the key types %s, but the topology's are %s: change the"
                + " grouping back, or start afresh by renaming the component or deleting %s and %s")
            .formatted(component, stored, text(key), meta, nameOf(StateStore.Table.ENTRIES)));
  }

  static String text(List<Type> key) {
    return "[" + String.join(", ", key.stream().map(Type::toString).toList()) + "]";
  }

  @Override
  public void close() {
    link.close();
  }
}
