package org.sepia.inputpeer.internal.summary;

import static org.sepia.capture.internal.BadInputException.quote;

import com.google.common.math.LongMath;
import com.google.common.primitives.ImmutableLongArray;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.plain.NumberSyntax;
import org.sepia.capture.internal.plain.PlainText;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/** The running sum of plain vectors, or of plain tables. Here the text of a row becomes its key. */
final class PlainSummary {
  private final Input.Kind kind;
  private final TableOptions options;
  private final NumberSyntax numbers;
  private final NeverShare neverShare;
  private final List<String> warnings = new ArrayList<>();
  private final HeavyKeys events = HeavyKeys.ofKeys();
  private @Nullable Summary finished;
  private long withheld;
  private long respelled;
  private long[] values = new long[0];
  private int decimals;
  private String firstVector = "";

  PlainSummary(Input.Kind kind, Settings settings, NeverShare neverShare) {
    this.options = settings.table();
    this.numbers = settings.numbers();
    this.kind = kind;
    this.neverShare = neverShare;
  }

  void add(String name, PlainText text) throws BadInputException {
    if (kind == Input.Kind.EVENTS) {
      warnings.addAll(text.asTable(options, row -> add(name, row)).warnings());
    } else if (options.namesColumns()) {
      throw new BadInputException(
          name,
          "a vector is needed, and --key-column and --weight-column are for tables",
          "leave them out, or use a protocol that takes events");
    } else {
      PlainText.Vector vector = text.asVector(numbers);
      if (!options.exactKeys() && text.listsAddresses()) {
        throw new BadInputException(
            name,
            "its values could be numbers or addresses",
            "write numbers with digits only, or use a protocol that takes events");
      }
      add(name, vector);
    }
  }

  HeavyKeys table() {
    return events;
  }

  /** Nothing is added after this. */
  Summary finish(String name) {
    if (finished == null) {
      Optional<String> loss = events.loss(BadInputException.escape(name) + ": the table");
      loss.ifPresent(warnings::add);
      int keys = events.size();
      Input table = events.drain(key -> !neverShare.covers(key));
      withheld = (long) keys - table.size();
      Input input = kind == Input.Kind.VECTOR ? Input.scaled(decimals, values) : table;
      finished = new Summary(input, List.of(), warnings, loss.isPresent());
    }
    return finished;
  }

  /** How many rows had their key written in another way. */
  long respelled() {
    return respelled;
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
    int places = Math.max(decimals, vector.decimals());
    long ownFactor = LongMath.pow(10, places - decimals);
    long factor = LongMath.pow(10, places - vector.decimals());
    decimals = places;
    for (int i = 0; i < values.length; i++) {
      try {
        values[i] =
            Math.addExact(
                Math.multiplyExact(values[i], ownFactor), Math.multiplyExact(more.get(i), factor));
        if (Math.absExact(values[i]) > PlainText.LARGEST) {
          throw new ArithmeticException();
        }
      } catch (ArithmeticException e) {
        throw tooLarge(name + ", value " + (i + 1), "the folder's values in this position");
      }
    }
    warnings.addAll(vector.warnings());
  }

  /** Rows that spell one key differently meet here for the first time. */
  void add(String name, PlainText.Row row) throws BadInputException {
    String text = options.respell(row.key());
    respelled += text.equals(row.key()) ? 0 : 1;
    try {
      events.add(key(name, row, text), row.weight());
    } catch (ArithmeticException e) {
      throw tooLarge(name, row);
    }
  }

  /** The key of a row whose text is respelled already, if it is to be. */
  static Key key(String name, PlainText.Row row, String text) throws BadInputException {
    try {
      long address = Prefix.plainIpv4(text); // far quicker
      return address >= 0 ? Key.ipv4((int) address) : Key.parse(text);
    } catch (IllegalArgumentException e) {
      // Of the keys that a table can hold, only the overlong are refused.
      throw new BadInputException(
          name + ", line " + row.line(),
          "the key is longer than " + Key.MAX_BYTES + " bytes",
          "shorten it");
    }
  }

  static BadInputException tooLarge(String name, PlainText.Row row) {
    return tooLarge(name + ", line " + row.line(), "the weights of " + quote(row.key()));
  }

  private static BadInputException tooLarge(String place, String what) {
    return new BadInputException(place, what + " add up to more than 2^62", "use a coarser unit");
  }
}
