package org.sepia.capture.internal.packet;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;

/** Builds test input in network byte order. */
public final class Bytes {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  public static Bytes hex(String digits) {
    return new Bytes().add(HexFormat.of().parseHex(digits.replace(" ", "")));
  }

  /** A pcap file of whole frames. */
  public static Bytes pcap(int linkType, Bytes... frames) {
    Bytes file = hex("a1b2c3d4 0002 0004").put(4, 0, 0, 65_535, linkType);
    for (Bytes frame : frames) {
      file.put(4, 1_700_000_000, 0, frame.size(), frame.size()).add(frame);
    }
    return file;
  }

  /** From 192.0.2.1 to 192.0.2.100. */
  public static Bytes ipv4(int protocol, int fragmentation, Bytes payload) {
    return hex("4500")
        .put(2, 20 + payload.size(), 7, fragmentation)
        .put(1, 64, protocol)
        .add(hex("0000 c0000201 c0000264"))
        .add(payload);
  }

  public static Bytes udp(int port, Bytes payload) {
    return new Bytes().put(2, 50_000, port, 8 + payload.size(), 0).add(payload);
  }

  /** Appends numbers of one width. */
  public Bytes put(int width, long... numbers) {
    for (long number : numbers) {
      for (int i = width - 1; i >= 0; i--) {
        out.write(i < 8 ? (int) (number >>> (8 * i)) : 0);
      }
    }
    return this;
  }

  public Bytes add(Bytes... parts) {
    for (Bytes part : parts) {
      add(part.array());
    }
    return this;
  }

  public Bytes add(byte[] bytes) {
    out.writeBytes(bytes);
    return this;
  }

  public Bytes part(int from, int to) {
    return new Bytes().add(Arrays.copyOfRange(array(), from, to));
  }

  public int size() {
    return out.size();
  }

  public byte[] array() {
    return out.toByteArray();
  }

  public InputStream stream() {
    return new ByteArrayInputStream(array());
  }
}
