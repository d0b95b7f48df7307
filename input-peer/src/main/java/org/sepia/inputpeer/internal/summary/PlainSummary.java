package org.sepia.inputpeer.internal.summary;

import static org.sepia.capture.internal.BadInputException.quote;

import com.google.common.primitives.ImmutableLongArray;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.plain.PlainText;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/** The running sum of plain vectors, or of plain tables. Here the text of a row becomes its key. */
final class PlainSummary {
  private final Input.Kind kind;
  private final NeverShare neverShare;
  private final List<String> warnings = new ArrayList<>();
  private final HeavyKeys<Key> events = HeavyKeys.ofKeys();
  private @Nullable Summary finished;
  private long withheld;
  private long[] values = new long[0];
  private String firstVector = "";

  PlainSummary(Input.Kind kind, NeverShare neverShare) {
    this.kind = kind;
    this.neverShare = neverShare;
  }

  void add(String name, PlainText text) throws BadInputException {
    if (kind == Input.Kind.VECTOR) {
      add(name, text.asVector());
    } else {
      add(name, text.asTable());
    }
  }

  HeavyKeys<?> table() {
    return events;
  }

  /** Nothing is added after this. */
  Summary finish(String name) {
    if (finished == null) {
      Optional<String> loss = events.loss(BadInputException.escape(name) + ": the table");
      loss.ifPresent(warnings::add);
      int keys = events.size();
      Input table = HeavyKeys.drain(events, key -> !neverShare.covers(key));
      withheld = (long) keys - table.size();
      Input input = kind == Input.Kind.VECTOR ? Input.vector(values) : table;
      finished = new Summary(input, List.of(), warnings, loss.isPresent());
    }
    return finished;
  }

  long withheld() {
    return withheld;
  }

  private void add(String name, PlainText.Vector vector) throws BadInputException {
    ImmutableLongArray more = vector.values();
    if (values.length == 0) {
      values = new long[more.length()];
      firstVector = name;
    }
    if (more.length() != values.length) {
      throw new BadInputException(
          name,
          "the vector has "
              + more.length()
              + " values, but that in "
              + firstVector
              + " has "
              + values.length,
          "give every vector the same length");
    }
    for (int i = 0; i < values.length; i++) {
      try {
        values[i] = Accumulator.sum(values[i], more.get(i));
      } catch (ArithmeticException e) {
        throw tooLarge(name + ", value " + (i + 1), "the folder's values in this position");
      }
    }
    warnings.addAll(vector.warnings());
  }

  /** Rows that spell one address differently meet here for the first time. */
  private void add(String name, PlainText.Table table) throws BadInputException {
    for (PlainText.Row row : table.rows()) {
      try {
        events.add(Key.parse(row.key()), row.weight());
      } catch (ArithmeticException e) {
        throw tooLarge(name + ", line " + row.line(), "the weights of " + quote(row.key()));
      } catch (IllegalArgumentException e) {
        // Of the keys that a table can hold, only the overlong are refused.
        throw new BadInputException(
            name + ", line " + row.line(),
            "the key is longer than " + Key.MAX_BYTES + " bytes",
            "shorten it");
      }
    }
    warnings.addAll(table.warnings());
  }

  private static BadInputException tooLarge(String place, String what) {
    return new BadInputException(place, what + " add up to more than 2^62", "use a coarser unit");
  }
}
