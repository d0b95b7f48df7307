package org.sepia.inputpeer.internal.feed;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.stream.FlowSource;
import org.sepia.capture.internal.stream.FlowStream;

/** Flows that a test has queued, as a log that can be resumed or as a socket that cannot. */
final class QueuedFlows {
  private record Flow(long millis, int port, long source) {}

  private final List<Flow> flows = new ArrayList<>();
  private final boolean resumable;
  int released;
  boolean broken;
  long gaps;
  long unreadable;
  long overflows;

  QueuedFlows(boolean resumable) {
    this.resumable = resumable;
  }

  void add(int second, int port) {
    add(second, port, 1);
  }

  void add(int second, int port, long source) {
    flows.add(new Flow(EventWindowsFixture.millis(second), port, source));
  }

  /** As when the file that holds this flow has been written again. */
  void moveToEnd(int index) {
    flows.add(flows.remove(index));
  }

  FlowSource source() {
    return new FlowSource(
        resumable ? "log" : "socket",
        position ->
            new Playing(
                position != null ? Integer.parseInt(position) : resumable ? 0 : flows.size()));
  }

  private final class Playing implements FlowStream {
    private final long gapsBefore = gaps;
    private int at;

    Playing(int at) {
      this.at = at;
    }

    @Override
    public boolean poll(FlowRecord record) throws BadInputException {
      if (broken) {
        throw new BadInputException("tape", "it is torn", "mend it");
      }
      if (at == flows.size()) {
        return false;
      }
      Flow flow = flows.get(at++);
      record.clear();
      record.ipVersion = 4;
      record.protocol = FlowRecord.TCP;
      record.endMillis = flow.millis();
      record.dstPort = flow.port();
      record.srcLow = flow.source();
      record.packets = 1;
      return true;
    }

    @Override
    public Optional<String> position() {
      return resumable ? Optional.of(Integer.toString(at)) : Optional.empty();
    }

    @Override
    public void release(String position) {
      released = Integer.parseInt(position);
    }

    @Override
    public Map<String, Long> counters() {
      return Map.of();
    }

    @Override
    public long gaps() {
      return gaps - gapsBefore;
    }

    @Override
    public long overflows() {
      return overflows;
    }

    @Override
    public long unreadable() {
      return unreadable;
    }

    @Override
    public void close() {}
  }
}
