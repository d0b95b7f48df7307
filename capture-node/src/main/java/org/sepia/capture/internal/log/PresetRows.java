package org.sepia.capture.internal.log;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * The rows of a {@link FieldPreset}: in any order under a header that names the columns, and
 * otherwise in one of its layouts. Nothing is guessed, since a source looks just like a
 * destination.
 */
final class PresetRows implements EntryParser {
  private static final Pattern HEADER = Pattern.compile("[a-zA-Z\"$][\\w\"${}, \\t-]*+");
  private static final Splitter NAMES =
      Splitter.on(CharMatcher.anyOf(", \t\"${}")).omitEmptyStrings();
  private static final Splitter WORDS = Splitter.on(CharMatcher.anyOf(" \t")).omitEmptyStrings();
  private static final RowSplitter COMMAS = new RowSplitter(',');
  private static final int FEWEST_FIELDS = 3;
  private static final int LONGEST_ROW = 256 << 10;

  private final FieldPreset preset;
  private final LogTime time;
  private List<String> header = List.of();

  PresetRows(FieldPreset preset, LogTime time) {
    this.preset = preset;
    this.time = time;
  }

  /** The columns that a header names, in lower case and with underscores; none for another line. */
  static List<String> header(FieldPreset preset, String line) {
    if (!HEADER.matcher(line).matches()) {
      return List.of();
    }
    List<String> names = NAMES.splitToList(Ascii.toLowerCase(line).replace('-', '_'));
    return preset.knows(names) >= FEWEST_FIELDS ? names : List.of();
  }

  /** The first columns of a row in one of the layouts, or none. */
  static List<String> layout(FieldPreset preset, String line) {
    return preset.layouts().stream()
        .filter(layout -> line.length() <= LONGEST_ROW && layout.start().matcher(line).lookingAt())
        .map(FieldPreset.Layout::columns)
        .findFirst()
        .orElse(List.of());
  }

  @Override
  public boolean parse(String entry, FlowRecord record) throws BadEntryException {
    List<String> named = header(preset, entry);
    if (!named.isEmpty()) {
      header = named;
      return false;
    }
    List<String> columns = header.isEmpty() ? layout(preset, entry) : header;
    if (columns.isEmpty()) {
      throw new BadEntryException(
          "it is cut off, or its columns are in a custom order and no header line names them");
    }
    // Snort 3 has a space between the comma and an opening quote.
    List<String> row =
        entry.indexOf(',') < 0
            ? WORDS.splitToList(entry)
            : COMMAS.cells(entry.replace(", \"", ",\""));
    if (!header.isEmpty() || row.size() < columns.size()) {
      RowSplitter.checked(row, columns.size());
    }
    return preset.read(
        new EntryFields(
            name -> {
              int column = columns.indexOf(name);
              String cell = column < 0 ? "" : row.get(column);
              return cell.isEmpty() || cell.equals("-") ? null : cell;
            }),
        time,
        record);
  }

  @Override
  public List<String> cautions() {
    List<String> missing =
        Stream.of("src", "dst", "proto")
            .map(field -> preset.synonyms().getOrDefault(field, List.of()))
            .filter(names -> Collections.disjoint(names, header))
            .map(names -> names.get(0))
            .toList();
    return header.isEmpty() || header.contains("src_ap") || missing.isEmpty()
        ? List.of()
        : List.of("there is no column for " + String.join(", ", missing));
  }
}
