package org.sepia.capture.internal.plain;

import com.google.common.primitives.ImmutableLongArray;
import java.io.InputStream;
import java.util.List;
import org.sepia.capture.internal.BadInputException;
import org.sepia.files.internal.Unicode;

/**
 * A text file that is a vector or a table. The content cannot say which ({@code 80,3} is both), so
 * the caller asks for the one it needs.
 */
public final class PlainText {
  /** The largest value or weight, 2^62. */
  public static final long LARGEST = 1L << 62;

  /** At least one value, and a sentence on each line that was passed over. */
  public record Vector(ImmutableLongArray values, List<String> warnings) {}

  /** One row for each spelling of a key, in file order, and a sentence on each doubtful line. */
  public record Table(List<Row> rows, List<String> warnings) {}

  /** A key, the sum of its weights, and the line on which it first appears. */
  public record Row(String key, long weight, int line) {}

  private final String name;
  private final List<TextLine> lines;

  /** Reads {@code in} to its end; {@code name} is what messages call the file. */
  public PlainText(String name, InputStream in) throws BadInputException {
    this.name = name;
    lines = Lines.read(name, in);
  }

  /** Decodes the first bytes of a file as they would be if it were read as plain text. */
  public static String preview(byte[] start) {
    return TextLine.PADDING.trimLeadingFrom(Unicode.decode(start));
  }

  /** Reads the file as non-negative integers, all on one line or one a line. */
  public Vector asVector() throws BadInputException {
    return VectorParser.parse(name, lines);
  }

  /** Reads the file as {@code key,weight} rows. An empty file is a table without rows. */
  public Table asTable() throws BadInputException {
    return Tables.parse(lines);
  }

  /** The likelier reading, for when no protocol has asked for one: numbers in a row or a column. */
  public boolean resemblesVector() {
    return VectorParser.resembles(lines);
  }
}
