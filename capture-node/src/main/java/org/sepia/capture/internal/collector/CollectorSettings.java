package org.sepia.capture.internal.collector;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import java.net.InetSocketAddress;
import java.util.List;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.capture.internal.flow.Prefix;

/**
 * How a collector is set up.
 *
 * @param exporters datagrams from any other address are dropped unread
 */
public record CollectorSettings(
    InetSocketAddress address, List<Prefix> exporters, ExportOptions options) {
  public CollectorSettings {
    exporters = List.copyOf(exporters);
  }

  /** Reads an address and port found at the place {@code where}; never asks the DNS. */
  public static InetSocketAddress parseAddress(String where, String text) throws BadInputException {
    try {
      HostAndPort parts = HostAndPort.fromString(text.strip());
      if (parts.getPortOrDefault(0) > 0) {
        return new InetSocketAddress(InetAddresses.forString(parts.getHost()), parts.getPort());
      }
    } catch (IllegalArgumentException e) {
      throw notAnAddress(where, text);
    }
    throw notAnAddress(where, text);
  }

  private static BadInputException notAnAddress(String where, String text) {
    return new BadInputException(
        where,
        BadInputException.quote(text) + " is not an IP address with a port",
        "write it like 192.0.2.10:2055 or [2001:db8::10]:2055, or 0.0.0.0:2055 for every address");
  }

  /** As in {@code listen 192.0.2.10:2055}. */
  public String name() {
    return "listen " + InetAddresses.toUriString(address.getAddress()) + ":" + address.getPort();
  }
}
