package org.sepia.capture.internal.source;

import java.util.HashMap;
import java.util.Map;
import org.sepia.capture.internal.indicator.Indicator;
import org.sepia.capture.internal.indicator.KeyCounts;
import org.sepia.capture.internal.plain.TableOptions;

/** Counts the keys of some files: as each file spells them, and as they would be shared. */
final class KeyCensus {
  /** Stands for a key that has only been written in other ways. */
  private static final int NO_FILE = 0;

  /** Each spelling, with the last file that has it. */
  private final Map<String, Integer> spellings = new HashMap<>();

  private final KeyCounts kinds = new KeyCounts();
  private int file = NO_FILE;
  private long respelled;

  void beginFile() {
    file++;
  }

  /** Returns whether the spelling is new to this file. */
  boolean add(String spelling, TableOptions options) {
    if (!options.exactKeys()) {
      Indicator key = Indicator.of(spelling);
      respelled += key.text().equals(spelling) ? 0 : 1;
      if (spellings.putIfAbsent(key.text(), NO_FILE) == null) {
        kinds.add(key.kind());
      }
    }
    Integer last = spellings.put(spelling, file);
    return last == null || last != file;
  }

  Map<String, Long> kinds() {
    return kinds.byName();
  }

  long respelled() {
    return respelled;
  }
}
