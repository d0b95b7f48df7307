package org.sepia.capture.live;

import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.sepia.capture.BadInputException;
import org.sepia.capture.flow.FlowRecord;
import org.sepia.capture.stream.FlowStream;

/** An interface's flows as a continuous source. It cannot be resumed. */
public final class LiveFlows implements FlowStream {
  private final List<Handover> lanes;
  private final LiveCapture capture;

  /** Whose turn it is, or -1 between rounds. */
  private int lane = -1;

  public LiveFlows(Tap tap, Clock clock) throws BadInputException {
    lanes = Stream.generate(Handover::new).limit(tap.metering().lanes()).toList();
    capture = LiveCapture.start(tap, lanes, clock);
  }

  @Override
  public boolean poll(FlowRecord flow) throws BadInputException {
    if (lane < 0) {
      capture.check();
      lanes.forEach(Handover::beginRound);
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
  public Map<String, Long> counters() {
    return Map.of("kernel_dropped_packets", capture.drops(), "evicted_flows", capture.evictions());
  }

  @Override
  public void close() {
    lanes.forEach(Handover::abandon);
    capture.close();
  }
}
