package org.sepia.net.internal.wire;

/**
 * The other end broke the wire format. The message completes a sentence that begins with its name.
 */
public final class WireException extends RuntimeException {
  /** What it did, such as "sent a frame that is cut short". */
  public WireException(String deed) {
    super(deed);
  }
}
