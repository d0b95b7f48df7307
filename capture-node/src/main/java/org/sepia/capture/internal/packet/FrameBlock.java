package org.sepia.capture.internal.packet;

import org.sepia.capture.internal.BadInputException;

/**
 * Consecutive frames of a capture, not yet decoded, in a buffer of their own. Threads that take
 * turns to read a block each can decode side by side.
 */
public final class FrameBlock {
  /** With the buffer, few enough to stay in a core's cache. */
  public static final int CAPACITY = 2048;

  private static final int RUN = 64;
  private static final int BUFFER = 128 << 10;
  private static final LinkType[] LINKS = LinkType.values();

  /** For each frame its time, where it starts and ends, and its length and link. */
  private final long[] frames = new long[3 * CAPACITY];

  private byte[] data = new byte[BUFFER];
  private int size;

  /** Waits for a frame, and takes those that came with it; false after the last. */
  public boolean read(CaptureReader capture) throws BadInputException {
    Packet frame = new Packet();
    size = 0;
    capture.moveTo(data);
    if (capture.nextFrame(frame)) {
      data = frame.data;
      put(size++, frame);
      while (addBuffered(capture)) {}
    }
    return size > 0;
  }

  /** A loop that returns now and then is compiled once, as a whole, and not also while it runs. */
  private boolean addBuffered(CaptureReader capture) throws BadInputException {
    Packet frame = new Packet();
    int from = size;
    int to = Math.min(from + RUN, CAPACITY);
    int i = from;
    while (i < to && capture.nextBuffered(frame)) {
      put(i++, frame);
    }
    size = i;
    return i == from + RUN;
  }

  @SuppressWarnings("EnumOrdinal") // a reference would cost a write barrier for each frame
  private void put(int i, Packet frame) {
    frames[3 * i] = frame.nanos;
    frames[3 * i + 1] = (long) frame.frameOffset << 32 | frame.frameEnd;
    frames[3 * i + 2] = (long) frame.wireLength << 32 | frame.link.ordinal();
  }

  public int size() {
    return size;
  }

  /** {@linkplain Packet#wrap Wraps} one of the frames. */
  public void get(int i, Packet frame) {
    frame.data = data;
    frame.nanos = frames[3 * i];
    frame.frameOffset = (int) (frames[3 * i + 1] >>> 32);
    frame.frameEnd = (int) frames[3 * i + 1];
    frame.wireLength = (int) (frames[3 * i + 2] >>> 32);
    frame.link = LINKS[(int) frames[3 * i + 2]];
  }
}
