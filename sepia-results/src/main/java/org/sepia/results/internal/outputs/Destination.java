package org.sepia.results.internal.outputs;

import com.google.common.base.Throwables;
import java.net.ConnectException;
import java.net.PortUnreachableException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Takes deliveries one at a time. The caller waits for nothing but the local disk. */
public interface Destination {
  /**
   * How an attempt ended.
   *
   * @param problem null if it worked, or else a sentence that holds no secret
   * @param lasting whether this delivery would never be taken
   * @param pause how long the server asked to be left alone
   */
  record Answer(@Nullable String problem, boolean lasting, Duration pause) {
    public static final Answer TAKEN = new Answer(null, false);

    Answer(@Nullable String problem, boolean lasting) {
      this(problem, lasting, Duration.ZERO);
    }

    /** Of a connection that failed. The failure's own words might quote the URL. */
    static Answer of(Throwable failure, Duration timeout) {
      for (Throwable cause : Throwables.getCausalChain(failure)) {
        if (cause instanceof TimeoutException || cause instanceof HttpTimeoutException) {
          return new Answer(
              "The server did not answer within " + timeout.toSeconds() + " s.", false);
        } else if (cause instanceof SSLException) {
          return new Answer(
              "TLS failed; check that the server's certificate has its name, and that Java or ca-file trusts it.",
              false);
        } else if (cause instanceof ConnectException
            || cause instanceof UnknownHostException
            || cause instanceof PortUnreachableException) {
          return new Answer("There is no connection to the server; check the url.", false);
        }
      }
      return new Answer("The connection broke.", false);
    }
  }

  /** Offers a JSON object. The future completes soon, and always with an answer. */
  CompletableFuture<Answer> send(String json);
}
