package org.sepia.capture.internal.scan;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.stream.FlowStream;
import org.sepia.capture.internal.stream.SourceContent;

/**
 * A scan at each multiple of a period, as a continuous source. Its handshakes are delivered
 * together and under one time, so that no window has a part of a scan. It cannot be resumed.
 */
public final class PeriodicScan implements FlowStream {
  /** Reads the list and the settings as they are now, and starts a scan. */
  @FunctionalInterface
  public interface ScanStarter {
    TlsScan start() throws BadInputException;
  }

  private final ScanStarter starter;
  private final long periodMillis;
  private final Clock clock;
  private final Queue<ScanAttempt> ready = new ArrayDeque<>();
  private final Map<String, Long> failures = new TreeMap<>();
  private @Nullable TlsScan scan;

  /** The number of the latest period in which a scan began, or the stream was opened. */
  private long period;

  private long finishedMillis;
  private long gaps;

  public PeriodicScan(ScanStarter starter, Duration every, Clock clock) {
    this.starter = starter;
    this.clock = clock;
    periodMillis = every.toMillis();
    period = clock.millis() / periodMillis;
  }

  @Override
  public boolean poll(FlowRecord flow) throws BadInputException {
    if (ready.isEmpty()) {
      advance(clock.millis());
    }
    ScanAttempt attempt = ready.poll();
    if (attempt == null) {
      return false;
    }
    InetSocketAddress server = requireNonNull(attempt.server());
    Prefix address = Prefix.of(server.getAddress());
    flow.clear();
    flow.startMillis = flow.endMillis = finishedMillis;
    flow.protocol = FlowRecord.TCP;
    flow.absent = FlowRecord.SRC_ADDRESS | FlowRecord.SRC_PORT;
    flow.ipVersion = address.ipVersion();
    flow.dstHigh = address.high();
    flow.dstLow = address.low();
    flow.dstPort = server.getPort();
    flow.handshake = attempt.handshake();
    return true;
  }

  /**
   * A scan that is late, skipped or without any handshake is a gap, and must not pass for zeros.
   */
  private void advance(long now) throws BadInputException {
    long current = now / periodMillis;
    if (current > period) {
      gaps += scan != null || current > period + 1 ? 1 : 0;
      close();
      period = current;
      scan = starter.start();
    } else if (current < period) {
      gaps++; // the clock was set back
      close();
      period = current;
    } else if (scan != null && scan.isDone()) {
      for (ScanAttempt attempt : scan.attempts()) {
        if (attempt.outcome().isFinished()) {
          ready.add(attempt);
        } else {
          failures.merge("scan_" + Ascii.toLowerCase(attempt.outcome().name()), 1L, Long::sum);
        }
      }
      gaps += ready.isEmpty() ? 1 : 0;
      finishedMillis = now;
      close();
    }
  }

  @Override
  public long gaps() {
    return gaps;
  }

  @Override
  public Map<String, Long> counters() {
    return Map.copyOf(failures);
  }

  @Override
  public Set<SourceContent> contents() {
    return Set.of(SourceContent.HANDSHAKES);
  }

  @Override
  public void close() {
    if (scan != null) {
      scan.close();
      scan = null;
    }
  }
}
