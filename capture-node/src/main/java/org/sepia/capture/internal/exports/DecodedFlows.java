package org.sepia.capture.internal.exports;

import java.util.ArrayList;
import java.util.List;
import org.sepia.capture.internal.exports.ExportOptions.Direction;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;

/** The flows of the latest datagram, with the operator's options applied. Records are reused. */
final class DecodedFlows {
  private final List<FlowRecord> flows = new ArrayList<>();
  private final ExportOptions options;
  private final ExportProblemCounts problems;
  private long fixedRate;
  private int size;
  private int taken;

  DecodedFlows(ExportOptions options, ExportProblemCounts problems) {
    this.options = options;
    this.problems = problems;
  }

  void restart(Prefix exporter) {
    fixedRate = options.fixedRates().isEmpty() ? 0 : options.fixedRate(exporter);
    size = taken = 0;
  }

  /** A cleared record, which counts only once it is {@linkplain #keep kept}. */
  FlowRecord draft() {
    if (size == flows.size()) {
      flows.add(new FlowRecord());
    }
    FlowRecord flow = flows.get(size);
    flow.clear();
    return flow;
  }

  /**
   * Keeps the draft.
   *
   * @param rate as announced, or 0
   * @param sampled whether the flow is known to be sampled, at whatever rate
   * @param direction {@code BOTH} if the record does not tell
   */
  void keep(double rate, boolean sampled, Direction direction) {
    Direction wanted = options.direction();
    if (wanted != Direction.BOTH && direction != Direction.BOTH && direction != wanted) {
      problems.add(ExportProblem.OTHER_DIRECTION);
      return;
    }
    double chosen = fixedRate > 0 ? fixedRate : rate > 0 ? rate : options.defaultRate();
    if (chosen == 0 && sampled) {
      problems.add(ExportProblem.UNKNOWN_RATE);
    }
    flows.get(size++).samplingRate = Math.max(chosen, 1);
  }

  boolean next(FlowRecord into) {
    if (taken == size) {
      return false;
    }
    into.copy(flows.get(taken++));
    return true;
  }
}
