package org.sepia.capture.meter;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.sepia.capture.BadInputException;
import org.sepia.capture.exports.CapturedExports;
import org.sepia.capture.flow.FlowReader;
import org.sepia.capture.flow.FlowRecord;
import org.sepia.capture.packet.CaptureReader;
import org.sepia.capture.packet.Packet;

/**
 * A capture as one record for each IP packet. Only the packet that starts a flow stands for one:
 * the first with its addresses, protocol and ports, or the first after 15 idle seconds.
 */
public final class PacketFlows implements FlowReader {
  private static final long IDLE_NANOS = 15_000_000_000L;
  private static final int MOST_FLOWS = 500_000;

  private record Key(
      long srcHigh, long srcLow, long dstHigh, long dstLow, int protocol, int ports) {}

  private final String name;
  private final CaptureReader capture;
  private final Packet packet = new Packet();
  private final Map<Key, Long> lastSeen = new LinkedHashMap<>(16, 0.75f, true);
  private long exports;
  private long evicted;

  public PacketFlows(String name, InputStream in) throws BadInputException {
    this.name = name;
    capture = new CaptureReader(name, in);
  }

  @Override
  public boolean next(FlowRecord flow) throws BadInputException {
    while (capture.next(packet)) {
      if (packet.ipVersion != 0) {
        exports += CapturedExports.isExport(packet) ? 1 : 0;
        flow.clear();
        packet.describe(flow);
        flow.startMillis = flow.endMillis = packet.nanos / 1_000_000;
        flow.flows = packet.fragmentOffset == 0 && startsFlow() ? 1 : 0;
        flow.packets = 1;
        flow.bytes = packet.ipLength;
        return true;
      }
    }
    return false;
  }

  private boolean startsFlow() {
    int ports = packet.srcPort << 16 | packet.dstPort;
    Key key =
        new Key(
            packet.srcHigh, packet.srcLow, packet.dstHigh, packet.dstLow, packet.protocol, ports);
    Long before = lastSeen.put(key, packet.nanos);
    if (lastSeen.size() > MOST_FLOWS) {
      Iterator<Long> eldest = lastSeen.values().iterator();
      evicted += packet.nanos - eldest.next() <= IDLE_NANOS ? 1 : 0;
      eldest.remove();
    }
    return before == null || packet.nanos - before > IDLE_NANOS;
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
    if (evicted > 0) {
      warnings.add(start + evicted + " flows were forgotten while active, and may count twice.");
    }
    return warnings;
  }

  @Override
  public String place() {
    return capture.place();
  }
}
