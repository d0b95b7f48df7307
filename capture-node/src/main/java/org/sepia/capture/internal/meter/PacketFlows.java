package org.sepia.capture.internal.meter;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.exports.CapturedExports;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.CaptureReader;
import org.sepia.capture.internal.packet.LinkFrames;
import org.sepia.capture.internal.packet.Packet;

/** A capture's flows, metered in one lane by the thread that asks for them. */
public final class PacketFlows implements FlowReader {
  private final String name;
  private final CaptureReader capture;
  private final Packet packet = new Packet();
  private final PacketBatch batch = new PacketBatch();
  private final FlowTable table;
  private boolean finished;
  private long exports;

  public PacketFlows(String name, InputStream in) throws BadInputException {
    this.name = name;
    capture = new CaptureReader(name, in);
    table = new FlowTable(MeterSettings.USUAL);
  }

  @Override
  public boolean next(FlowRecord flow) throws BadInputException {
    while (!table.next(flow)) {
      if (finished) {
        return false;
      }
      finished = !fill();
      table.add(batch);
      if (finished) {
        table.finish();
      }
    }
    return true;
  }

  private boolean fill() throws BadInputException {
    while (capture.nextFrame(packet)) {
      if (add()) {
        return true;
      }
    }
    return false;
  }

  /** UDP is decoded in full, since it may carry exports. */
  private boolean add() {
    int ip = UsualFrames.ipOffset(packet);
    if (ip != UsualFrames.UNUSUAL && UsualFrames.isTcp(packet.data, ip)) {
      return batch.addUsual(packet, ip);
    }
    boolean isIp = LinkFrames.decode(packet);
    exports += CapturedExports.isExport(packet) ? 1 : 0;
    return isIp && batch.add(packet);
  }

  @Override
  public long skipped() {
    return capture.isCutShort() ? 1 : 0;
  }

  @Override
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(capture.warnings());
    String start = BadInputException.escape(name) + ": ";
    if (exports > 0) {
      warnings.add(
          start
              + "read as packets, of which "
              + exports
              + " carry NetFlow, IPFIX or sFlow; add --exports to read the flows in them.");
    }
    if (table.evictions() > 0) {
      warnings.add(
          start + table.evictions() + " flows left a full table early, and may count twice.");
    }
    return warnings;
  }

  @Override
  public String place() {
    return capture.place();
  }
}
