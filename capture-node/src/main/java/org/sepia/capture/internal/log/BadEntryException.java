package org.sepia.capture.internal.log;

/** One entry of a log cannot be read. The message names the cause and quotes none of the data. */
public final class BadEntryException extends Exception {
  BadEntryException(String cause) {
    // A damaged file may throw one for each line, and nobody reads the trace.
    super(cause, null, false, false);
  }
}
