package org.sepia.capture.internal.stream;

import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;

/**
 * A stream that is configured and not yet open.
 *
 * @param name says which it is, as in {@code listen 192.0.2.1:2055}; its position is stored by it
 */
public record FlowSource(String name, Opener opener) {
  /** Binds the socket or opens the file, on the thread that will poll. */
  @FunctionalInterface
  public interface Opener {
    /** From a {@link FlowStream#position}, or with null for the first time. */
    FlowStream open(@Nullable String position) throws BadInputException;
  }
}
