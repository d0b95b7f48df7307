package org.sepia.capture.internal.filter;

import static java.util.Map.entry;

import java.util.Map;

/** The IP protocols that can be named in a filter. Any other is given by its number. */
public final class ProtocolNames {
  public static final Map<String, Integer> NUMBERS =
      Map.ofEntries(
          entry("icmp", 1),
          entry("igmp", 2),
          entry("ipip", 4),
          entry("tcp", 6),
          entry("egp", 8),
          entry("igp", 9),
          entry("udp", 17),
          entry("dccp", 33),
          entry("ipv6", 41),
          entry("frag6", 44),
          entry("rsvp", 46),
          entry("gre", 47),
          entry("esp", 50),
          entry("ah", 51),
          entry("icmp6", 58),
          entry("icmpv6", 58),
          entry("eigrp", 88),
          entry("ospf", 89),
          entry("pim", 103),
          entry("vrrp", 112),
          entry("l2tp", 115),
          entry("sctp", 132));

  private ProtocolNames() {}
}
