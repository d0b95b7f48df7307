package org.sepia.internal.engine;

import com.google.common.base.Throwables;

/**
 * A check between privacy peers has failed, here or by another member's report. No input peer can
 * bring that about, so a privacy peer cheats or is faulty; the check does not say which. It leaves
 * a session as the cause of a {@link ComputationException}, and calls for an alarm.
 */
public final class FailedCheckException extends RuntimeException {
  FailedCheckException(String sentence) {
    super(sentence);
  }

  /** Whether a session's failure is an alarm. */
  public static boolean isBehind(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(FailedCheckException.class::isInstance);
  }
}
