package org.sepia.capture.internal.exports;

/**
 * What the header of a NetFlow v9 or IPFIX message says of its records.
 *
 * @param uptime the exporter's at the time of export, or {@link #NO_UPTIME}
 */
record ExportHeader(ExportStream stream, long exportMillis, long uptime) {
  static final long NO_UPTIME = -1;

  boolean isIpfix() {
    return stream.format() == ExportFormat.IPFIX;
  }
}
