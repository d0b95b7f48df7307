package org.sepia.capture.internal.nfcapd;

import static org.sepia.capture.internal.nfcapd.LittleEndian.u16;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * Reads the flows of an nfcapd file, holding a few blocks at a time. Counters are delivered as
 * stored: the collector has already multiplied them by the sampling rate.
 */
public final class NfcapdReader implements FlowReader {
  private static final int RECORD_HEADER = 4;

  private static final int OBSOLETE_FLOW = 1;
  private static final int EXTENSION_MAP = 2;
  private static final int MAPPED_FLOW = 10;
  private static final int ELEMENT_FLOW = 11;

  private final String name;
  private final Blocks blocks;
  private final MappedRecords mapped = new MappedRecords();
  private NfcapdBlock block = new NfcapdBlock(Compression.NONE);
  private int position;
  private long recordsInBlock;
  private long recordsRead;
  private long skipped;
  private long withoutCounters;

  /** Reads the file header from {@code in}; {@code name} is what messages call the file. */
  public NfcapdReader(String name, InputStream in) throws BadInputException {
    this.name = name;
    try {
      blocks = new Blocks(name, in);
    } catch (IOException e) {
      throw BadInputException.unreadable(name, e);
    }
  }

  /** Whether a file that starts so is an nfcapd file, of any layout and either byte order. */
  public static boolean recognises(byte[] start) {
    return start.length >= 2
        && (u16(start, 0) == FileHeader.MAGIC || u16(start, 0) == FileHeader.SWAPPED_MAGIC);
  }

  @Override
  public boolean next(FlowRecord flow) throws BadInputException {
    try {
      while (recordsRead < recordsInBlock || nextBlock()) {
        if (readRecord(flow)) {
          return true;
        }
      }
      return false;
    } catch (DamagedRecordException e) {
      throw Blocks.damaged(place(), e.reason());
    } catch (IOException e) {
      throw BadInputException.unreadable(name, e);
    }
  }

  @Override
  public long skipped() {
    return skipped;
  }

  @Override
  public List<String> warnings() {
    return withoutCounters == 0
        ? List.of()
        : List.of(
            BadInputException.escape(
                "%s: flows without incoming packets and bytes, which count as 0: %d."
                    .formatted(name, withoutCounters)));
  }

  @Override
  public String place() {
    return block.place() + ", record " + recordsRead;
  }

  private boolean nextBlock() throws IOException, BadInputException, DamagedRecordException {
    for (NfcapdBlock next = blocks.next(); next != null; next = blocks.next()) {
      block = next;
      position = 0;
      recordsRead = 0;
      recordsInBlock = block.records();
      if (recordsInBlock > 0) {
        return true;
      }
      checkBlockIsUsedUp();
    }
    return false;
  }

  /** Returns false for a record that is not a flow, such as an exporter or a sampler. */
  private boolean readRecord(FlowRecord flow) throws DamagedRecordException {
    byte[] data = block.data();
    int start = position;
    int room = block.length() - start;
    recordsRead++;
    if (room < RECORD_HEADER) {
      throw new DamagedRecordException("the block holds fewer records than it claims");
    }
    int size = u16(data, start + 2);
    if (size < RECORD_HEADER || size > room) {
      throw new DamagedRecordException("the record has the impossible size " + size);
    }
    position += size;
    if (recordsRead == recordsInBlock) {
      checkBlockIsUsedUp();
    }

    int type = u16(data, start);
    if (type == ELEMENT_FLOW) {
      flow.clear();
      ElementRecords.decode(data, start, position, flow);
    } else if (type == MAPPED_FLOW) {
      flow.clear();
      mapped.decode(data, start, position, flow);
    } else {
      if (type == EXTENSION_MAP) {
        mapped.define(data, start, position);
      } else if (type == OBSOLETE_FLOW) {
        skipped++;
      }
      return false;
    }
    if ((flow.flows | flow.packets | flow.bytes) < 0) {
      throw new DamagedRecordException("the flow has a counter of 2^63 or more");
    }
    withoutCounters += (flow.packets | flow.bytes) == 0 ? 1 : 0;
    // Exporters that send only reverse counters leave the flow count beside them at 0.
    flow.flows = Math.max(1, flow.flows);
    return true;
  }

  private void checkBlockIsUsedUp() throws DamagedRecordException {
    if (position != block.length()) {
      throw new DamagedRecordException("the block goes on after the last record that it claims");
    }
  }
}
