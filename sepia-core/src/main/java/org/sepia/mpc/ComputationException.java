package org.sepia.mpc;

/**
 * A computation could not finish: a peer failed, went silent or ran different code. The message is
 * shown to other peers and to operators, so it never holds a secret.
 */
public final class ComputationException extends RuntimeException {
  /** A failure described by a sentence that holds nothing private. */
  public ComputationException(String message) {
    super(message);
  }

  /** A failure with a cause, which stays on this peer. */
  public ComputationException(String message, Throwable cause) {
    super(message, cause);
  }
}
