package org.sepia.capture.internal.nfcapd;

import static org.sepia.capture.internal.nfcapd.LittleEndian.u16;
import static org.sepia.capture.internal.nfcapd.LittleEndian.u32;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;

/**
 * Walks the blocks of a file. Expanding a block costs more than decoding it, so the next ones are
 * expanded in the background. Only the caller's thread touches the stream, and an abandoned
 * expansion ends by itself, so there is nothing to shut down.
 */
final class Blocks {
  static final String COPY_AGAIN =
      "copy it again once the collector has closed it, or leave it out";

  private static final int BLOCKS_HELD = 3;
  private static final int HEADER_LENGTH = 12;
  private static final int LAYOUT_1_RECORDS = 2;
  private static final int LAYOUT_2_RECORDS = 3;
  private static final int NAME_TABLES = 4;

  private final String name;
  private final InputStream in;
  private final FileHeader file;
  private final byte[] header = new byte[HEADER_LENGTH];
  private final Queue<NfcapdBlock> free = new ArrayDeque<>();
  private final Queue<NfcapdBlock> ahead = new ArrayDeque<>();
  private @Nullable NfcapdBlock current;
  private long blocksRead;
  private long offset;

  Blocks(String name, InputStream in) throws IOException, BadInputException {
    this.name = name;
    this.in = in;
    file = FileHeader.read(name, in);
    offset = file.length();
    for (int i = file.compression() == Compression.NONE ? 1 : BLOCKS_HELD; i > 0; i--) {
      free.add(new NfcapdBlock(file.compression()));
    }
  }

  /**
   * Returns the next block of records, valid until the next call, or null if the file ends as its
   * header says.
   */
  @Nullable NfcapdBlock next() throws IOException, BadInputException {
    if (current != null) {
      free.add(current);
    }
    while (!free.isEmpty() && blocksRead < file.dataBlocks()) {
      NfcapdBlock block = free.element();
      int type = readInto(block);
      if (type == LAYOUT_1_RECORDS || type == LAYOUT_2_RECORDS) {
        block.startExpanding();
        ahead.add(free.remove());
      } else if (type != NAME_TABLES) {
        throw damaged(
            block.place(), "the block has type " + type + ", unknown to nfdump 1.6 and 1.7");
      }
    }
    NfcapdBlock block = ahead.poll();
    current = block;
    if (block == null) {
      checkEnd();
    } else {
      block.await();
    }
    return block;
  }

  static BadInputException damaged(String place, String cause) {
    return new BadInputException(
        place, cause, "the file is damaged, so restore it or leave it out");
  }

  private void checkEnd() throws IOException, BadInputException {
    while (blocksRead < file.dataBlocks() + file.appendixBlocks()) {
      if (blocksRead == file.dataBlocks() && offset != file.appendixOffset()) {
        throw damaged(
            name + ", byte " + offset, "the data blocks do not end where the header says");
      }
      readInto(free.element());
    }
    if (in.read() >= 0) {
      throw new BadInputException(
          name + ", byte " + offset,
          "the file goes on after the last block that its header counts, so it is unfinished or"
              + " damaged",
          COPY_AGAIN);
    }
  }

  /** Returns the block's type. */
  private int readInto(NfcapdBlock block) throws IOException, BadInputException {
    blocksRead++;
    String place = name + ", block " + blocksRead + " at byte " + offset;
    fill(header, HEADER_LENGTH, place);
    long size = u32(header, 4);
    if (size > NfcapdBlock.LARGEST) {
      throw damaged(
          place, "the block claims " + size + " bytes, and the limit is " + NfcapdBlock.LARGEST);
    }
    fill(block.reset(place, u32(header, 0), (int) size), (int) size, place);
    return u16(header, 8);
  }

  private void fill(byte[] target, int count, String place) throws IOException, BadInputException {
    int got = in.readNBytes(target, 0, count);
    offset += got;
    if (got < count) {
      throw new BadInputException(place, "the file is cut short at byte " + offset, COPY_AGAIN);
    }
  }
}
