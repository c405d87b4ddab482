package dev.conch.files;

import dev.conch.connector.SourceReader;
import dev.conch.files.records.Bookmark;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How far a source has read one file. {@code toString} gives the stored form.
 *
 * @param name the key under which it is stored, from {@link InputFiles#name}
 * @param finished whether no record follows in the bytes that the fingerprint covers
 * @param split its number, from {@link FileSplits}
 */
record ReadPosition(
    String name, FileFingerprint file, Bookmark bookmark, boolean finished, long split) {
  private static final String FINISHED = "end";

  private static ReadPosition parse(String name, String text) {
    String[] words = text.split(" ", -1);
    Bookmark bookmark =
        new Bookmark(
            Long.parseLong(words[3]), Long.parseLong(words[4]), Integer.parseInt(words[5]));
    return new ReadPosition(
        name,
        FileFingerprint.parse(words),
        bookmark,
        words[6].equals(FINISHED),
        Long.parseLong(words[7]));
  }

  /**
   * Finds each file's stored position. A position serves one file: the one of its name if that
   * still has the content, or else the first that has it under another name.
   */
  static Map<Path, ReadPosition> match(
      InputFiles input, List<Path> files, Map<String, String> stored) throws IOException {
    Map<String, ReadPosition> unclaimed = new TreeMap<>();
    stored.forEach(
        (name, text) -> {
          if (!name.startsWith(SourceReader.TIME_KEYS)) {
            unclaimed.put(name, parse(name, text));
          }
        });
    Map<Path, ReadPosition> found = new HashMap<>();
    for (boolean byName : new boolean[] {true, false}) {
      for (Path file : files) {
        ReadPosition named = unclaimed.get(input.name(file));
        boolean hasCandidates = byName ? named != null : !unclaimed.isEmpty();
        if (!hasCandidates || found.containsKey(file) || !Files.isRegularFile(file)) {
          continue;
        }
        try (FileChannel channel = FileChannel.open(file)) {
          ByteBuffer head = FileFingerprint.head(channel);
          for (ReadPosition each : byName && named != null ? List.of(named) : unclaimed.values()) {
            if (each.file.matchesHead(head) && each.file.matches(channel)) {
              found.put(file, each);
              unclaimed.remove(each.name);
              break;
            }
          }
        }
      }
    }
    return found;
  }

  @Override
  public String toString() {
    return "%s %s %s %s %s %s"
        .formatted(
            file,
            bookmark.offset(),
            bookmark.line(),
            bookmark.marks(),
            finished ? FINISHED : "more",
            split);
  }
}
