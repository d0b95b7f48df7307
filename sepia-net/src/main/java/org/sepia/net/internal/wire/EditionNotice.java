package org.sepia.net.internal.wire;

import com.google.common.hash.HashCode;
import io.netty.buffer.ByteBuf;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a privacy peer tells the members about a proposal that it holds, or about its latest
 * edition. It is not signed, and serves only for {@code sepia status}.
 *
 * @param author empty for an edition that the sender has installed and holds no proposal of
 * @param behind the members that the sender has not seen with the edition
 */
public record EditionNotice(
    int edition,
    HashCode digest,
    Instant effective,
    String author,
    Instant proposed,
    List<String> behind) {
  /** The most members that are named as behind on the wire. */
  public static final int MAX_BEHIND = 100;

  public static byte[] encode(List<EditionNotice> notices) {
    return MessageBodies.written(out -> writeList(out, notices, EditionNotice::write));
  }

  /**
   * The notices in a body.
   *
   * @throws WireException if it is malformed
   */
  public static List<EditionNotice> decode(byte[] body) {
    return MessageBodies.read(body, in -> readList(in, Proposal.MAX_HELD + 1, EditionNotice::read));
  }

  private static void write(ByteBuf out, EditionNotice notice) {
    out.writeInt(notice.edition).writeBytes(notice.digest.asBytes());
    WireText.write(out.writeLong(notice.effective.toEpochMilli()), notice.author);
    out.writeLong(notice.proposed.toEpochMilli());
    writeList(out, notice.behind.stream().limit(MAX_BEHIND).toList(), WireText::write);
  }

  private static EditionNotice read(ByteBuf in) {
    return new EditionNotice(
        in.readInt(),
        Frames.readDigest(in),
        Instant.ofEpochMilli(in.readLong()),
        WireText.read(in),
        Instant.ofEpochMilli(in.readLong()),
        readList(in, MAX_BEHIND, WireText::read));
  }

  private static <T> void writeList(ByteBuf out, List<T> list, BiConsumer<ByteBuf, T> writer) {
    out.writeByte(list.size());
    list.forEach(each -> writer.accept(out, each));
  }

  private static <T> List<T> readList(ByteBuf in, int max, Function<ByteBuf, T> reader) {
    int count = in.readUnsignedByte();
    if (count > max) {
      throw new WireException("sent %d entries, where %d are allowed".formatted(count, max));
    }
    return Stream.generate(() -> reader.apply(in)).limit(count).toList();
  }
}
