package org.sepia.capture.internal.log;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.filter.ProtocolNames;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;

/** Addresses and protocols as logs spell them. */
final class Endpoints {
  /** The spellings of IANA, nfdump, Snort and Zeek that a filter does not take. */
  private static final Map<String, Integer> OTHER_NAMES =
      ImmutableMap.<String, Integer>builder()
          .put("ip", 0)
          .put("hopopt", 0)
          .put("unknown_transport", 0)
          .put("ipv4", 4)
          .put("ip-encap", 4)
          .put("ipencap", 4)
          .put("rte6", 43)
          .put("ipv6-route", 43)
          .put("ipv6-frag", 44)
          .put("ipv6-icmp", 58)
          .put("nohe6", 59)
          .put("ipv6-nonxt", 59)
          .put("opts6", 60)
          .put("ipv6-opts", 60)
          .put("ospfigp", 89)
          .put("etherip", 97)
          .put("ipcomp", 108)
          .put("udplite", 136)
          .buildOrThrow();

  private Endpoints() {}

  static void setAddresses(@Nullable String source, @Nullable String destination, FlowRecord record)
      throws BadEntryException {
    if (source != null) {
      Prefix address = address(source);
      record.ipVersion = address.ipVersion();
      record.srcHigh = address.high();
      record.srcLow = address.low();
    }
    if (destination != null) {
      Prefix address = address(destination);
      if (source != null && address.ipVersion() != record.ipVersion) {
        throw new BadEntryException("it has one IPv4 and one IPv6 address");
      }
      record.ipVersion = address.ipVersion();
      record.dstHigh = address.high();
      record.dstLow = address.low();
    }
  }

  private static Prefix address(String text) throws BadEntryException {
    boolean bracketed = text.startsWith("[") && text.endsWith("]");
    return Prefix.tryParse(bracketed ? text.substring(1, text.length() - 1) : text)
        .filter(prefix -> !text.contains("/"))
        .orElseThrow(() -> new BadEntryException("an address is neither IPv4 nor IPv6"));
  }

  static int protocol(String text) throws BadEntryException {
    String name = Ascii.toLowerCase(text);
    Integer known = ProtocolNames.NUMBERS.getOrDefault(name, OTHER_NAMES.get(name));
    if (known != null) {
      return known;
    }
    String digits = name.startsWith("proto:") ? name.substring("proto:".length()) : name;
    return (int) EntryFields.number("protocol is of no known name, and", digits, 0xff);
  }
}
