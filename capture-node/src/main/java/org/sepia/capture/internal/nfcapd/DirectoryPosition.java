package org.sepia.capture.internal.nfcapd;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;

/**
 * How much of each recent file in a folder has been read.
 *
 * <p>Names do not give an order, as several collectors may share a tree and clocks go back. So it
 * lists the files, and a moving horizon stands for all that were last written before it.
 */
final class DirectoryPosition {
  /** In place of a number that version 1 did not store, or that does not hold yet. */
  static final long UNKNOWN = -1;

  private static final String VERSION = "v2";
  private static final long HORIZON = Duration.ofMinutes(15).toMillis();

  /** When the clocks go back, nfcapd appends to the files of an hour ago. */
  private static final long MEMORY = Duration.ofHours(2).toMillis();

  /** No path holds it. */
  private static final char SEPARATOR = '\0';

  /**
   * One file's.
   *
   * @param written when it was last written
   * @param size its length once it is read to the end, and unknown before
   * @param flows how many were delivered
   * @param checksum of those flows
   */
  record Progress(long written, long size, long flows, long checksum) {}

  private final Map<String, Progress> files = new TreeMap<>();
  private long horizon;

  /** The files, spelled out. They change far less often than the position is asked for. */
  private @Nullable String listed;

  DirectoryPosition(long horizon) {
    this.horizon = horizon;
  }

  static DirectoryPosition parse(String folder, String text) throws BadInputException {
    List<String> fields = Splitter.on(SEPARATOR).splitToList(text);
    boolean current = fields.get(0).equals(VERSION);
    DirectoryPosition position = new DirectoryPosition(number(folder, fields, current ? 1 : 0));
    for (int i = 2; i < fields.size(); i += current ? 5 : 2) {
      long written = number(folder, fields, i + 1);
      // Version 1 counts the flows of its first file alone, and only while that is being read.
      long flows = number(folder, fields, current ? i + 3 : 1);
      position.put(
          fields.get(i),
          current
              ? new Progress(
                  written, number(folder, fields, i + 2), flows, number(folder, fields, i + 4))
              : new Progress(written, UNKNOWN, i == 2 && flows > 0 ? flows : UNKNOWN, UNKNOWN));
    }
    return position;
  }

  private static long number(String folder, List<String> fields, int at) throws BadInputException {
    Long number = at < fields.size() ? Longs.tryParse(fields.get(at)) : null;
    if (number == null) {
      throw new BadInputException(
          folder, "its stored position is of another version", "run the version that wrote it");
    }
    return number;
  }

  @Nullable Progress get(String name) {
    return files.get(name);
  }

  void put(String name, Progress progress) {
    files.put(name, progress);
    listed = null;
  }

  /** Whether a file is new, unfinished, or changed since it was read. */
  boolean lacks(String name, long written, long size) {
    Progress known = files.get(name);
    return known == null ? written >= horizon : known.written() != written || known.size() != size;
  }

  /** Whether a file last written then may still be listed. */
  boolean remembers(long written) {
    return written >= horizon - MEMORY;
  }

  /** Every file that was last written before this time has been read. */
  void reached(long written) {
    horizon = Math.max(horizon, written - HORIZON);
    files.values().removeIf(file -> !remembers(file.written()));
    listed = null;
  }

  /** With a file that is being read, which replaces any entry of its name. */
  String with(String name, Progress progress) {
    return this + spell(name, progress);
  }

  private static String spell(String name, Progress file) {
    return Joiner.on(SEPARATOR)
        .join("", name, file.written(), file.size(), file.flows(), file.checksum());
  }

  @Override
  public String toString() {
    if (listed == null) {
      StringBuilder text = new StringBuilder(VERSION).append(SEPARATOR).append(horizon);
      files.forEach((name, file) -> text.append(spell(name, file)));
      listed = text.toString();
    }
    return listed;
  }
}
