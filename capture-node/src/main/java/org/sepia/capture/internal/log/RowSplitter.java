package org.sepia.capture.internal.log;

import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Cuts lines into cells at one separator. */
final class RowSplitter {
  private static final CsvMapper CSV = new CsvMapper();

  private final Splitter bare;
  private final ObjectReader quoted;

  RowSplitter(char separator) {
    bare = Splitter.on(separator).trimResults();
    quoted =
        CSV.readerFor(String[].class).with(CsvSchema.emptySchema().withColumnSeparator(separator));
  }

  List<String> cells(String line) throws BadEntryException {
    if (line.indexOf('"') < 0) {
      return bare.splitToList(line);
    }
    try {
      return Stream.of(quoted.<String[]>readValue(line)).map(String::strip).toList();
    } catch (IOException e) {
      throw new BadEntryException("its quotes do not pair up");
    }
  }

  /** Refuses a row that is cut off or run together with another. Empty cells may trail. */
  static List<String> checked(List<String> row, int width) throws BadEntryException {
    if (row.size() < width || !row.subList(width, row.size()).stream().allMatch(String::isEmpty)) {
      throw new BadEntryException("it has " + row.size() + " cells, and the header " + width);
    }
    return row;
  }
}
