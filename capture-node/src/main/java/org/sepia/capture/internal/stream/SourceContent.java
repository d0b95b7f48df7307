package org.sepia.capture.internal.stream;

/**
 * What a job needs of a source. One that lacks it would give zeros, as if the network were quiet.
 */
public enum SourceContent {
  FLOWS("flows"),
  /** Flows with the sizes of their first packets. */
  SIZES("flows metered from packets"),
  ALERTS("alerts"),
  QUERIES("DNS queries"),
  REQUESTS("requests for objects"),
  /** What a pattern or a field path picks from a log. */
  KEYS("keys"),
  HANDSHAKES("TLS handshakes");

  private final String words;

  SourceContent(String words) {
    this.words = words;
  }

  @Override
  public String toString() {
    return words;
  }
}
