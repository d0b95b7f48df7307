package org.sepia.capture.internal.exports;

import static org.sepia.capture.internal.packet.BigEndian.u16;
import static org.sepia.capture.internal.packet.BigEndian.u32;

import org.jspecify.annotations.Nullable;

/** The layout of a record: which elements it holds, and how wide each is. */
final class Template {
  /** In place of a width: the record gives it. */
  static final int VARIABLE = 65_535;

  private static final int MOST_FIELDS = 512;
  private static final int INTERFACE_SCOPE = 2;
  private static final int TEMPLATE_SCOPE = 5;

  /** Whether the records describe the exporter rather than flows. */
  final boolean options;

  final Element[] elements;
  final char[] widths;

  /** Fields of width 0 are left out, so that the work on a record is bounded by its length. */
  int fields;

  /** Whether each element is there, by slot. */
  final boolean[] present = new boolean[Element.values().length];

  /** Null if it has none that is known. */
  @Nullable Counter bytes;

  @Nullable Counter packets;

  int shortestRecord;

  /** Where the definition ended in its datagram. */
  int definitionEnd;

  private Template(boolean options, int count) {
    this.options = options;
    elements = new Element[count];
    widths = new char[count];
  }

  /**
   * Reads a template record after its ID. Null if it is cut short, too long or describes nothing.
   */
  static @Nullable Template parse(byte[] data, int start, int end, boolean ipfix, boolean options) {
    int at = start + (options ? 4 : 2);
    if (at > end) {
      return null;
    }
    // For options, v9 gives the lengths in bytes of the scope's fields and of the others.
    int scopes = options && !ipfix ? u16(data, start) / 4 : 0;
    int count = options && !ipfix ? scopes + u16(data, start + 2) / 4 : u16(data, start);
    if (count > MOST_FIELDS) {
      return null;
    }
    Template template = new Template(options, count);
    for (int i = 0; i < count; i++) {
      boolean enterprise = ipfix && at < end && data[at] < 0;
      int next = at + (enterprise ? 8 : 4);
      if (next > end) {
        return null;
      }
      int number = u16(data, at) & (enterprise ? 0x7fff : 0xffff);
      int width = u16(data, at + 2);
      if (i < scopes && number <= TEMPLATE_SCOPE) {
        // These scopes have numbers of their own, which clash with the elements'.
        Element scope =
            switch (number) {
              case INTERFACE_SCOPE -> Element.INPUT;
              case TEMPLATE_SCOPE -> Element.TEMPLATE;
              default -> Element.IGNORED;
            };
        template.add(width <= 8 ? scope : Element.IGNORED, width);
      } else {
        template.add(Element.of(enterprise ? u32(data, at + 4) : 0, number, width), width);
      }
      at = next;
    }
    template.definitionEnd = at;
    template.bytes = Counter.first(Counter.OF_BYTES, template);
    template.packets = Counter.first(Counter.OF_PACKETS, template);
    return template.fields == 0 ? null : template;
  }

  private void add(Element element, int width) {
    if (width > 0) {
      elements[fields] = element;
      widths[fields++] = (char) width;
      present[element.slot()] = true;
      shortestRecord += width == VARIABLE ? 1 : width;
    }
  }
}
