package org.sepia.capture.internal.log;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.ImmutableIntArray;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.Download;
import org.sepia.capture.internal.flow.FlowRecord;

/** A table with the columns time, object and bytes, and perhaps offset and size, in any order. */
final class DownloadRows implements EntryParser {
  private static final List<String> NAMES = List.of("time", "object", "bytes", "offset", "size");
  private static final int TIME = 0;
  private static final int OBJECT = 1;
  private static final int BYTES = 2;
  private static final int OFFSET = 3;
  private static final int SIZE = 4;

  /** The position of each of the {@link #NAMES}, or -1. */
  private record Header(
      String line, char separator, RowSplitter splitter, int width, ImmutableIntArray columns) {
    static Optional<Header> of(String line) {
      for (char separator : ",;\t".toCharArray()) {
        List<String> cells =
            Splitter.on(separator)
                .trimResults(CharMatcher.anyOf(" \"\ufeff"))
                .splitToList(Ascii.toLowerCase(line));
        if (cells.containsAll(NAMES.subList(TIME, OFFSET))) {
          ImmutableIntArray columns =
              ImmutableIntArray.copyOf(NAMES.stream().mapToInt(cells::indexOf));
          return Optional.of(
              new Header(line, separator, new RowSplitter(separator), cells.size(), columns));
        }
      }
      return Optional.empty();
    }
  }

  private final LogTime time;
  private @Nullable Header header;
  private long empty;

  /** The current row's cells lie in this text, each after one bound and up to the next. */
  private String text = "";

  private int[] bounds = {};

  DownloadRows(LogTime time) {
    this.time = time;
  }

  static boolean isHeader(String line) {
    return Header.of(line).isPresent();
  }

  @Override
  public boolean parse(String entry, FlowRecord record) throws BadEntryException {
    if (header == null) {
      header = Header.of(entry).orElseThrow(() -> new BadEntryException("it is above the header"));
      bounds = new int[header.width() + 1];
      return false;
    }
    if (entry.equals(header.line())) {
      return false; // files were joined
    }
    split(header, entry);
    ImmutableIntArray columns = header.columns();
    String object = cell(columns.get(OBJECT));
    if (object.isEmpty()) {
      throw new BadEntryException("it has no object");
    }
    long bytes = number(columns, BYTES);
    long offset = number(columns, OFFSET);
    long size = number(columns, SIZE);
    if (size > 0 && offset + bytes > size) {
      throw new BadEntryException("its offset and bytes reach beyond its size");
    }
    record.startMillis = record.endMillis = millis(columns.get(TIME));
    record.download = new Download(object, offset, bytes, size);
    empty += bytes == 0 ? 1 : 0;
    return bytes > 0;
  }

  /** A row without quotes is not cut into strings, which would take most of the time. */
  private void split(Header header, String entry) throws BadEntryException {
    text = entry;
    bounds[0] = -1;
    int found = 0;
    for (int at = -1; found < header.width() && at < entry.length(); ) {
      at = entry.indexOf(header.separator(), at + 1);
      bounds[++found] = at = at < 0 ? entry.length() : at;
    }
    if (found < header.width() || bounds[found] < entry.length() || entry.indexOf('"') >= 0) {
      List<String> cells = RowSplitter.checked(header.splitter().cells(entry), header.width());
      text = String.join(",", cells);
      for (int i = 0; i < header.width(); i++) {
        bounds[i + 1] = bounds[i] + 1 + cells.get(i).length();
      }
    }
  }

  private String cell(int column) {
    return text.substring(bounds[column] + 1, bounds[column + 1]).strip();
  }

  /** An offset or a size that is left out is 0. */
  private long number(ImmutableIntArray columns, int name) throws BadEntryException {
    int column = columns.get(name);
    long number = column < 0 ? 0 : digits(bounds[column] + 1, bounds[column + 1]);
    if (number >= 0) {
      return number;
    }
    String cell = cell(column);
    return cell.isEmpty() && name != BYTES
        ? 0
        : EntryFields.number(NAMES.get(name), cell, Download.LARGEST);
  }

  private long millis(int column) throws BadEntryException {
    long seconds = digits(bounds[column] + 1, bounds[column + 1]);
    return seconds >= 0 && seconds <= Integer.MAX_VALUE
        ? 1000 * seconds
        : time.parseAny(cell(column));
  }

  /** The value of 1 to 15 digits, or -1 for anything else. */
  private long digits(int from, int to) {
    long value = 0;
    int outside = 0;
    for (int i = from; i < to; i++) {
      int digit = text.charAt(i) - '0';
      outside |= digit | (9 - digit);
      value = 10 * value + digit;
    }
    return outside < 0 || to == from || to - from > 15 ? -1 : value;
  }

  @Override
  public List<String> cautions() {
    return empty == 0 ? List.of() : List.of("rows of 0 bytes (" + empty + ") are left out");
  }
}
