package org.sepia.inputpeer.internal.summary;

import java.util.List;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.flow.PrefixSet;
import org.sepia.federation.internal.feature.Attribute;
import org.sepia.protocol.Input;

/**
 * Flows, packets and bytes: in total, and for TCP, UDP and ICMP in each direction. A flow has a
 * direction only if exactly one of its ends is in the peer's own prefixes.
 */
final class VolumeCounters implements Accumulator {
  /** The classes of traffic, in the order of {@link Attribute#VOLUME}'s labels for each unit. */
  private static final int CLASSES = 7;

  private final long[] counters = new long[3 * CLASSES];
  private final PrefixSet own;
  private final boolean hasPrefixes;
  private long internal;
  private long transit;

  VolumeCounters(List<Prefix> ownPrefixes) {
    own = new PrefixSet(ownPrefixes);
    hasPrefixes = !ownPrefixes.isEmpty();
  }

  @Override
  public void add(FlowRecord flow, long amount) {
    addTo(0, flow);
    boolean outgoing = own.containsSource(flow);
    if (outgoing == own.containsDestination(flow)) {
      internal += outgoing ? 1 : 0;
      transit += outgoing ? 0 : 1;
    } else if (flow.protocol == FlowRecord.TCP
        || flow.protocol == FlowRecord.UDP
        || flow.isIcmp()) {
      int incoming = flow.protocol == FlowRecord.TCP ? 1 : flow.protocol == FlowRecord.UDP ? 3 : 5;
      addTo(outgoing ? incoming + 1 : incoming, flow);
    }
  }

  private void addTo(int trafficClass, FlowRecord flow) {
    int packets = trafficClass + CLASSES;
    int bytes = packets + CLASSES;
    counters[trafficClass] = Accumulator.sum(counters[trafficClass], flow.flows);
    counters[packets] = Accumulator.sum(counters[packets], flow.scaledPackets());
    counters[bytes] = Accumulator.sum(counters[bytes], flow.scaledBytes());
  }

  @Override
  public Input finish(String name, List<String> warnings) {
    if (!hasPrefixes) {
      warnings.add(
          name
              + ": without the peer's own prefixes no flow has a direction, so only the three"
              + " totals are counted and the in and out counters are 0.");
    } else if (internal + transit > 0) {
      warnings.add(
          name
              + ": records with both ends in the peer's own prefixes ("
              + internal
              + ") or with neither ("
              + transit
              + ") have no direction, and count in the totals only.");
    }
    return Input.vector(counters);
  }
}
