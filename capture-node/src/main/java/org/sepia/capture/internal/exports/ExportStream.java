package org.sepia.capture.internal.exports;

import org.sepia.capture.internal.flow.Prefix;

/**
 * One stream of datagrams, with its own templates and sequence numbers.
 *
 * @param domain v5's engine, v9's source ID, IPFIX's observation domain, or sFlow's agent
 */
record ExportStream(Prefix exporter, int port, ExportFormat format, long domain) {
  private static final int ANY = -1;

  ExportStream onAnyPort() {
    return new ExportStream(exporter, ANY, format, domain);
  }

  ExportStream inAnyDomain() {
    return new ExportStream(exporter, ANY, format, ANY);
  }
}
