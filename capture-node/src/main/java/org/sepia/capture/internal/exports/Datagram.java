package org.sepia.capture.internal.exports;

import org.sepia.capture.internal.flow.Prefix;

/**
 * A UDP payload, which lies in {@code data} from {@code start} to just before {@code end}.
 *
 * @param sender a single address
 */
@SuppressWarnings("ArrayRecordComponent") // a view of a buffer, never compared
public record Datagram(
    Prefix sender, int port, long arrivalMillis, byte[] data, int start, int end) {
  private static final long YEAR_2000 = 946_684_800_000L;

  ExportStream stream(ExportFormat format, long domain) {
    return new ExportStream(sender, port, format, domain);
  }

  /** The time in the header, unless the exporter's clock was never set. */
  long exportMillis(long stated) {
    return stated < YEAR_2000 ? arrivalMillis : stated;
  }
}
