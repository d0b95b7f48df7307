package org.sepia.capture.internal.packet;

import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;

/** Blocks in sections. Each section has its own byte order and its own interfaces. */
final class Pcapng implements Container {
  static final int SECTION = 0x0a0d0d0a;
  static final int BYTE_ORDER = 0x1a2b3c4d;

  private static final int INTERFACE = 1;
  private static final int OLD_PACKET = 2;
  private static final int SIMPLE_PACKET = 3;
  private static final int ENHANCED_PACKET = 6;
  private static final int TIME_RESOLUTION = 9;
  private static final int TIME_OFFSET = 14;

  private static final int LONGEST_BLOCK = 16 << 20;
  private static final int MOST_INTERFACES = 65_536;
  private static final long BILLION = 1_000_000_000;

  /** A tick is 10^-resolution seconds, or a power of two if the resolution's top bit is set. */
  private record Interface(
      int number, @Nullable LinkType link, long snapLength, int resolution, long offsetSeconds) {
    long nanos(long ticks) {
      return offsetSeconds * BILLION + sinceOffset(ticks);
    }

    private long sinceOffset(long ticks) {
      if (resolution <= 9) {
        return ticks * LongMath.pow(10, 9 - resolution);
      }
      if (resolution < 0x80) {
        return Long.divideUnsigned(ticks, LongMath.saturatedPow(10, resolution - 9));
      }
      int bits = Math.min(resolution & 0x7f, 63);
      double fraction = Math.scalb((double) (ticks & ((1L << bits) - 1)), -bits);
      return (ticks >>> bits) * BILLION + (long) (fraction * 1e9);
    }
  }

  private final CaptureBytes bytes;
  private final List<Interface> interfaces = new ArrayList<>();
  private long latestNanos;

  Pcapng(CaptureBytes bytes) {
    this.bytes = bytes;
  }

  @Override
  public boolean next(Packet packet) throws BadInputException {
    while (bytes.has(12)) {
      int type = (int) bytes.u32(0);
      if (type == SECTION) {
        startSection();
      }
      long claimed = bytes.u32(4);
      if (claimed < shortest(type) || claimed % 4 != 0 || claimed > LONGEST_BLOCK) {
        throw bytes.damaged("a block cannot be " + claimed + " bytes long");
      }
      int size = (int) claimed;
      if (!bytes.has(size)) {
        return false;
      }
      if (bytes.u32(size - 4) != size) {
        throw bytes.damaged("the lengths at the two ends of a block differ");
      }
      boolean found = read(type, size, packet);
      bytes.position += size;
      if (found) {
        return true;
      }
    }
    return false;
  }

  private static int shortest(int type) {
    return switch (type) {
      case ENHANCED_PACKET, OLD_PACKET -> 32;
      case SECTION -> 28;
      case INTERFACE -> 20;
      case SIMPLE_PACKET -> 16;
      default -> 12;
    };
  }

  private void startSection() throws BadInputException {
    bytes.littleEndian ^= bytes.u32(8) != BYTE_ORDER;
    if (bytes.u32(8) != BYTE_ORDER) {
      throw bytes.damaged("a section does not tell its byte order");
    }
    interfaces.clear();
  }

  private boolean read(int type, int size, Packet packet) throws BadInputException {
    switch (type) {
      case ENHANCED_PACKET, OLD_PACKET -> {
        Interface source = declared(type == OLD_PACKET ? bytes.u16(8) : bytes.u32(8));
        long captured = bytes.u32(20);
        if (captured > size - 32) {
          throw bytes.damaged("a frame is longer than its block");
        }
        latestNanos = source.nanos(bytes.pair(12));
        bytes.frame(packet, link(source), 28, captured, bytes.u32(24));
      }
      case SIMPLE_PACKET -> {
        // It has no time of its own, and takes that of the packet before it.
        Interface source = declared(0);
        long captured = Math.min(Math.min(bytes.u32(8), size - 16), source.snapLength());
        bytes.frame(packet, link(source), 12, captured, bytes.u32(8));
      }
      default -> {
        if (type == INTERFACE) {
          declare(size);
        } else if (type == SECTION && bytes.u16(12) != 1) {
          throw bytes.damaged("there is no pcapng version " + bytes.u16(12));
        }
        return false;
      }
    }
    packet.nanos = latestNanos;
    return true;
  }

  private void declare(int size) throws BadInputException {
    if (interfaces.size() == MOST_INTERFACES) {
      throw bytes.damaged("a section has more than " + MOST_INTERFACES + " interfaces");
    }
    int resolution = 6;
    long offsetSeconds = 0;
    for (int at = 16; at + 8 <= size && bytes.u16(at) != 0; ) {
      int length = bytes.u16(at + 2);
      if (at + 8 + length > size) {
        throw bytes.damaged("an interface's option is longer than its block");
      }
      if (bytes.u16(at) == TIME_RESOLUTION && length == 1) {
        resolution = BigEndian.u8(bytes.data, bytes.position + at + 4);
      } else if (bytes.u16(at) == TIME_OFFSET && length == 8) {
        offsetSeconds = bytes.u64(at + 4);
      }
      at += 4 + ((length + 3) & ~3);
    }
    int number = bytes.u16(8);
    long snapLength = bytes.u32(12) == 0 ? LONGEST_BLOCK : bytes.u32(12);
    interfaces.add(
        new Interface(number, LinkType.of(number), snapLength, resolution, offsetSeconds));
  }

  private Interface declared(long index) throws BadInputException {
    if (index >= interfaces.size()) {
      throw bytes.damaged("a frame comes from interface " + index + ", which was not declared");
    }
    return interfaces.get((int) index);
  }

  /** An interface of an unknown kind does no harm until a frame comes from it. */
  private LinkType link(Interface source) throws BadInputException {
    LinkType link = source.link();
    if (link == null) {
      throw bytes.unknownLink(source.number());
    }
    return link;
  }
}
