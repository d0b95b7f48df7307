package org.sepia.capture.internal.nfcapd;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;

/** How the blocks of a file are compressed. Each block is compressed on its own. */
enum Compression {
  NONE,
  LZO,
  BZIP2,
  LZ4,
  ZSTD;

  /**
   * Expands a block and returns its new length. A block does not state that length, so {@code
   * target} is the bound.
   *
   * @throws IOException if the block is malformed or does not fit
   */
  int expand(byte[] block, int length, byte[] target) throws IOException {
    return switch (this) {
      case NONE -> {
        System.arraycopy(block, 0, target, 0, length);
        yield length;
      }
      case LZO -> expand(new LzoDecompressor(), block, length, target);
      case LZ4 -> expand(new Lz4Decompressor(), block, length, target);
      case ZSTD -> expand(new ZstdDecompressor(), block, length, target);
      case BZIP2 -> expandBzip2(block, length, target);
    };
  }

  private static int expand(Decompressor codec, byte[] block, int length, byte[] target)
      throws IOException {
    try {
      return codec.decompress(block, 0, length, target, 0, target.length);
    } catch (RuntimeException e) {
      // The codecs signal malformed input with several kinds of unchecked exception.
      throw new IOException(e);
    }
  }

  private static int expandBzip2(byte[] block, int length, byte[] target) throws IOException {
    try (InputStream in =
        new BZip2CompressorInputStream(new ByteArrayInputStream(block, 0, length))) {
      int expanded = in.readNBytes(target, 0, target.length);
      if (in.read() >= 0) {
        throw new IOException("The block expands past its bound");
      }
      return expanded;
    }
  }
}
