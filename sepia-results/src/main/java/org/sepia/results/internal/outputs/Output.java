package org.sepia.results.internal.outputs;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.Prefix;

/** One {@code [outputs.NAME]} of a peer's file. */
public sealed interface Output {
  String name();

  /** The jobs whose results it takes; all if there are none. */
  List<String> jobs();

  default boolean takes(String job) {
    return jobs().isEmpty() || jobs().contains(job);
  }

  /** One that gets each conclusion, in order and at least once. */
  sealed interface Queued extends Output {
    Destination open();
  }

  /** A file that grows. */
  record Lines(String name, List<String> jobs, Path path, LineFormat format) implements Queued {
    @Override
    public Destination open() {
      return new LineFile(path, format);
    }
  }

  /** A URL to post to. It may hold a secret, so it is never shown. */
  record Webhook(String name, List<String> jobs, URI url, @Nullable Path tokenFile)
      implements Queued {
    @Override
    public Destination open() {
      return new WebhookClient(url, tokenFile);
    }

    @Override
    public String toString() {
      return "Webhook " + name;
    }
  }

  /** The latest aggregates, on the monitor's port. */
  record Metrics(String name, List<String> jobs) implements Output {}

  /**
   * A file of the addresses revealed lately.
   *
   * @param expiry how long after the end of the last window that revealed it an address stays
   * @param minPeers how many input peers must have reported it
   * @param spared what is never listed: the allow-list and the peer's own prefixes
   */
  record Addresses(
      String name,
      List<String> jobs,
      Path path,
      Duration expiry,
      int minPeers,
      int maxEntries,
      List<Prefix> spared)
      implements Output {}
}
