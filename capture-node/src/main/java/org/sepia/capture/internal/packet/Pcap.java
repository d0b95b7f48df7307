package org.sepia.capture.internal.packet;

import org.sepia.capture.internal.BadInputException;

/** The classic format: one header, then frames of one link type. */
final class Pcap implements Container {
  private static final int MICROSECONDS = 0xa1b2c3d4;
  private static final int NANOSECONDS = 0xa1b23c4d;

  /** Written by some routers, with eight more bytes before each frame. */
  private static final int EXTENDED = 0xa1b2cd34;

  private static final int FILE_HEADER = 24;
  private static final int LONGEST_FRAME = 1 << 20;

  private final CaptureBytes bytes;
  private final LinkType link;
  private final int nanosPerTick;
  private final int frameHeader;

  Pcap(CaptureBytes bytes) throws BadInputException {
    this.bytes = bytes;
    if (!bytes.has(FILE_HEADER)) {
      throw bytes.damaged("the file ends inside its header");
    }
    bytes.littleEndian = !isMagic((int) bytes.u32(0));
    int magic = (int) bytes.u32(0);
    if (!isMagic(magic)) {
      throw bytes.damaged("this is neither pcap nor pcapng");
    }
    nanosPerTick = magic == NANOSECONDS ? 1 : 1000;
    frameHeader = magic == EXTENDED ? 24 : 16;
    // The upper half tells whether frames end in a checksum.
    int number = (int) bytes.u32(20) & 0xffff;
    LinkType known = LinkType.of(number);
    if (known == null) {
      throw bytes.unknownLink(number);
    }
    link = known;
    bytes.position += FILE_HEADER;
  }

  static boolean isMagic(int number) {
    return number == MICROSECONDS || number == NANOSECONDS || number == EXTENDED;
  }

  @Override
  public boolean next(Packet packet) throws BadInputException {
    if (!bytes.has(frameHeader)) {
      return false;
    }
    long lengths = bytes.pair(8);
    long captured = lengths >>> 32;
    if (captured > LONGEST_FRAME) {
      throw bytes.damaged("a frame claims " + captured + " bytes, and the limit is 1 MiB");
    }
    int size = frameHeader + (int) captured;
    if (!bytes.has(size)) {
      return false;
    }
    long time = bytes.pair(0);
    packet.nanos = (time >>> 32) * 1_000_000_000L + (time & 0xffff_ffffL) * nanosPerTick;
    bytes.frame(packet, link, frameHeader, captured, lengths & 0xffff_ffffL);
    bytes.position += size;
    return true;
  }
}
