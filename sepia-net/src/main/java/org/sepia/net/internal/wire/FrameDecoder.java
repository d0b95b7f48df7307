package org.sepia.net.internal.wire;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.engine.FrameArrays;

/**
 * Turns decrypted bytes into messages. Each byte is copied once, into the array that its message
 * keeps; Netty's own decoders would first gather a frame in a buffer.
 */
public final class FrameDecoder extends ChannelInboundHandlerAdapter {
  private final byte[] header = new byte[Frames.HEADER_BYTES];

  /** The type of the frame whose body is being read, or null while a header is. */
  private @Nullable FrameType type;

  private long session;
  private byte[] target = header;
  private int filled;
  private boolean broken;

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    ByteBuf in = (ByteBuf) bytes;
    try {
      while (!broken && fill(in)) {
        filled = 0;
        if (type == null) {
          readHeader();
        } else {
          WireMessage message = Frames.decode(type, session, target);
          type = null;
          target = header;
          context.fireChannelRead(message);
        }
      }
    } catch (WireException | OutOfMemoryError e) {
      broken = true; // there is no telling where the next frame starts
      context.fireExceptionCaught(e);
    } finally {
      in.release();
    }
  }

  private boolean fill(ByteBuf in) {
    int count = Math.min(in.readableBytes(), target.length - filled);
    in.readBytes(target, filled, count);
    filled += count;
    return filled == target.length;
  }

  private void readHeader() {
    ByteBuffer in = ByteBuffer.wrap(header);
    FrameType next = FrameType.of(Byte.toUnsignedInt(in.get()));
    long length = Integer.toUnsignedLong(in.getInt());
    if (length > next.maxBytes) {
      throw new WireException(
          "sent a frame of %d bytes, where %d are allowed".formatted(length, next.maxBytes));
    }
    session = in.getLong();
    target = next == FrameType.ENGINE ? FrameArrays.take((int) length) : new byte[(int) length];
    type = next;
  }
}
