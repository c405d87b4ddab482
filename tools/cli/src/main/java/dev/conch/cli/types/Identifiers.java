package dev.conch.cli.types;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Turns users' names into distinct identifiers. */
final class Identifiers {
  // U+2E2F is the one letter that neither language allows.
  private static final Pattern ILLEGAL =
      Pattern.compile("[^\\p{L}\\p{Nd}\\p{Mn}\\p{Mc}_]|\\x{2E2F}");
  private static final Pattern GOOD_START = Pattern.compile("\\p{L}|_");

  private Identifiers() {}

  static Set<String> words(String text) {
    return Set.copyOf(Arrays.asList(text.strip().split("\\s+")));
  }

  /** The nearest name that Python and TypeScript both allow, keywords apart. */
  static String legal(String name) {
    // Python compares identifiers in this form, and mangles those that start with two underscores.
    String normal = Normalizer.normalize(name, Normalizer.Form.NFKC);
    String legal = ILLEGAL.matcher(normal).replaceAll("_").replaceFirst("^_+", "_");
    if (legal.startsWith("_conch")) {
      return legal.substring(1);
    }
    return GOOD_START.matcher(legal).lookingAt() ? legal : "_" + legal;
  }

  /** An identifier for each name, in order. A name that needs no change is served first. */
  static List<String> assign(
      List<String> names, UnaryOperator<String> spelling, Set<String> reserved) {
    Set<String> taken = new HashSet<>(reserved);
    String[] assigned = new String[names.size()];
    for (int i = 0; i < assigned.length; i++) {
      String name = names.get(i);
      if (spelling.apply(name).equals(name) && taken.add(name)) {
        assigned[i] = name;
      }
    }
    Map<String, Integer> clashes = new HashMap<>();
    for (int i = 0; i < assigned.length; i++) {
      if (assigned[i] == null) {
        String base = spelling.apply(names.get(i));
        String candidate = reserved.contains(base) ? base + "_" : base;
        while (!taken.add(candidate)) {
          // Not "__2": Python would mangle it.
          String stem = base.equals("_") ? "" : base;
          candidate = stem + "_" + (1 + clashes.merge(base, 1, Integer::sum));
        }
        assigned[i] = candidate;
      }
    }
    return List.of(assigned);
  }
}
