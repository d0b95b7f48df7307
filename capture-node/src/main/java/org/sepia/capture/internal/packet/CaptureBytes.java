package org.sepia.capture.internal.packet;

import java.io.IOException;
import java.io.InputStream;
import org.sepia.capture.internal.BadInputException;

/** A sliding view of a capture's bytes, in the byte order of whoever wrote it. */
final class CaptureBytes {
  /** Large enough to make system calls rare, and small enough to stay in a core's cache. */
  private static final int BUFFER = 256 << 10;

  private final String name;
  private final InputStream in;
  private long discarded;
  private int limit;

  byte[] data = new byte[BUFFER];
  int position;
  boolean littleEndian;

  /** While this is off, the capture seems to end with the bytes in view. */
  boolean refills = true;

  CaptureBytes(String name, InputStream in) {
    this.name = name;
    this.in = in;
  }

  /** Brings the next bytes into view, which may move them; false if the capture ends first. */
  boolean has(int count) throws BadInputException {
    return limit - position >= count || (refills && refill(count));
  }

  /** Moves the bytes in view to the start of a buffer, or of a larger one that has this room. */
  void moveTo(byte[] buffer, int room) {
    int needed = Math.max(room, limit - position);
    byte[] target = needed > buffer.length ? new byte[Math.max(needed, 2 * buffer.length)] : buffer;
    System.arraycopy(data, position, target, 0, limit - position);
    data = target;
    discarded += position;
    limit -= position;
    position = 0;
  }

  private boolean refill(int count) throws BadInputException {
    moveTo(data, count);
    try {
      // Asks for a bufferful but waits only for what is needed, so that a live pipe is not delayed.
      while (limit < count) {
        int read = in.read(data, limit, data.length - limit);
        if (read < 0) {
          return false;
        }
        limit += read;
      }
      return true;
    } catch (IOException e) {
      throw BadInputException.unreadable(name, e);
    }
  }

  /** Whether bytes are in view that have not been consumed. */
  boolean hasLeftovers() {
    return position < limit;
  }

  int u16(int offset) {
    int value = BigEndian.u16(data, position + offset);
    return littleEndian ? Character.reverseBytes((char) value) : value;
  }

  long u32(int offset) {
    int value = (int) BigEndian.u32(data, position + offset);
    return Integer.toUnsignedLong(littleEndian ? Integer.reverseBytes(value) : value);
  }

  long u64(int offset) {
    long value = BigEndian.u64(data, position + offset);
    return littleEndian ? Long.reverseBytes(value) : value;
  }

  /** Two numbers of 32 bits, the first in the upper half. */
  long pair(int offset) {
    long value = BigEndian.u64(data, position + offset);
    return littleEndian ? Long.rotateLeft(Long.reverseBytes(value), 32) : value;
  }

  /** Points a packet at the frame that starts {@code offset} bytes ahead. */
  void frame(Packet packet, LinkType link, int offset, long captured, long wireLength) {
    int wire = (int) Math.min(wireLength, Integer.MAX_VALUE);
    packet.wrap(link, data, position + offset, (int) captured, wire);
  }

  BadInputException damaged(String cause) {
    return new BadInputException(
        place(), cause, "the capture is damaged here, so repair it with pcapfix or capture again");
  }

  BadInputException unknownLink(int number) {
    return new BadInputException(
        place(),
        "link type " + number + " is not supported",
        "capture on an Ethernet interface, or with tcpdump -i any");
  }

  private String place() {
    return name + ", byte " + (discarded + position);
  }
}
