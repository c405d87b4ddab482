package dev.conch.kafka;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Which client properties a user may set, and how. It loads no class of Kafka or Storm. */
public final class ClientProperties {
  static final String JAAS = "sasl.jaas.config";
  static final Pattern VARIABLE = Pattern.compile("\\$\\{env:([A-Za-z_][A-Za-z0-9_]*)}");

  private static final Pattern SECRET_NAME =
      Pattern.compile(
          ".*(password|passphrase|secret|jaas\\.config|user\\.info)"
              + "|ssl\\.(keystore\\.key|keystore\\.certificate\\.chain|truststore\\.certificates)");

  /**
   * {@code ${env:NAME}}, or what a config provider fills in, which a file begins with {@code $$}.
   */
  private static final Pattern REFERENCE = Pattern.compile("\\$?\\$\\{[\\w.-]+:");

  private static final Pattern JAVA_NAME =
      Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_$]*+(\\.[\\p{L}\\p{N}_$]++)*+");
  private static final Pattern NAMES_CLASSES =
      Pattern.compile(
          ".*\\.class(es)?|metric\\.reporters|security\\.providers|partition\\.assignment\\.strategy");

  /** A login may also have no secret at all, as with a Kerberos keytab. */
  private static final Pattern LITERAL_IN_LOGIN =
      Pattern.compile("(?i)(password|secret\\w*|token)\"?\\s*=\\s*+(?![\"']?" + REFERENCE + ")");

  private static final Map<String, String> RESERVED =
      Map.ofEntries(
          Map.entry("bootstrap.servers", "use 'brokers'"),
          Map.entry("group.id", "use 'group'"),
          Map.entry("auto.offset.reset", "use 'start'"),
          Map.entry("group.instance.id", "tasks that share it would shut each other out"),
          Map.entry("enable.auto.commit", "an offset is committed only once its tuple is acked"),
          Map.entry("key.deserializer", "keys are kept as bytes"),
          Map.entry("value.deserializer", "use 'decode'"),
          Map.entry("key.serializer", "keys are sent as they are"),
          Map.entry("value.serializer", "use 'encode'"),
          Map.entry("transactional.id", "messages are not sent in transactions"));

  private ClientProperties() {}

  /** Whether the property holds a secret. Kafka's clients log the values of their others. */
  public static boolean isSecret(String name) {
    return SECRET_NAME.matcher(name).matches();
  }

  /**
   * The words of a value that could name a class. A plugin may load others by its own properties.
   */
  public static List<String> possibleClasses(String value) {
    return JAVA_NAME.matcher(value).results().map(MatchResult::group).toList();
  }

  /** The classes that Kafka itself will load for a property. */
  public static List<String> classes(String name, String value) {
    if (value.strip().startsWith("${")) {
      return List.of();
    } else if (name.equals(JAAS)) {
      return possibleClasses(value).stream().limit(1).toList();
    }
    return NAMES_CLASSES.matcher(name).matches() ? possibleClasses(value) : List.of();
  }

  /** Why the property cannot have this value, in a sentence that does not quote the value. */
  public static Optional<String> refusal(String name, String value) {
    boolean fromEnvironment = value.contains("${env:");
    String reason = null;
    if (RESERVED.containsKey(name)) {
      reason = "cannot be set: " + RESERVED.get(name);
    } else if (name.equals("acks") && value.strip().equals("0")) {
      reason = "cannot be 0: a tuple is acked only once the broker has confirmed its message";
    } else if (VARIABLE.matcher(value).replaceAll("").contains("${env:")) {
      reason = "has a malformed ${env:NAME}: a name is letters, digits and '_'";
    } else if (!isSecret(name)) {
      if (fromEnvironment) {
        reason = "cannot use ${env:NAME}, since Kafka logs its value: use a variable from 'vars'";
      }
    } else if (name.equals(JAAS)
        ? LITERAL_IN_LOGIN.matcher(value).find()
        : !REFERENCE.matcher(value).find()) {
      reason = "holds a secret: write ${env:NAME} in its place, and set NAME in the environment";
    }
    return Optional.ofNullable(reason).map(why -> "the Kafka property '" + name + "' " + why);
  }
}
