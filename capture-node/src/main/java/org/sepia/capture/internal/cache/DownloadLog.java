package org.sepia.capture.internal.cache;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.Download;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.source.Source;
import org.sepia.capture.internal.stream.SourceContent;

/** One log, read one download ahead so that several can be merged by time. */
final class DownloadLog {
  /** A server may log a long download under the time at which it began. */
  private static final long DISORDER_MILLIS = Duration.ofHours(1).toMillis();

  final FlowRecord record = new FlowRecord();

  /** Among the logs; it decides between equal times. */
  final int position;

  private final String name;
  private final FlowReader reader;
  private long latest;
  private long others;
  private long disordered;
  private long withoutOffset;

  DownloadLog(Source source, int position) throws BadInputException {
    if (!source.contents().contains(SourceContent.REQUESTS)) {
      throw new BadInputException(
          source.name(),
          "this is no access log of nginx, Apache or Squid",
          "give one, or a table with the header time,object,bytes");
    }
    this.position = position;
    name = BadInputException.escape(source.name());
    reader = source.flows();
  }

  /** Moves {@link #record} to the next download, or returns false. */
  boolean advance() throws BadInputException {
    while (reader.next(record)) {
      if (record.download != null) {
        disordered += record.endMillis < latest - DISORDER_MILLIS ? 1 : 0;
        latest = Math.max(latest, record.endMillis);
        withoutOffset += record.download.offset() == Download.UNKNOWN_OFFSET ? 1 : 0;
        return true;
      }
      others++;
    }
    return false;
  }

  List<String> warnings() {
    List<String> warnings = new ArrayList<>(reader.warnings());
    if (others > 0) {
      warnings.add(
          name + ": errors and other lines that are no download (" + others + ") are left out.");
    }
    if (withoutOffset > 0) {
      warnings.add(
          name
              + ": partial downloads without a range ("
              + withoutOffset
              + ") are taken to start at byte 0, which flatters any cache; log Content-Range at the end of the line.");
    }
    if (disordered > 0) {
      warnings.add(
          name
              + ": requests over an hour before an earlier line ("
              + disordered
              + ") are replayed where they stand; sort the log by time.");
    }
    return warnings;
  }
}
