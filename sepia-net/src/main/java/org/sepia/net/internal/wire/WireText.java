package org.sepia.net.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.netty.buffer.ByteBuf;

/** Names and sentences on the wire: a 16-bit length, then UTF-8. */
final class WireText {
  private static final int MAX_CHARS = 1000;
  private static final int MAX_BYTES = 3 * MAX_CHARS;

  private WireText() {}

  static void write(ByteBuf out, String text) {
    byte[] bytes = Ascii.truncate(text, MAX_CHARS, "...").getBytes(UTF_8);
    out.writeShort(bytes.length).writeBytes(bytes);
  }

  /** Control characters become spaces, since the text ends up in logs and on terminals. */
  static String read(ByteBuf in) {
    int length = in.readUnsignedShort();
    if (length > Math.min(MAX_BYTES, in.readableBytes())) {
      throw new WireException("sent a text with a wrong length");
    }
    return CharMatcher.javaIsoControl().replaceFrom(in.readCharSequence(length, UTF_8), ' ');
  }
}
