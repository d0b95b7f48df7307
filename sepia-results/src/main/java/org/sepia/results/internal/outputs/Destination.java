package org.sepia.results.internal.outputs;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Takes conclusions one at a time. The caller waits for nothing but the local disk. */
public interface Destination {
  /**
   * How an attempt ended.
   *
   * @param problem null if it worked, or else a sentence that holds no secret
   * @param lasting whether this conclusion would never be taken
   */
  record Answer(@Nullable String problem, boolean lasting) {
    public static final Answer TAKEN = new Answer(null, false);
  }

  /** Offers a conclusion's JSON object. The future completes soon, and always with an answer. */
  CompletableFuture<Answer> send(String json);
}
