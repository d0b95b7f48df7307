package org.sepia.capture.internal.packet;

import java.io.InputStream;
import java.util.List;
import org.sepia.capture.internal.BadInputException;

/** The frames of a pcap or pcapng file or stream. Whoever opened the stream closes it. */
public final class CaptureReader {
  private final String name;
  private final CaptureBytes bytes;
  private final Container container;
  private long frames;
  private boolean cutShort;

  /** Messages call the stream {@code name}. */
  public CaptureReader(String name, InputStream in) throws BadInputException {
    this.name = name;
    bytes = new CaptureBytes(name, in);
    boolean blocks = bytes.has(4) && bytes.u32(0) == Pcapng.SECTION;
    container = blocks ? new Pcapng(bytes) : new Pcap(bytes);
  }

  /** Whether a file that starts with these bytes is a capture. */
  public static boolean recognises(byte[] start) {
    if (start.length < 4) {
      return false;
    }
    int magic = (int) BigEndian.u32(start, 0);
    if (magic == Pcapng.SECTION && start.length >= 12) {
      int order = (int) BigEndian.u32(start, 8);
      return order == Pcapng.BYTE_ORDER || Integer.reverseBytes(order) == Pcapng.BYTE_ORDER;
    }
    return Pcap.isMagic(magic) || Pcap.isMagic(Integer.reverseBytes(magic));
  }

  /** Overwrites the packet with the next frame, decoded, be it IP or not; false after the last. */
  public boolean next(Packet packet) throws BadInputException {
    if (!nextFrame(packet)) {
      return false;
    }
    LinkFrames.decode(packet);
    return true;
  }

  /** The same, but the frame is only {@linkplain Packet#wrap wrapped}. */
  public boolean nextFrame(Packet packet) throws BadInputException {
    if (!container.next(packet)) {
      cutShort = bytes.hasLeftovers();
      return false;
    }
    frames++;
    return true;
  }

  /** The same if the frame has been read already, so that no earlier one is overwritten. */
  boolean nextBuffered(Packet packet) throws BadInputException {
    bytes.refills = false;
    boolean found = container.next(packet);
    bytes.refills = true;
    frames += found ? 1 : 0;
    return found;
  }

  /** Leaves its buffer to whoever still needs the frames in it, and goes on in this one. */
  void moveTo(byte[] buffer) {
    bytes.moveTo(buffer, 0);
  }

  /** Whether the capture ended inside a frame, as it does when its writer is killed. */
  public boolean isCutShort() {
    return cutShort;
  }

  /** What the user should know once the last frame has been read. */
  public List<String> warnings() {
    String warning =
        name + ": the capture is cut short; its " + frames + " whole frames were read.";
    return cutShort ? List.of(BadInputException.escape(warning)) : List.of();
  }

  /** Names the file and the latest frame, counted from 1 as Wireshark does. */
  public String place() {
    return name + ", frame " + frames;
  }
}
