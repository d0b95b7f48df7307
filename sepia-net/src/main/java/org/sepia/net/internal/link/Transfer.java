package org.sepia.net.internal.link;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.stream.ChunkedInput;
import org.sepia.net.internal.wire.Frames;
import org.sepia.net.internal.wire.WireMessage;

/** An announcement and its body, as frames that are made only when the socket has room for them. */
final class Transfer implements ChunkedInput<ByteBuf> {
  private final WireMessage.Announcement announcement;
  private final byte[] body;
  private boolean announced;
  private int sent;

  Transfer(WireMessage.Announcement announcement, byte[] body) {
    this.announcement = announcement;
    this.body = body;
  }

  @Override
  public ByteBuf readChunk(ByteBufAllocator allocator) {
    if (!announced) {
      announced = true;
      return Frames.encode(allocator, announcement);
    }
    int length = Math.min(Frames.CHUNK_BYTES, body.length - sent);
    sent += length;
    return Frames.chunk(allocator, body, sent - length, length);
  }

  @Deprecated
  @Override
  @SuppressWarnings("InlineMeSuggester")
  public ByteBuf readChunk(ChannelHandlerContext context) {
    return readChunk(context.alloc());
  }

  @Override
  public boolean isEndOfInput() {
    return announced && sent == body.length;
  }

  @Override
  public long length() {
    return body.length;
  }

  @Override
  public long progress() {
    return sent;
  }

  @Override
  public void close() {}
}
