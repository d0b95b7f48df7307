package org.sepia.capture.internal.packet;

import org.jspecify.annotations.Nullable;

/** The link headers that can be decoded, with their numbers in capture files. */
public enum LinkType {
  ETHERNET(1),
  /** BSD's address family, in either byte order. */
  LOOPBACK(0, 108),
  /** No link header. */
  RAW(101, 12, 14, 228, 229),
  LINUX_COOKED(113),
  LINUX_COOKED_2(276),
  PPP(9, 50),
  PPPOE(51),
  CISCO_HDLC(104),
  WIFI(105),
  RADIOTAP(127),
  PFLOG(117),
  NFLOG(239),
  /** A label stack, as sFlow and IPFIX can sample one. */
  MPLS(219);

  @SuppressWarnings("ImmutableEnumChecker") // never written to
  private final int[] numbers;

  LinkType(int... numbers) {
    this.numbers = numbers;
  }

  /** The number under which to write it. */
  public int number() {
    return numbers[0];
  }

  static @Nullable LinkType of(int number) {
    for (LinkType type : values()) {
      for (int known : type.numbers) {
        if (known == number) {
          return type;
        }
      }
    }
    return null;
  }
}
