package org.sepia.capture.internal.exports;

import org.sepia.capture.internal.flow.Prefix;

/**
 * One stream of datagrams, with its own templates and sequence numbers.
 *
 * @param domain v5's engine, v9's source ID, IPFIX's observation domain, or sFlow's agent
 */
record Origin(Prefix exporter, int port, ExportFormat format, long domain) {
  private static final int ANY = -1;

  Origin onAnyPort() {
    return new Origin(exporter, ANY, format, domain);
  }

  Origin inAnyDomain() {
    return new Origin(exporter, ANY, format, ANY);
  }
}
