package org.sepia.daemon.internal.monitor;

import com.google.common.base.Ascii;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.util.Optional;
import java.util.Set;

/**
 * Who asks the monitor for a page.
 *
 * @param address where the connection comes from
 * @param host the request's {@code Host} header
 */
public record Requester(InetAddress address, String host) {
  private static final Set<String> FOR_MONITORING = Set.of("/health", "/metrics");

  /** Why a monitor on that address does not serve the path to this visitor, if it does not. */
  public Optional<String> refusal(InetAddress monitor, String path) {
    if (FOR_MONITORING.contains(path) && !monitor.isLoopbackAddress()) {
      return Optional.empty();
    } else if (!address.isLoopbackAddress()) {
      return Optional.of(
          "Only /health and /metrics are served beyond loopback; for more, use an SSH tunnel.");
    }
    return namesLoopback()
        ? Optional.empty()
        : Optional.of("This is served on loopback; call the host localhost or 127.0.0.1.");
  }

  /** A web page can point a name of its own at loopback, and read what is served there. */
  private boolean namesLoopback() {
    try {
      String name = HostAndPort.fromString(host).getHost();
      return Ascii.equalsIgnoreCase(name, "localhost")
          || InetAddresses.forString(name).isLoopbackAddress();
    } catch (IllegalArgumentException notAnAddress) {
      return false;
    }
  }
}
