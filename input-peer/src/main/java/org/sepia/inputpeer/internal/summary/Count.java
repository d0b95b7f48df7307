package org.sepia.inputpeer.internal.summary;

import static org.sepia.capture.internal.BadInputException.quote;

import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.log.LogFormat;
import org.sepia.capture.internal.source.Source;

/**
 * What a record adds to its bin or its event. Each count is of one sort: flows, alerts or
 * handshakes.
 */
public enum Count {
  /** The flows that the record stands for, so that aggregating a file does not change a result. */
  FLOWS,
  PACKETS,
  BYTES,
  ALERTS,
  /** Alerts, the graver the more: 4, 3, 2 for priorities 1, 2, 3, and 1 for any other or none. */
  SEVERITY,
  /** TLS handshakes, which only captures hold. */
  HANDSHAKES;

  /** Reads a count's name, or without one gives the count that goes with the feature. */
  public static Count choose(@Nullable String name, @Nullable Feature feature)
      throws BadInputException {
    Count count =
        parse(name != null ? name : feature != null ? feature.spec().usualCount() : "flows");
    if (feature != null) {
      feature.checkTakes(count);
    }
    return count;
  }

  /** Reads a count's name, in any letter case. */
  public static Count parse(String name) throws BadInputException {
    for (Count count : values()) {
      if (count.toString().equalsIgnoreCase(name)) {
        return count;
      }
    }
    throw new BadInputException(
        "Count " + quote(name),
        "there is no such count",
        "use flows, packets, bytes, alerts, severity or handshakes");
  }

  /** Whether it takes the alerts, and not the flows. */
  public boolean isOfAlerts() {
    return this == ALERTS || this == SEVERITY;
  }

  /** Refuses a source that by its format can hold nothing to count. */
  public void checkFoundIn(Source source) throws BadInputException {
    Optional<LogFormat> log = source.log();
    if (isOfAlerts() && log.filter(LogFormat::holdsAlerts).isEmpty()) {
      throw new BadInputException(
          source.name(),
          "the count is " + this + ", and " + source.formatName() + " holds no alerts",
          "give an EVE, fast or notice log");
    }
    if (this != HANDSHAKES
        && !isOfAlerts()
        && log.filter(format -> !format.holdsFlows()).isPresent()) {
      throw new BadInputException(
          source.name(),
          "the count is " + this + ", and " + source.formatName() + " holds alerts only",
          "use --count alerts or --count severity, or that count in the job");
    }
  }

  long of(FlowRecord flow) {
    return switch (this) {
      case ALERTS, HANDSHAKES -> 1;
      case SEVERITY -> flow.severity >= 1 && flow.severity <= 3 ? 5 - flow.severity : 1;
      case FLOWS -> flow.flows;
      case PACKETS -> flow.scaledPackets();
      case BYTES -> flow.scaledBytes();
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
