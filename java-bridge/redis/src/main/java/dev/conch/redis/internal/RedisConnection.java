package dev.conch.redis.internal;

import static dev.conch.redis.RedisAddress.PASSWORD_VARIABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.conch.redis.RedisAddress;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.SslOptions;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** A connection that is made when needed, and whose failures say what is wrong in plain words. */
final class RedisConnection implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** The extra time for an answer whose size is not known beforehand. */
  static final Duration LARGE_ANSWER = Duration.ofSeconds(25);

  private static final Pattern REFUSED_COMMAND =
      Pattern.compile("(?i)(?:unknown command|no permissions to run the) [`'](?!auth)(\\w+)");

  private final RedisAddress address;
  private final String password;
  private final Duration patience;
  private final String howToLogIn;
  private @Nullable Jedis redis;

  RedisConnection(RedisAddress address) {
    this(address, System.getenv().getOrDefault(PASSWORD_VARIABLE, ""), PATIENCE);
  }

  RedisConnection(RedisAddress address, String password, Duration patience) {
    this(address, password, patience, "set " + PASSWORD_VARIABLE);
  }

  static RedisConnection withoutPassword(RedisAddress address, String howToLogIn) {
    return new RedisConnection(address, "", PATIENCE, howToLogIn);
  }

  private RedisConnection(
      RedisAddress address, String password, Duration patience, String howToLogIn) {
    this.address = address;
    this.password = password;
    this.patience = patience;
    this.howToLogIn = howToLogIn;
  }

  <T> T call(Function<Jedis, T> command) throws IOException {
    return call(Duration.ZERO, command);
  }

  /** {@code extra} is the time that a large command may take beyond the usual. */
  <T> T call(Duration extra, Function<Jedis, T> command) throws IOException {
    int millis = Math.toIntExact(patience.plus(extra).toMillis());
    CompletableFuture<Boolean> answered = new CompletableFuture<>();
    try {
      Jedis connected = connect();
      connected.getConnection().setSoTimeout(millis);
      // A socket's own timeout does not end a write to a server that has stopped reading.
      var unused =
          answered.orTimeout(millis, TimeUnit.MILLISECONDS).exceptionally(late -> cut(connected));
      return command.apply(connected);
    } catch (JedisException e) {
      boolean late = answered.isCompletedExceptionally();
      close();
      // No cause is attached, since a server's error can repeat the password.
      throw fault(late ? "does not answer" : explain(e));
    } finally {
      answered.complete(true);
    }
  }

  /** An error whose sentence starts with the store's address. */
  IOException fault(String predicate) {
    return new IOException("the store at " + address + " " + predicate);
  }

  static String refuses(String commands) {
    return "refuses %s, which Conch needs: check the user's ACL and the server's rename-command"
        .formatted(commands);
  }

  static String script(String name) {
    try (InputStream in = requireNonNull(RedisConnection.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Jedis connect() throws IOException {
    if (redis == null) {
      if (address.user() != null && password.isEmpty()) {
        throw fault("is given a user, and so needs a password: " + howToLogIn);
      }
      DefaultJedisClientConfig.Builder config =
          DefaultJedisClientConfig.builder()
              .timeoutMillis(Math.toIntExact(patience.toMillis()))
              .database(address.database());
      if (!password.isEmpty()) {
        config.user(address.user()).password(password);
      }
      if (address.tls()) {
        config.sslOptions(SslOptions.builder().build());
      }
      redis = new Jedis(new HostAndPort(address.host(), address.port()), config.build());
    }
    return redis;
  }

  private String explain(JedisException failure) {
    Throwable cause = failure;
    while (cause.getCause() != null || cause.getSuppressed().length > 0) {
      cause = cause.getCause() != null ? cause.getCause() : cause.getSuppressed()[0];
    }
    String said = String.valueOf(cause.getMessage());
    Matcher refused = REFUSED_COMMAND.matcher(said);
    if (cause instanceof SocketTimeoutException) {
      return "does not answer";
    } else if (!(failure instanceof JedisDataException)) {
      return "cannot be reached: " + said;
    } else if (refused.find()) {
      return refuses(refused.group(1).toUpperCase(Locale.ROOT));
    } else if (said.contains("NOPERM") && said.contains(" key")) {
      return "does not let the user read and write Conch's keys: add ~conch:* to its ACL";
    } else if (said.contains("NOAUTH")) {
      return "needs a password: " + howToLogIn;
    } else if (said.contains("WRONGPASS")) {
      return "refuses the user, or the password in " + PASSWORD_VARIABLE;
    } else if (said.contains("AUTH")) {
      // A server that lacks the command quotes its arguments, perhaps cut short.
      return "takes no password, but " + PASSWORD_VARIABLE + " is set";
    } else if (said.contains("LOADING")) {
      return "is still loading its data";
    } else if (said.contains("OOM ")) {
      return "is full: raise its maxmemory";
    } else if (said.contains("READONLY")) {
      return "is a read-only replica";
    }
    return "answers: " + said.replaceFirst(" script: \\p{XDigit}{40}.*", "");
  }

  private static boolean cut(Jedis redis) {
    try {
      redis.getConnection().forceDisconnect();
      return true;
    } catch (IOException e) {
      // The socket is being given up anyway.
      return false;
    }
  }

  @Override
  public void close() {
    if (redis != null) {
      cut(redis);
      redis = null;
    }
  }
}
