package dev.conch.wire;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The classic form's tuple ids, which are strings, as the numbers that messages hold. Storm's host
 * and Conch's write numbers. Any other id gets a stand-in until its tuple is acked or failed.
 */
final class ClassicIds {
  private final Map<Long, String> byStandIn = new ConcurrentHashMap<>();
  private long nextStandIn = Long.MIN_VALUE;

  long read(String id) {
    long number = Ids.parse(id);
    if (Long.toString(number).equals(id)) {
      return number;
    }
    byStandIn.put(nextStandIn, id);
    return nextStandIn++;
  }

  List<String> anchors(List<Long> ids) {
    List<String> written = new ArrayList<>(ids.size());
    for (Long id : ids) {
      String original = byStandIn.get(id);
      written.add(original == null ? id.toString() : original);
    }
    return written;
  }

  String release(long id) {
    String original = byStandIn.remove(id);
    return original == null ? Long.toString(id) : original;
  }
}
