package org.sepia.capture.internal.collector;

import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.exports.ExportFormat;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;

/** What a collector receives in a given time, read as if it were a file. */
public final class CollectorReader implements FlowReader, AutoCloseable {
  private static final long PAUSE_NANOS = 2_000_000;

  private final String name;
  private final Collector collector;
  private final Clock clock;
  private final long endMillis;
  private boolean over;

  public CollectorReader(CollectorSettings listening, Duration length, Clock clock)
      throws BadInputException {
    this.clock = clock;
    name = listening.name();
    collector = new Collector(listening, clock);
    endMillis = clock.millis() + length.toMillis();
  }

  @Override
  public boolean next(FlowRecord flow) {
    while (true) {
      if (!over && clock.millis() >= endMillis) {
        over = true;
        var unused = collector.problems(); // the kernel forgets its drops with the socket
        collector.close();
      }
      boolean found = collector.poll(flow);
      if (found || over) {
        return found;
      }
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }

  /** The names of the protocols heard, or {@code none}. */
  public List<String> formats() {
    return collector.formats().isEmpty()
        ? List.of("none")
        : collector.formats().stream().map(ExportFormat::toString).toList();
  }

  @Override
  public long skipped() {
    return collector.problems().skipped();
  }

  @Override
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(collector.problems().warnings(name));
    if (collector.formats().isEmpty()) {
      warnings.add(
          name + ": no export was read; check the exporter's destination and the firewall.");
    }
    return warnings;
  }

  @Override
  public String place() {
    return name;
  }

  @Override
  public void close() {
    collector.close();
  }
}
