package org.sepia.capture.internal.follow;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import java.util.List;
import java.util.Objects;
import org.sepia.capture.internal.BadInputException;

/**
 * The last line that was taken.
 *
 * @param offset where reading it began, in the uncompressed text; -1 before any line
 * @param hash of the line
 * @param file a hash of its file's inode, which tells apart files that say the same
 * @param modified a time, in milliseconds, after which no earlier file was written
 */
record LogPosition(long offset, long hash, long file, long modified) {
  private static final String VERSION = "1";

  static LogPosition before(long modified) {
    return new LogPosition(-1, 0, 0, modified);
  }

  static long hash(String text) {
    return Hashing.farmHashFingerprint64().hashString(text, UTF_8).asLong();
  }

  static LogPosition parse(String name, String text) throws BadInputException {
    List<String> words = Splitter.on(' ').splitToList(text);
    long[] numbers =
        words.stream()
            .skip(1)
            .map(Longs::tryParse)
            .filter(Objects::nonNull)
            .mapToLong(n -> n)
            .toArray();
    if (!words.get(0).equals(VERSION) || words.size() != 5 || numbers.length != 4) {
      throw new BadInputException(
          name, "its stored position is of another version", "run the version that wrote it");
    }
    return new LogPosition(numbers[0], numbers[1], numbers[2], numbers[3]);
  }

  @Override
  public String toString() {
    return VERSION + " " + offset + " " + hash + " " + file + " " + modified;
  }
}
