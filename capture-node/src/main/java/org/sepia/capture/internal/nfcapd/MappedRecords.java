package org.sepia.capture.internal.nfcapd;

import static org.sepia.capture.internal.nfcapd.LittleEndian.u16;
import static org.sepia.capture.internal.nfcapd.LittleEndian.u32;
import static org.sepia.capture.internal.nfcapd.LittleEndian.u8;
import static org.sepia.capture.internal.nfcapd.LittleEndian.unsigned;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * The flow record of layout 1: a fixed part, addresses, counters, then untagged extensions. An
 * earlier record, the extension map, says which extensions there are and in what order.
 */
final class MappedRecords {
  private static final int FIXED_PART = 32;
  private static final int MAP_HEADER = 8;

  private static final int FLAG_IPV6 = 1;
  private static final int FLAG_WIDE_PACKETS = 2;
  private static final int FLAG_WIDE_BYTES = 4;

  /** The bytes that each extension takes, by its number, ten to a row. */
  private static final int[] EXTENSION_LENGTHS = {
    0, 0, 0, 0, 4, 8, 4, 8, 4, 4, //
    16, 4, 16, 4, 4, 8, 4, 8, 4, 8, //
    16, 16, 40, 4, 16, 4, 8, 8, 0, 0, //
    0, 0, 0, 0, 0, 0, 0, 20, 4, 8, //
    32, 24, 24, 72, 0, 24, 12, 0, 8, 0
  };

  /** Where the extensions of interest lie, counted from the first; a width of 0 means absent. */
  private static final class ExtensionMap {
    int length;
    int interfacesAt;
    int interfaceWidth;
    int asAt;
    int asWidth;
    int flowsAt;
    int flowsWidth;
    int firewallIcmpAt = -1;
  }

  /** By map number, which has 16 bits and so bounds the array. */
  private @Nullable ExtensionMap[] maps = new ExtensionMap[0];

  /** Reads the extension map in {@code data[start, end)}; it replaces any of the same number. */
  void define(byte[] data, int start, int end) throws DamagedRecordException {
    if (end - start < MAP_HEADER) {
      throw new DamagedRecordException("the extension map is shorter than its header");
    }
    ExtensionMap map = new ExtensionMap();
    for (int at = start + MAP_HEADER; at + 2 <= end && u16(data, at) != 0; at += 2) {
      int extension = u16(data, at);
      if (extension >= EXTENSION_LENGTHS.length) {
        throw new DamagedRecordException("the map lists the unknown extension " + extension);
      }
      int length = EXTENSION_LENGTHS[extension];
      switch (extension) {
        case 4, 5 -> {
          map.interfacesAt = map.length;
          map.interfaceWidth = length / 2;
        }
        case 6, 7 -> {
          map.asAt = map.length;
          map.asWidth = length / 2;
        }
        case 18, 19 -> {
          map.flowsAt = map.length;
          map.flowsWidth = length;
        }
        case 37 -> map.firewallIcmpAt = map.length + 12;
        default -> {}
      }
      map.length += length;
    }
    int number = u16(data, start + 4);
    if (number >= maps.length) {
      maps = Arrays.copyOf(maps, 2 * number + 1);
    }
    maps[number] = map;
  }

  /** Decodes the record in {@code data[start, end)} into a cleared {@code flow}. */
  void decode(byte[] data, int start, int end, FlowRecord flow) throws DamagedRecordException {
    if (end - start < FIXED_PART) {
      throw new DamagedRecordException("the flow record is shorter than its header");
    }
    int number = u16(data, start + 6);
    ExtensionMap map = number < maps.length ? maps[number] : null;
    if (map == null) {
      throw new DamagedRecordException("the flow record needs the missing extension map " + number);
    }
    int flags = u8(data, start + 4);
    boolean ipv6 = (flags & FLAG_IPV6) != 0;
    int packetsWidth = (flags & FLAG_WIDE_PACKETS) != 0 ? 8 : 4;
    int bytesWidth = (flags & FLAG_WIDE_BYTES) != 0 ? 8 : 4;
    int addresses = start + FIXED_PART;
    int counters = addresses + (ipv6 ? 32 : 8);
    int extensions = counters + packetsWidth + bytesWidth;
    if (extensions + map.length > end) {
      throw new DamagedRecordException("the flow record is shorter than its extension map says");
    }

    flow.startMillis = 1000 * u32(data, start + 12) + u16(data, start + 8);
    flow.endMillis = 1000 * u32(data, start + 16) + u16(data, start + 10);
    flow.tcpFlags = u8(data, start + 21);
    flow.protocol = u8(data, start + 22);
    flow.tos = u8(data, start + 23);
    flow.srcPort = u16(data, start + 24);
    flow.dstPort = u16(data, start + 26);
    if (ipv6) {
      ElementRecords.decodeIpv6(data, addresses, flow);
    } else {
      flow.ipVersion = 4;
      flow.srcLow = u32(data, addresses);
      flow.dstLow = u32(data, addresses + 4);
    }
    flow.packets = unsigned(data, counters, packetsWidth);
    flow.bytes = unsigned(data, counters + packetsWidth, bytesWidth);
    decodeExtensions(map, data, extensions, flow);
  }

  private static void decodeExtensions(ExtensionMap map, byte[] data, int at, FlowRecord flow) {
    if (map.interfaceWidth > 0) {
      int width = map.interfaceWidth;
      flow.inputInterface = unsigned(data, at + map.interfacesAt, width);
      flow.outputInterface = unsigned(data, at + map.interfacesAt + width, width);
    }
    if (map.asWidth > 0) {
      flow.srcAs = unsigned(data, at + map.asAt, map.asWidth);
      flow.dstAs = unsigned(data, at + map.asAt + map.asWidth, map.asWidth);
    }
    if (map.flowsWidth > 0) {
      flow.flows = unsigned(data, at + map.flowsAt, map.flowsWidth);
    }
    // A firewall event keeps the ICMP type and code in its own extension.
    if (map.firewallIcmpAt >= 0 && flow.isIcmp() && u16(data, at + map.firewallIcmpAt) != 0) {
      flow.dstPort = u16(data, at + map.firewallIcmpAt);
    }
  }
}
