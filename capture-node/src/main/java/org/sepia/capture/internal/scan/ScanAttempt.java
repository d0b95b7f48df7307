package org.sepia.capture.internal.scan;

import com.google.common.base.Ascii;
import java.net.InetSocketAddress;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.tls.Handshake;

/**
 * What came of one connection, or why none was made.
 *
 * @param serverName as sent in SNI, or null
 * @param handshake as far as it went, if the server said hello
 * @param chainHash of all the certificates as they were sent, or empty
 * @param cause the outcome in words, or empty if it completed
 */
public record ScanAttempt(
    ScanTarget target,
    @Nullable String serverName,
    Instant time,
    @Nullable InetSocketAddress client,
    @Nullable InetSocketAddress server,
    @Nullable Handshake handshake,
    String chainHash,
    ScanOutcome outcome,
    String cause) {

  /** How an attempt ended. */
  public enum ScanOutcome {
    COMPLETED,
    /** Older than TLS 1.2, but completed. */
    OLD_VERSION,
    UNRESOLVED,
    OUTSIDE_PREFIXES,
    REFUSED,
    UNREACHABLE,
    TIMEOUT,
    CLOSED,
    NOT_TLS,
    ALERT,
    PROTOCOL_ERROR;

    /**
     * Whether the handshake was finished, which shows that the server has its certificate's key.
     */
    public boolean isFinished() {
      return this == COMPLETED || this == OLD_VERSION;
    }

    @Override
    public String toString() {
      return Ascii.toLowerCase(name()).replace('_', '-');
    }
  }
}
