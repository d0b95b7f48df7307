package org.sepia.capture.internal.nfcapd;

/** A record contradicts itself. The reader, which knows where the record is, adds the place. */
final class DamagedRecordException extends Exception {
  private final String reason;

  DamagedRecordException(String reason) {
    super(reason);
    this.reason = reason;
  }

  String reason() {
    return reason;
  }
}
