package org.sepia.capture.internal.exports;

import com.google.common.math.LongMath;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * A Cisco ASA reports a connection in updates and then in a teardown, whose counters repeat either
 * all the updates or the last. This marks what is repeated, so that jobs count it once.
 */
final class FirewallEvents {
  private static final int TEARDOWN = 2;
  private static final int UPDATE = 5;
  private static final int MOST_CONNECTIONS = 131_072;

  private record Connection(ExportStream stream, long id) {}

  private static final class Updates {
    long packets;
    long bytes;
    long lastBytes;
  }

  private final LruMap<Connection, Updates> open;

  FirewallEvents(ExportProblemCounts problems) {
    open = new LruMap<>(MOST_CONNECTIONS, problems);
  }

  void note(ExportStream stream, long event, long id, FlowRecord flow) {
    if (event == UPDATE) {
      Updates updates = open.get(new Connection(stream, id), Updates::new);
      updates.packets = LongMath.saturatedAdd(updates.packets, flow.packets);
      updates.bytes = LongMath.saturatedAdd(updates.bytes, flow.bytes);
      updates.lastBytes = flow.bytes;
    } else if (event == TEARDOWN) {
      Updates updates = open.remove(new Connection(stream, id));
      if (updates != null && (flow.bytes >= updates.bytes || flow.bytes == updates.lastBytes)) {
        flow.repeatedBytes = Math.min(flow.bytes, updates.bytes);
        flow.repeatedPackets = Math.min(flow.packets, updates.packets);
      }
    }
  }
}
