package org.sepia.capture.internal.log;

import java.util.List;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;

/** Makes records of the entries of one file, which it must see in order, as headers govern rows. */
@FunctionalInterface
public interface EntryParser {
  /** Fills a cleared record, or returns false if the entry is sound and is no record. */
  boolean parse(String entry, FlowRecord record) throws BadEntryException;

  /** Whether an entry so far, though no record, showed that this is the right parser. */
  default boolean recognisedAny() {
    return false;
  }

  /** Refuses a whole file that gave no record, if that shows that it was misread. */
  default void checkNothingIsRight(String file) throws BadInputException {}

  /** Clauses on what the file as a whole lacks. */
  default List<String> cautions() {
    return List.of();
  }
}
