package org.sepia.capture.internal.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;
import com.google.common.io.CountingInputStream;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;

/** The content of a gzip, zstd or bzip2 stream of any number of members, up to a limit. */
public final class DecompressingStream extends InputStream {
  private static final int MOST_LAYERS = 2;

  /** Logs and flows shrink ten to a hundred times. */
  private static final int LARGEST_RATIO = 1000;

  private static final long FREE_BYTES = 64 << 20;
  private static final int MAGIC_LENGTH = 10;

  private enum Packing {
    GZIP("\\x1f\\x8b"),
    ZSTD("\\(\\xb5/\\xfd"),
    BZIP2("BZh[1-9](1AY&SY|\\x17rE8P\\x90)");

    private final Pattern magic;

    Packing(String magic) {
      this.magic = Pattern.compile(magic);
    }
  }

  private final String name;
  private final Packing packing;
  private final InputStream packed;
  private final CountingInputStream stored;
  private @Nullable InputStream content;
  private long expanded;

  private DecompressingStream(
      String name, Packing packing, InputStream packed, CountingInputStream stored) {
    this.name = name;
    this.packing = packing;
    this.packed = packed;
    this.stored = stored;
  }

  /**
   * The stream with its compression undone, if it has any. Damage comes as an {@link IOException}
   * that {@link BadInputException#unreadable} puts into words.
   */
  public static InputStream of(String name, InputStream stream) throws IOException {
    CountingInputStream stored = new CountingInputStream(stream);
    InputStream content = stored;
    for (int layers = 0; ; layers++) {
      PushbackInputStream in = new PushbackInputStream(content, MAGIC_LENGTH);
      byte[] start = in.readNBytes(MAGIC_LENGTH);
      in.unread(start);
      String magic = new String(start, ISO_8859_1);
      Optional<Packing> packing =
          Stream.of(Packing.values()).filter(p -> p.magic.matcher(magic).lookingAt()).findAny();
      if (packing.isEmpty()) {
        return in;
      }
      if (layers == MOST_LAYERS) {
        throw refusal(name, "it is compressed more than twice over", "decompress it first");
      }
      content = new DecompressingStream(name, packing.get(), in, stored);
    }
  }

  private InputStream content() throws IOException {
    if (content == null) {
      // Asking a named pipe what is available fails, as it cannot seek.
      InputStream in =
          new BufferedInputStream(packed, 64 << 10) {
            @Override
            public synchronized int available() {
              return count - pos;
            }
          };
      content =
          switch (packing) {
            case GZIP ->
                GzipCompressorInputStream.builder()
                    .setInputStream(in)
                    .setDecompressConcatenated(true)
                    .get();
            case ZSTD -> new ZstdInputStream(in);
            case BZIP2 -> new BZip2CompressorInputStream(in, true);
          };
    }
    return content;
  }

  @Override
  public int read(byte[] into, int from, int length) throws IOException {
    int count;
    try {
      count = content().read(into, from, length);
    } catch (IOException | RuntimeException e) {
      if (e.getCause() instanceof BadInputException) {
        throw e;
      }
      // The decoders report some damage as whatever exception it happens to cause.
      throw refusal(
          name + ", near byte " + stored.getCount(),
          "the %s data is cut short, damaged or of an unsupported kind"
              .formatted(Ascii.toLowerCase(packing.name())),
          "copy it again, or decompress it into standard input");
    }
    expanded += Math.max(0, count);
    if (expanded > FREE_BYTES + LARGEST_RATIO * stored.getCount()) {
      throw refusal(
          name,
          "it expands to more than 64 MiB plus 1,000 times its size",
          "if that is right, decompress it into standard input");
    }
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public void close() throws IOException {
    try (packed) {
      if (content != null) {
        content.close();
      }
    }
  }

  private static IOException refusal(String where, String cause, String remedy) {
    return new IOException(new BadInputException(where, cause, remedy));
  }
}
