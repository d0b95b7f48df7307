package org.sepia.capture.internal.tls;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The record layer. A message can span records and a record can hold several, so each message is
 * handed on at its last byte, even if the rest of its record never comes.
 */
final class TlsRecords {
  static final byte CHANGE_CIPHER_SPEC = 20;
  static final byte ALERT = 21;
  static final byte HANDSHAKE = 22;

  /** The first byte of a hello of under 256 bytes in SSL 2's form, which old clients used. */
  static final byte SSL2 = (byte) 0x80;

  private static final int LONGEST_RECORD = 1 << 14;
  private static final byte[] NOTHING = {};

  private final Flight flight;
  private final ByteBuffer header = ByteBuffer.allocate(5);
  private int leftOfRecord;
  private byte[] message = NOTHING;
  private int filled;
  private int total;

  TlsRecords(Flight flight) {
    this.flight = flight;
  }

  /** Whether six bytes start a hello, or the warning that a server may send before its own. */
  static boolean opens(byte[] data, int at) {
    if (data[at] == SSL2) {
      return data[at + 2] == Flight.CLIENT_HELLO && isVersion(data[at + 3], data[at + 4]);
    }
    if (!isVersion(data[at + 1], data[at + 2])) {
      return false;
    }
    byte first = data[at + 5];
    return data[at] == HANDSHAKE
        ? first == Flight.CLIENT_HELLO || first == Flight.SERVER_HELLO
        : data[at] == ALERT && data[at + 3] == 0 && data[at + 4] == 2 && first == 1;
  }

  private static boolean isVersion(byte major, byte minor) {
    return major == 3 && minor >= 0 && minor <= 4;
  }

  void accept(ByteBuffer in) {
    while (in.hasRemaining() && !flight.isOver()) {
      if (leftOfRecord == 0) {
        if (!header.put(in.get()).hasRemaining()) {
          beginRecord();
        }
      } else {
        ByteBuffer part = TlsVectors.take(in, Math.min(leftOfRecord, in.remaining()));
        leftOfRecord -= part.remaining();
        while (header.get(0) == HANDSHAKE && part.hasRemaining() && !flight.isOver()) {
          fill(part);
        }
      }
    }
  }

  int held() {
    return message.length;
  }

  void release() {
    message = NOTHING;
    filled = 0;
  }

  private void beginRecord() {
    byte type = header.clear().get(0);
    leftOfRecord = header.getChar(3);
    total += header.capacity() + leftOfRecord;
    if (type < CHANGE_CIPHER_SPEC
        || type > HANDSHAKE
        || !isVersion(header.get(1), header.get(2))
        || leftOfRecord > LONGEST_RECORD
        || total > Flight.LONGEST) {
      flight.end();
    } else if (type == CHANGE_CIPHER_SPEC) {
      flight.changesCipher();
    }
  }

  /** Memory follows the bytes that have come, never the length that is announced. */
  private void fill(ByteBuffer part) {
    int taken = Math.min(wanted() - filled, part.remaining());
    if (filled + taken > message.length) {
      message = Arrays.copyOf(message, Math.min(wanted(), 2 * (filled + taken)));
    }
    part.get(message, filled, taken);
    filled += taken;
    flight.begins(message[0]);
    if (filled == wanted()) {
      ByteBuffer whole = ByteBuffer.wrap(message, 0, filled);
      release();
      flight.message(whole.getInt() >>> 24, whole);
    }
  }

  /** A byte of type and three of length come first. */
  private int wanted() {
    return filled < 4 ? 4 : 4 + (ByteBuffer.wrap(message).getInt() & 0xff_ffff);
  }
}
