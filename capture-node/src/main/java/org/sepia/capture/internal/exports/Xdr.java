package org.sepia.capture.internal.exports;

import org.sepia.capture.internal.packet.BigEndian;

/** A cursor over part of an sFlow datagram. Reading past its end gives zeros, and is remembered. */
final class Xdr {
  final byte[] data;
  private final int end;
  private int at;
  private boolean overrun;

  Xdr(byte[] data, int start, int end) {
    this.data = data;
    this.at = start;
    this.end = end;
  }

  long u32() {
    return skip(4) ? BigEndian.u32(data, at - 4) : 0;
  }

  long u64() {
    return skip(8) ? BigEndian.u64(data, at - 8) : 0;
  }

  /** Reads an address with its type, folded into a number. */
  long address() {
    long type = u32();
    return type == 1 ? u32() : type == 2 ? u64() * 31 + u64() : 0;
  }

  /** Reads a length, and returns a cursor over that many bytes. */
  Xdr opaque() {
    long length = u32();
    int start = at;
    Xdr part = new Xdr(data, start, skip(length) ? at : start);
    at = Math.min(end, at + (int) (-length & 3));
    return part;
  }

  boolean skip(long bytes) {
    overrun |= bytes > end - at;
    at = overrun ? end : at + (int) bytes;
    return !overrun;
  }

  int position() {
    return at;
  }

  int remaining() {
    return end - at;
  }

  boolean isIntact() {
    return !overrun;
  }
}
