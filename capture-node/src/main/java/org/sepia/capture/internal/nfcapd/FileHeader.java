package org.sepia.capture.internal.nfcapd;

import static org.sepia.capture.internal.nfcapd.LittleEndian.u16;
import static org.sepia.capture.internal.nfcapd.LittleEndian.u32;
import static org.sepia.capture.internal.nfcapd.LittleEndian.u64;
import static org.sepia.capture.internal.nfcapd.LittleEndian.u8;

import java.io.IOException;
import java.io.InputStream;
import org.sepia.capture.internal.BadInputException;

/**
 * What comes before the first block.
 *
 * @param length the offset of the first block
 * @param appendixBlocks how many blocks of statistics follow the data blocks, uncounted by them
 */
record FileHeader(
    int length, Compression compression, long dataBlocks, int appendixBlocks, long appendixOffset) {
  static final int MAGIC = 0xA50C;
  static final int SWAPPED_MAGIC = 0x0CA5;

  /** A header of 140 bytes and a statistics record of 136. */
  private static final int LAYOUT_1_LENGTH = 276;

  private static final int LAYOUT_2_LENGTH = 40;

  static FileHeader read(String name, InputStream in) throws IOException, BadInputException {
    byte[] header = new byte[LAYOUT_1_LENGTH];
    fill(name, in, header, 0, 4);
    if (u16(header, 0) == SWAPPED_MAGIC) {
      throw new BadInputException(
          name + ", byte 0",
          "this nfcapd file was written in big-endian byte order, which is not supported",
          "collect the flows on a little-endian machine");
    }
    if (u16(header, 0) != MAGIC) {
      throw new BadInputException(
          name + ", byte 0", "this is not an nfcapd file", "check that it is the file you meant");
    }
    int layout = u16(header, 2);
    if (layout == 1) {
      fill(name, in, header, 4, LAYOUT_1_LENGTH);
      return layout1(name, header);
    }
    if (layout == 2) {
      fill(name, in, header, 4, LAYOUT_2_LENGTH);
      return layout2(name, header);
    }
    throw new BadInputException(
        name + ", byte 2",
        "nfcapd layout " + layout + (layout == 3 ? " (nfdump 1.8)" : "") + " is not supported",
        "give the output of 'nfdump -r FILE -o csv' or '-o json' instead, or collect with nfdump 1.7");
  }

  private static FileHeader layout1(String name, byte[] header) throws BadInputException {
    // The other flags, such as 0x02 for anonymised addresses, do not change how a file is read.
    Compression compression =
        switch (u8(header, 4) & 0x19) {
          case 0x00 -> Compression.NONE;
          case 0x01 -> Compression.LZO;
          case 0x08 -> Compression.BZIP2;
          case 0x10 -> Compression.LZ4;
          default -> throw unknownCompression(name, 4);
        };
    return new FileHeader(LAYOUT_1_LENGTH, compression, u32(header, 8), 0, 0);
  }

  private static FileHeader layout2(String name, byte[] header) throws BadInputException {
    if (u8(header, 17) != 0) {
      throw new BadInputException(
          name + ", byte 17", "this nfcapd file is encrypted", "write an unencrypted copy");
    }
    Compression compression =
        switch (u8(header, 16)) {
          case 0 -> Compression.NONE;
          case 1 -> Compression.LZO;
          case 2 -> Compression.BZIP2;
          case 3 -> Compression.LZ4;
          case 4 -> Compression.ZSTD;
          default -> throw unknownCompression(name, 16);
        };
    return new FileHeader(
        LAYOUT_2_LENGTH, compression, u32(header, 36), u16(header, 18), u64(header, 24));
  }

  private static BadInputException unknownCompression(String name, int at) {
    return new BadInputException(
        name + ", byte " + at,
        "the header names an unknown compression",
        "rewrite the file with nfdump -r FILE -w COPY");
  }

  private static void fill(String name, InputStream in, byte[] header, int from, int to)
      throws IOException, BadInputException {
    int end = from + in.readNBytes(header, from, to - from);
    if (end < to) {
      throw new BadInputException(
          name + ", byte " + end, "the file is cut short inside its header", Blocks.COPY_AGAIN);
    }
  }
}
