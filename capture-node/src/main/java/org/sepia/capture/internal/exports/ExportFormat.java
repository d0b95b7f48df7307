package org.sepia.capture.internal.exports;

import static org.sepia.capture.internal.packet.BigEndian.u16;
import static org.sepia.capture.internal.packet.BigEndian.u32;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The export protocols. They are told apart by content, since any of them runs on any port. */
public enum ExportFormat {
  NETFLOW5,
  NETFLOW9,
  IPFIX,
  SFLOW;

  /**
   * The protocol of a UDP payload, or null. A version number alone would match one DNS query in
   * 20,000, so the lengths must fit as well.
   *
   * @param captured how much of the payload is there
   * @param sent how long it was
   */
  public static @Nullable ExportFormat of(byte[] data, int at, int captured, int sent) {
    if (captured < 16) {
      return null;
    }
    int second = u16(data, at + 2);
    return switch (u16(data, at)) {
      case 0 -> second == 5 && u32(data, at + 4) <= 2 && captured >= 24 ? SFLOW : null;
      case 5 -> captured >= 24 && (sent - 24) / 48 == second ? NETFLOW5 : null;
      case 9 -> startsSet(data, at + 20, captured - 20, sent - 20, 0) ? NETFLOW9 : null;
      case 10 ->
          second >= 16 && second <= sent && startsSet(data, at + 16, captured - 16, second - 16, 2)
              ? IPFIX
              : null;
      default -> null;
    };
  }

  private static boolean startsSet(byte[] data, int at, int captured, int sent, int templateSet) {
    if (captured < 4) {
      return captured == 0;
    }
    int id = u16(data, at);
    return (id >= 256 || (id & ~1) == templateSet) && u16(data, at + 2) <= sent;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
