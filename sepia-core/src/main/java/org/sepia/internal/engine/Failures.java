package org.sepia.internal.engine;

import com.google.common.base.Preconditions;
import java.util.List;
import org.sepia.mpc.ComputationException;

/** Words for a failure that are safe to log and to send to other peers. */
public final class Failures {
  private static final List<String> ENGINE =
      List.of("org.sepia.internal.", "org.sepia.mpc.", "java.", "jdk.", "com.google.");

  private Failures() {}

  /**
   * What went wrong and where in the protocol's code. The engine's own messages hold only public
   * parameters. Any other exception's message could hold a secret, so only its class is named.
   */
  public static String describe(String peer, Throwable failure) {
    String message = failure.getMessage();
    String what;
    if (failure instanceof OutOfMemoryError) {
      what =
          peer + " ran out of memory. Give Java a larger heap (-Xmx), or lower the job's bounds.";
    } else if (message != null
        && (failure instanceof ComputationException || failure instanceof FailedCheckException)) {
      what = message;
    } else if (message != null && isEnginesComplaint(failure)) {
      what = peer + " failed: " + message;
    } else {
      what = peer + " failed with " + failure.getClass().getName() + ".";
    }
    return what.contains(" [at ") ? what : what + place(failure);
  }

  /** Whether the engine refused an argument: its checks are all Guava preconditions. */
  private static boolean isEnginesComplaint(Throwable failure) {
    StackTraceElement[] stack = failure.getStackTrace();
    return stack.length > 1
        && stack[0].getClassName().equals(Preconditions.class.getName())
        && stack[1].getClassName().startsWith("org.sepia.")
        && isEngine(stack[1]);
  }

  private static String place(Throwable failure) {
    for (StackTraceElement frame : failure.getStackTrace()) {
      if (frame.getClassName().equals(Session.class.getName())) {
        break; // what lies below is the peer that started the computation
      }
      if (!isEngine(frame)) {
        return " [at " + frame.getFileName() + ":" + frame.getLineNumber() + "]";
      }
    }
    return "";
  }

  private static boolean isEngine(StackTraceElement frame) {
    return ENGINE.stream().anyMatch(frame.getClassName()::startsWith);
  }
}
