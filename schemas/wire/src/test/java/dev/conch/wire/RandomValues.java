package dev.conch.wire;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** Values of the type {@code any}, as they are in a Storm tuple. */
final class RandomValues {
  private RandomValues() {}

  static Object any(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 7 : 9)) {
      case 0 -> null;
      case 1 -> random.nextBoolean();
      case 2 -> random.nextLong() >> random.nextInt(64);
      case 3 -> new BigInteger(100, random).setBit(100);
      case 4 -> Double.longBitsToDouble(random.nextLong() & ~(1L << 52));
      case 5 -> (double) random.nextFloat() * (1 + 0x1p-24);
      case 6 -> text(random);
      case 7 -> {
        List<Object> list = new ArrayList<>();
        while (random.nextInt(3) > 0) {
          list.add(any(random, depth - 1));
        }
        yield list;
      }
      default -> {
        Map<String, Object> map = new HashMap<>();
        while (random.nextInt(3) > 0) {
          map.put(text(random), any(random, depth - 1));
        }
        yield map;
      }
    };
  }

  private static String text(Random random) {
    String[] pieces = {
      "a", "\nend\n", "\"", "\\", "{", "}", "\0", "\u00e9", "\u2028", "\ud83d\udc1a"
    };
    return random
        .ints(random.nextInt(30), 0, pieces.length)
        .mapToObj(i -> pieces[i])
        .collect(Collectors.joining());
  }
}
