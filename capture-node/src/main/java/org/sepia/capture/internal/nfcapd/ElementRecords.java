package org.sepia.capture.internal.nfcapd;

import static org.sepia.capture.internal.nfcapd.LittleEndian.u16;
import static org.sepia.capture.internal.nfcapd.LittleEndian.u32;
import static org.sepia.capture.internal.nfcapd.LittleEndian.u64;
import static org.sepia.capture.internal.nfcapd.LittleEndian.u8;

import org.sepia.capture.internal.flow.FlowRecord;

/**
 * The flow record of layout 2: a header, then elements that each begin with a 16-bit type and a
 * 16-bit length. Releases add element types, so unknown ones are passed over.
 */
final class ElementRecords {
  private static final int RECORD_HEADER = 12;
  private static final int ELEMENT_HEADER = 4;

  private static final int BASICS = 1;
  private static final int IPV4 = 2;
  private static final int IPV6 = 3;
  private static final int INTERFACES = 4;
  private static final int COUNTERS = 5;
  private static final int AS_NUMBERS = 7;

  /** By element type, how many bytes after the element's header are read. */
  private static final int[] NEEDED = {0, 48, 8, 32, 8, 8, 0, 8};

  private ElementRecords() {}

  /** Decodes the record in {@code data[start, end)} into a cleared {@code flow}. */
  static void decode(byte[] data, int start, int end, FlowRecord flow)
      throws DamagedRecordException {
    if (end - start < RECORD_HEADER) {
      throw new DamagedRecordException("the flow record is shorter than its header");
    }
    int at = start + RECORD_HEADER;
    for (int left = u16(data, start + 4); left > 0; left--) {
      if (end - at < ELEMENT_HEADER) {
        throw new DamagedRecordException("the flow record has fewer elements than it claims");
      }
      int type = u16(data, at);
      int length = u16(data, at + 2);
      if (length > end - at
          || length < ELEMENT_HEADER + (type < NEEDED.length ? NEEDED[type] : 0)) {
        throw new DamagedRecordException(
            "an element of type " + type + " has the impossible length " + length);
      }
      decodeElement(type, data, at + ELEMENT_HEADER, flow);
      at += length;
    }
    if (at != end) {
      throw new DamagedRecordException("the flow record is longer than its elements");
    }
  }

  private static void decodeElement(int type, byte[] data, int at, FlowRecord flow) {
    switch (type) {
      case BASICS -> {
        flow.startMillis = u64(data, at);
        flow.endMillis = u64(data, at + 8);
        flow.packets = u64(data, at + 24);
        flow.bytes = u64(data, at + 32);
        flow.srcPort = u16(data, at + 40);
        flow.dstPort = u16(data, at + 42);
        flow.protocol = u8(data, at + 44);
        flow.tcpFlags = u8(data, at + 45);
        flow.tos = u8(data, at + 47);
      }
      case IPV4 -> {
        // A template may list both families and zero the one not in use.
        if (flow.ipVersion == 0 || u64(data, at) != 0) {
          flow.ipVersion = 4;
          flow.srcHigh = flow.dstHigh = 0;
          flow.srcLow = u32(data, at);
          flow.dstLow = u32(data, at + 4);
        }
      }
      case IPV6 -> {
        if (flow.ipVersion == 0 || (flow.srcLow | flow.dstLow) == 0) {
          decodeIpv6(data, at, flow);
        }
      }
      case INTERFACES -> {
        flow.inputInterface = u32(data, at);
        flow.outputInterface = u32(data, at + 4);
      }
      case COUNTERS -> flow.flows = u64(data, at);
      case AS_NUMBERS -> {
        flow.srcAs = u32(data, at);
        flow.dstAs = u32(data, at + 4);
      }
      default -> {}
    }
  }

  /** Both layouts store a pair of IPv6 addresses as four numbers, each high half first. */
  static void decodeIpv6(byte[] data, int at, FlowRecord flow) {
    flow.ipVersion = 6;
    flow.srcHigh = u64(data, at);
    flow.srcLow = u64(data, at + 8);
    flow.dstHigh = u64(data, at + 16);
    flow.dstLow = u64(data, at + 24);
  }
}
