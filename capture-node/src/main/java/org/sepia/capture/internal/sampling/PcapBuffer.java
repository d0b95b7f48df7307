package org.sepia.capture.internal.sampling;

import com.google.common.base.Preconditions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicLong;
import org.sepia.capture.internal.packet.LinkType;
import org.sepia.capture.internal.packet.Packet;

/** A ring that holds a pcap stream. One thread puts frames in, and one drains bytes out. */
public final class PcapBuffer {
  /** Of a longer frame only so much is kept, as libpcap refuses more. */
  private static final int SNAP_LENGTH = 256 << 10;

  private static final int NANOSECOND_MAGIC = 0xa1b23c4d;
  private static final int FRAME_HEADER = 16;

  private final byte[] ring;
  private final ByteBuffer header = ByteBuffer.allocate(24).order(ByteOrder.LITTLE_ENDIAN);
  private final AtomicLong written = new AtomicLong();
  private final AtomicLong drained = new AtomicLong();

  /** The capacity is in bytes, and must leave room for the longest frame. */
  public PcapBuffer(int capacity) {
    Preconditions.checkArgument(capacity >= 2 * SNAP_LENGTH);
    ring = new byte[capacity];
  }

  /** Puts the file's header, which comes before any frame. */
  public void start(LinkType link) {
    header.clear().putInt(NANOSECOND_MAGIC).putShort((short) 2).putShort((short) 4);
    header.putLong(0).putInt(SNAP_LENGTH).putInt(link.number());
    written.setRelease(copy(header.array(), 0, header.position(), written.get()));
  }

  /** Puts a frame whole, or returns false if there is no room for it. */
  public boolean offer(Packet packet) {
    int captured = Math.min(packet.frameEnd - packet.frameOffset, SNAP_LENGTH);
    if (FRAME_HEADER + captured > ring.length - size()) {
      return false;
    }
    header.clear().putInt((int) Math.floorDiv(packet.nanos, CaptureTime.SECOND));
    header.putInt((int) Math.floorMod(packet.nanos, CaptureTime.SECOND));
    header.putInt(captured).putInt(packet.wireLength);
    long body = copy(header.array(), 0, FRAME_HEADER, written.get());
    written.setRelease(copy(packet.data, packet.frameOffset, captured, body));
    return true;
  }

  private long copy(byte[] source, int from, int length, long position) {
    int at = (int) (position % ring.length);
    int beforeWrap = Math.min(length, ring.length - at);
    System.arraycopy(source, from, ring, at, beforeWrap);
    System.arraycopy(source, from + beforeWrap, ring, 0, length - beforeWrap);
    return position + length;
  }

  /** Writes out up to so many bytes and returns their number, which is 0 if it is empty. */
  public int drain(OutputStream out, int most) throws IOException {
    long position = drained.get();
    int at = (int) (position % ring.length);
    int length = (int) Math.min(size(), Math.min(most, ring.length - at));
    if (length > 0) {
      out.write(ring, at, length);
      drained.setRelease(position + length);
    }
    return length;
  }

  /** From 0 for empty to 1 for full. */
  public double fill() {
    return (double) size() / ring.length;
  }

  private long size() {
    return written.get() - drained.get();
  }
}
