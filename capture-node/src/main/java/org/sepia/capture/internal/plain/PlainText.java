package org.sepia.capture.internal.plain;

import com.google.common.primitives.ImmutableLongArray;
import java.io.InputStream;
import java.util.List;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.indicator.Indicator;
import org.sepia.files.internal.Unicode;

/**
 * A text file that is a vector or a table. The content cannot say which ({@code 80,3} is both), so
 * the caller asks for the one it needs.
 */
public final class PlainText {
  /** The largest value or weight, 2^62. */
  public static final long LARGEST = 1L << 62;

  /**
   * At least one value, scaled by so many decimal places, and a sentence on each line that was
   * passed over.
   */
  public record Vector(ImmutableLongArray values, int decimals, List<String> warnings) {}

  /** A key as it is written, with its weight. Other rows may have the same key. */
  public record Row(String key, long weight, int line) {}

  /** Takes the rows of a table in file order. A later row may still have the file refused. */
  public interface RowSink {
    void add(Row row) throws BadInputException;
  }

  /**
   * What else reading a table has shown.
   *
   * @param weighted whether any row gave its weight
   * @param warnings a sentence on each doubtful line
   */
  public record Remarks(boolean weighted, List<String> warnings) {}

  private final String name;
  private final Lines lines;

  /** Reads {@code in} to its end; {@code name} is what messages call the file. */
  public PlainText(String name, InputStream in) throws BadInputException {
    this.name = name;
    lines = new Lines(name, in);
  }

  /** Decodes the first bytes of a file as they would be if it were read as plain text. */
  public static String preview(byte[] start) {
    return TextLine.PADDING.trimLeadingFrom(Unicode.decode(start));
  }

  /** Reads the file as non-negative integers, all on one line or one a line. */
  public Vector asVector() throws BadInputException {
    return asVector(NumberSyntax.COUNTS);
  }

  /** The same, with these numbers allowed. */
  public Vector asVector(NumberSyntax numbers) throws BadInputException {
    return VectorParser.parse(name, lines.significant(), numbers);
  }

  /** Reads the file as keys with weights. An empty file is a table without rows. */
  public Remarks asTable(TableOptions options, RowSink sink) throws BadInputException {
    TableRows out = new TableRows(sink);
    if (options.exactKeys() && !options.namesColumns()) {
      Tables.read(lines.significant(), out);
      return out.finish();
    }
    Statements statements = new Statements(lines);
    ColumnReader columns = new ColumnReader(statements, out);
    if (options.namesColumns()) {
      columns.read(options.keyColumn(), options.weightColumn());
    } else if (!columns.readIfKeyIsNamed()) {
      new ListReader(statements, out).read();
    }
    TextLine comment = statements.doubtfulComment();
    if (comment != null) {
      out.warn(comment, "is taken as a comment; quote a key that begins with #");
    }
    return out.finish();
  }

  /** Whether its numbers are all IPv4 addresses too, as 192.168.100.200 and 192.000.002.001 are. */
  public boolean listsAddresses() {
    List<TextLine> sample = new Statements(lines).sample();
    return sample.stream().anyMatch(PlainText::isAddress)
        && sample.stream()
            .dropWhile(line -> ColumnNames.couldBeOne(line.text()))
            .allMatch(PlainText::isAddress);
  }

  private static boolean isAddress(TextLine line) {
    List<String> cells = line.tryCells(',').orElse(List.of());
    return cells.size() == 1 && Indicator.of(cells.get(0)).kind() == Indicator.Kind.IPV4;
  }

  /** The likelier reading, for when no protocol has asked for one: numbers in a row or a column. */
  public boolean resemblesVector() {
    return VectorParser.resembles(lines.significant());
  }
}
