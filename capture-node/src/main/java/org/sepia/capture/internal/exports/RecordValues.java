package org.sepia.capture.internal.exports;

import static org.sepia.capture.internal.packet.BigEndian.u16;
import static org.sepia.capture.internal.packet.BigEndian.u64;
import static org.sepia.capture.internal.packet.BigEndian.u8;
import static org.sepia.capture.internal.packet.BigEndian.unsigned;

import java.util.Arrays;
import org.sepia.capture.internal.packet.LinkType;
import org.sepia.capture.internal.packet.Packet;

/** The values of one data record, by element. What the record lacks is 0. */
final class RecordValues {
  static final int CUT_SHORT = -1;

  /** The sampled frame, if the record has one; not yet decoded. */
  final Packet section = new Packet();

  private final long[] values = new long[Element.values().length];
  private boolean[] present = new boolean[values.length];

  /** Reads a record, and returns where it ends or {@link #CUT_SHORT}. */
  int read(Template template, byte[] data, int start, int end) {
    Arrays.fill(values, 0);
    present = template.present;
    int at = start;
    for (int i = 0; i < template.fields; i++) {
      int width = template.widths[i];
      if (width == Template.VARIABLE) {
        if (at >= end || (u8(data, at) == 255 && at + 3 > end)) {
          return CUT_SHORT;
        }
        width = u8(data, at++);
        if (width == 255) {
          width = u16(data, at);
          at += 2;
        }
      }
      if (at + width > end) {
        return CUT_SHORT;
      }
      store(template.elements[i], data, at, width);
      at += width;
    }
    return at;
  }

  /** Of an element that comes twice, the first value other than 0 holds: the outer header's. */
  private void store(Element element, byte[] data, int at, int width) {
    int slot = element.slot();
    if (element == Element.IGNORED || (values[slot] != 0 && element != Element.OTHER_KEYS)) {
      return;
    }
    switch (element) {
      case SRC_IPV6, DST_IPV6 -> {
        if (values[slot + 1] == 0) {
          values[slot] = u64(data, at);
          values[slot + 1] = u64(data, at + 8);
        }
      }
      case FRAME_SECTION, IP_SECTION -> {
        values[slot] = width;
        if (width > 0) {
          section.wrap(
              element == Element.IP_SECTION ? LinkType.RAW : LinkType.ETHERNET,
              data,
              at,
              width,
              width);
        }
      }
      case OTHER_KEYS -> {
        for (int i = at; i < at + width; i++) {
          values[slot] = values[slot] * 1_000_003 + u8(data, i);
        }
      }
      case PROBABILITY -> {
        long bits = unsigned(data, at, width);
        values[slot] =
            width == 4 ? Double.doubleToLongBits(Float.intBitsToFloat((int) bits)) : bits;
      }
      default -> values[slot] = unsigned(data, at, width);
    }
  }

  boolean has(Element element) {
    return present[element.slot()];
  }

  long get(Element element) {
    return values[element.slot()];
  }
}
