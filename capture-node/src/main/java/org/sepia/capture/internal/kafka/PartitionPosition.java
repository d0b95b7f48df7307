package org.sepia.capture.internal.kafka;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.sepia.capture.internal.BadInputException;

/**
 * How far a partition has been read. An offset alone does not say, since a partition that is
 * truncated or made anew gives the same offsets to other records. Their timestamps tell them apart.
 */
final class PartitionPosition {
  /** In place of a timestamp, as in Kafka. */
  static final long NONE = -1;

  /** The offset of the first record that is not delivered. */
  long next;

  /** The timestamp of the record before that, if it was delivered. */
  long last = NONE;

  /** The highest timestamp delivered. */
  long newest = NONE;

  PartitionPosition(long next) {
    this.next = next;
  }

  void delivered(long offset, long timestamp) {
    next = offset + 1;
    last = timestamp;
    newest = Math.max(newest, timestamp);
  }

  /** Where to fetch from: the last record once more, to see that it is still the same. */
  long resumeAt() {
    return last == NONE ? next : next - 1;
  }

  /** Each is {@code partition:next:last:newest}, or in version 1 {@code partition:next}. */
  static Map<Integer, PartitionPosition> parse(String place, String text) throws BadInputException {
    Map<Integer, PartitionPosition> all = new TreeMap<>();
    for (String entry : Splitter.on(',').split(text)) {
      List<String> fields = Splitter.on(':').splitToList(entry);
      Integer partition = Ints.tryParse(fields.get(0));
      long[] numbers =
          fields.stream()
              .skip(1)
              .map(Longs::tryParse)
              .filter(Objects::nonNull)
              .mapToLong(n -> n)
              .toArray();
      if (partition == null
          || numbers.length != fields.size() - 1
          || (numbers.length != 1 && numbers.length != 3)
          || numbers[0] < 0) {
        throw new BadInputException(
            place, "its stored position is of another version", "run the version that wrote it");
      }
      PartitionPosition position = new PartitionPosition(numbers[0]);
      if (numbers.length == 3 && numbers[0] > 0) {
        position.last = numbers[1];
      }
      position.newest = numbers.length == 3 ? numbers[2] : NONE;
      all.put(partition, position);
    }
    return all;
  }

  static String spell(Map<Integer, PartitionPosition> all) {
    return Joiner.on(',').withKeyValueSeparator(':').join(all);
  }

  @Override
  public String toString() {
    return next + ":" + last + ":" + newest;
  }
}
