package org.sepia.net.internal.wire;

import com.google.common.primitives.ImmutableLongArray;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.sepia.internal.window.Outcome;
import org.sepia.mpc.ComputationException;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Job;

/** The body of a report. Equal outcomes have equal bytes, so reports are compared undecoded. */
public final class Outcomes {
  /** The most numbers in an outcome. */
  static final int MAX_VALUES = Bounds.MAX_LENGTH;

  /** Zeros after the numbers, so that each can be moved as a whole word. */
  private static final int PADDING = Long.BYTES - 1;

  private Outcomes() {}

  /**
   * The bytes of an outcome. Its numbers are as wide as the largest needs, which shows nothing but
   * the result.
   *
   * @throws ComputationException if it has too many numbers
   */
  public static byte[] encode(Outcome outcome) {
    ImmutableLongArray values = outcome.opened();
    if (values.length() > MAX_VALUES) {
      throw new ComputationException(
          "The protocol opened %d numbers, and a result can have %d at most."
              .formatted(values.length(), MAX_VALUES));
    }
    long bits = values.stream().reduce(1, (a, b) -> a | b);
    int width = Long.BYTES - Long.numberOfLeadingZeros(bits) / Byte.SIZE;
    ByteBuf head = Unpooled.buffer();
    try {
      head.writeShort(outcome.inputs().size());
      outcome.inputs().forEach(name -> WireText.write(head, name));
      head.writeShort(outcome.disqualified().size());
      outcome
          .disqualified()
          .forEach(
              (name, reason) -> {
                WireText.write(head, name);
                WireText.write(head, reason);
              });
      head.writeBoolean(outcome.clipped()).writeByte(width).writeInt(values.length());
      int start = head.readableBytes();
      byte[] body = new byte[start + values.length() * width + PADDING];
      head.readBytes(body, 0, start);
      ByteBuffer out = ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN);
      for (int i = 0; i < values.length(); i++) {
        out.putLong(start + i * width, values.get(i));
      }
      return body;
    } finally {
      head.release();
    }
  }

  /**
   * The outcome in a body.
   *
   * @throws WireException if it is malformed
   */
  public static Outcome decode(byte[] body) {
    ByteBuf in = Unpooled.wrappedBuffer(body);
    try {
      List<String> inputs = new ArrayList<>();
      for (int left = readCount(in); left > 0; left--) {
        inputs.add(WireText.read(in));
      }
      Map<String, String> disqualified = new LinkedHashMap<>();
      for (int left = readCount(in); left > 0; left--) {
        disqualified.put(WireText.read(in), WireText.read(in));
      }
      boolean clipped = in.readBoolean();
      return new Outcome(inputs, disqualified, clipped, readValues(in, body));
    } catch (IndexOutOfBoundsException e) {
      throw new WireException("sent an outcome that is cut short");
    }
  }

  private static int readCount(ByteBuf in) {
    int count = in.readUnsignedShort();
    if (count > Job.MAX_INPUT_PEERS) {
      throw new WireException("sent an outcome with " + count + " input peers");
    }
    return count;
  }

  private static ImmutableLongArray readValues(ByteBuf in, byte[] body) {
    int width = in.readUnsignedByte();
    long count = in.readUnsignedInt();
    if (width < 1
        || width > Long.BYTES
        || count > MAX_VALUES
        || count * width + PADDING != in.readableBytes()) {
      throw new WireException("sent an outcome whose numbers do not match its size");
    }
    ByteBuffer words = ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN);
    int start = in.readerIndex();
    long mask = -1L >>> (Long.SIZE - Byte.SIZE * width);
    ImmutableLongArray.Builder values = ImmutableLongArray.builder((int) count);
    for (int i = 0; i < count; i++) {
      values.add(words.getLong(start + i * width) & mask);
    }
    return values.build();
  }
}
