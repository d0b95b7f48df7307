package org.sepia.capture.internal.log;

import java.util.List;
import org.sepia.capture.internal.flow.FlowRecord;

/** Makes records of the entries of one file, which it must see in order, as headers govern rows. */
@FunctionalInterface
public interface EntryParser {
  /** Fills a cleared record, or returns false if the entry is sound and is no flow or alert. */
  boolean parse(String entry, FlowRecord record) throws BadEntryException;

  /** Clauses on what the file as a whole lacks. */
  default List<String> cautions() {
    return List.of();
  }
}
