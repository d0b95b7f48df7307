package org.sepia.capture.internal.live;

import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.meter.FlowTable;
import org.sepia.capture.internal.stream.FlowStream;
import org.sepia.capture.internal.stream.SourceContent;
import org.sepia.capture.internal.tls.TrustStore;

/** An interface's flows as a continuous source. It cannot be resumed. */
public final class LiveFlows implements FlowStream {
  /** How long after its last packet a record may come: the idle timeout, a sweep and a block. */
  public static final Duration DELAY = Duration.ofMillis(FlowTable.IDLE_MILLIS).plusSeconds(2);

  private final List<RecordQueue> lanes;
  private final List<HandshakeListener> handshakeListeners;
  private final LiveCapture capture;

  /** Whose turn it is, or -1 between rounds. */
  private int lane = -1;

  /** Given roots, it also delivers the TLS handshakes, with their chains judged against those. */
  public LiveFlows(CapturePoint tap, @Nullable TrustStore trust, Clock clock)
      throws BadInputException {
    lanes = Stream.generate(RecordQueue::new).limit(tap.metering().lanes()).toList();
    handshakeListeners =
        trust == null
            ? List.of()
            : lanes.stream().map(each -> new HandshakeListener(each, trust)).toList();
    capture = LiveCapture.start(tap, trust == null ? lanes : handshakeListeners, clock);
  }

  @Override
  public boolean poll(FlowRecord flow) throws BadInputException {
    if (lane < 0) {
      capture.check();
      lanes.forEach(RecordQueue::beginRound);
      lane = 0;
    }
    for (; lane < lanes.size(); lane++) {
      if (lanes.get(lane).poll(flow)) {
        return true;
      }
    }
    lane = -1;
    return false;
  }

  @Override
  public long overflows() {
    return capture.drops();
  }

  @Override
  public Map<String, Long> counters() {
    return Map.of(
        "kernel_dropped_packets",
        capture.drops(),
        "evicted_flows",
        capture.evictions(),
        "unread_handshakes",
        handshakeListeners.stream().mapToLong(HandshakeListener::unread).sum(),
        "evicted_handshakes",
        handshakeListeners.stream().mapToLong(HandshakeListener::evicted).sum());
  }

  @Override
  public Set<SourceContent> contents() {
    return handshakeListeners.isEmpty()
        ? Set.of(SourceContent.FLOWS, SourceContent.SIZES)
        : Set.of(SourceContent.FLOWS, SourceContent.SIZES, SourceContent.HANDSHAKES);
  }

  @Override
  public void close() {
    lanes.forEach(RecordQueue::abandon);
    capture.close();
  }
}
