package org.sepia.capture.internal.exports;

import java.util.HashMap;
import java.util.Map;

/** The information elements that are read, by their IANA numbers, which NetFlow v9 shares. */
enum Element {
  IGNORED(0),
  // The counters stand together, up to REVERSE_COUNTER.
  BYTES(8, 1),
  PACKETS(8, 2),
  OUT_BYTES(8, 23),
  OUT_PACKETS(8, 24),
  TOTAL_BYTES(8, 85),
  TOTAL_PACKETS(8, 86),
  OUT_TOTAL_BYTES(8, 171),
  OUT_TOTAL_PACKETS(8, 172),
  INITIATOR_BYTES(8, 231),
  INITIATOR_PACKETS(8, 298),
  LINK_BYTES(8, 352, 416, 417),
  LINK_PACKETS(8, 430),
  LINK_TOTAL_BYTES(8, 353, 419, 420),
  LINK_TOTAL_PACKETS(8, 431),
  TRANSPORT_BYTES(8, 401),
  TRANSPORT_PACKETS(8, 402),
  MULTICAST_BYTES(8, 20, 418),
  MULTICAST_PACKETS(8, 19),
  MULTICAST_TOTAL_BYTES(8, 175, 421),
  MULTICAST_TOTAL_PACKETS(8, 174),
  /** Also RFC 5103's reverse counters. */
  REVERSE_COUNTER(8, 232, 299),
  FLOWS(8, 3),

  IP_VERSION(8, 60),
  SRC_IPV4(4, 8),
  DST_IPV4(4, 12),
  /** The high half. The constant after it receives the low half. */
  SRC_IPV6(16, 27),
  SRC_IPV6_LOW(0),
  DST_IPV6(16, 28),
  DST_IPV6_LOW(0),
  PROTOCOL(8, 4),
  TOS(8, 5),
  TCP_FLAGS(8, 6),
  SRC_PORT(8, 7, 180, 182),
  DST_PORT(8, 11, 181, 183),
  ICMP_TYPE_AND_CODE(8, 32, 139),
  ICMP_TYPE(8, 176, 178),
  ICMP_CODE(8, 177, 179),
  INPUT(8, 10),
  OUTPUT(8, 14),
  SRC_AS(8, 16),
  DST_AS(8, 17),
  DIRECTION(8, 61),
  FLOW_ID(8, 148),
  END_REASON(8, 136),
  /**
   * A hash of what else may tell two flows apart: prefixes, MAC addresses, VLANs, the top MPLS
   * label, the observation point, DSCP, VRF, Ethernet type and virtual network.
   */
  OTHER_KEYS(32, 44, 45, 169, 170, 56, 80, 58, 243, 245, 70, 138, 195, 234, 256, 351),
  FIREWALL_EVENT(8, 233, 40_005),

  START_UPTIME(8, 22),
  END_UPTIME(8, 21),
  START_SECONDS(8, 150),
  END_SECONDS(8, 151),
  START_MILLIS(8, 152),
  END_MILLIS(8, 153),
  START_NTP(8, 154, 156),
  END_NTP(8, 155, 157),
  START_MICROS_AGO(8, 158),
  END_MICROS_AGO(8, 159),
  BOOT_MILLIS(8, 160),
  DURATION_MILLIS(8, 161),
  DURATION_MICROS(8, 162),
  OBSERVED_SECONDS(8, 322),
  OBSERVED_MILLIS(8, 323),
  OBSERVED_NTP(8, 324, 325),

  SAMPLER(8, 48, 302),
  SAMPLING_INTERVAL(8, 34, 50),
  SELECTED(8, 305, 307),
  PASSED_OVER(8, 306, 308),
  SAMPLE_SIZE(8, 309),
  POPULATION(8, 310),
  PROBABILITY(8, 311),
  /** Selection by a hash, or of whole flows, from which no rate is derived. */
  OTHER_SELECTION(8, 332, 397, 399),
  TEMPLATE(8, 145),

  FRAME_SIZE(8, 312),
  IP_SECTION(Template.VARIABLE, 313),
  FRAME_SECTION(Template.VARIABLE, 315);

  private static final long REVERSE_ENTERPRISE = 29_305;
  private static final Map<Integer, Element> BY_NUMBER = new HashMap<>();

  static {
    for (Element element : values()) {
      for (int number : element.numbers) {
        BY_NUMBER.put(number, element);
      }
    }
  }

  private final int widest;

  @SuppressWarnings("ImmutableEnumChecker") // never written to
  private final int[] numbers;

  Element(int widest, int... numbers) {
    this.widest = widest;
    this.numbers = numbers;
  }

  /** A number may be shortened, an address may not. What cannot be its element is ignored. */
  static Element of(long enterprise, int number, int width) {
    Element element = BY_NUMBER.getOrDefault(number, IGNORED);
    boolean address = element.widest == 4 || element.widest == 16;
    if (address ? width != element.widest : width > element.widest) {
      return IGNORED;
    }
    if (enterprise == 0) {
      return element;
    }
    boolean counter = element.compareTo(BYTES) >= 0 && element.compareTo(REVERSE_COUNTER) < 0;
    return enterprise == REVERSE_ENTERPRISE && counter ? REVERSE_COUNTER : IGNORED;
  }

  /** Its place among a record's values. */
  @SuppressWarnings("EnumOrdinal") // never stored or sent
  int slot() {
    return ordinal();
  }
}
