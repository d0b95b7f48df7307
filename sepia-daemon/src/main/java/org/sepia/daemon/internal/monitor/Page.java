package org.sepia.daemon.internal.monitor;

/** An answer of the monitor. Text that came from elsewhere must have been escaped for its type. */
public record Page(int status, String contentType, String body) {
  static Page text(int status, String lines) {
    return new Page(status, "text/plain; charset=utf-8", lines + "\n");
  }
}
