package org.sepia.inputpeer.internal.summary;

import static java.util.Objects.requireNonNull;
import static org.sepia.capture.internal.BadInputException.quote;

import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.source.Source;
import org.sepia.capture.internal.stream.SourceContent;
import org.sepia.federation.internal.feature.Attribute;

/**
 * What a record adds to its bin or its event. Each count is of one sort: flows, alerts, queries,
 * requests or handshakes.
 */
public enum Count {
  /** The flows that the record stands for, so that aggregating a file does not change a result. */
  FLOWS,
  PACKETS,
  BYTES,
  ALERTS,
  /** Alerts, the graver the more: 4, 3, 2 for priorities 1, 2, 3, and 1 for any other or none. */
  SEVERITY,
  /** DNS queries. */
  QUERIES,
  /** Downloads in an access log. */
  REQUESTS,
  /** Their bytes, which is what {@code bytes} means beside the feature {@code object}. */
  REQUESTED_BYTES,
  /** TLS handshakes, which only captures hold. */
  HANDSHAKES;

  /** Reads a count's name, or without one gives the count that goes with the feature. */
  public static Count choose(@Nullable String name, @Nullable Feature feature)
      throws BadInputException {
    Count count =
        parse(name != null ? name : feature != null ? feature.spec().usualCount() : "flows");
    if (feature != null) {
      if (count == BYTES && feature.spec().needs(Attribute.Records.REQUESTS)) {
        count = REQUESTED_BYTES;
      }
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
        "use flows, packets, bytes, alerts, severity, queries, requests or handshakes");
  }

  /** Whether it takes the alerts, and not the flows. */
  public boolean isOfAlerts() {
    return this == ALERTS || this == SEVERITY;
  }

  /** The sort of record that it takes. */
  SourceContent sort() {
    return switch (this) {
      case FLOWS, PACKETS, BYTES -> SourceContent.FLOWS;
      case ALERTS, SEVERITY -> SourceContent.ALERTS;
      case QUERIES -> SourceContent.QUERIES;
      case REQUESTS, REQUESTED_BYTES -> SourceContent.REQUESTS;
      case HANDSHAKES -> SourceContent.HANDSHAKES;
    };
  }

  boolean takes(FlowRecord flow) {
    return switch (this) {
      case FLOWS, PACKETS, BYTES -> flow.isFlow();
      case ALERTS, SEVERITY -> flow.isAlert();
      case QUERIES -> flow.isQuery();
      case REQUESTS, REQUESTED_BYTES -> flow.download != null;
      case HANDSHAKES -> flow.handshake != null;
    };
  }

  /** Refuses a source that by its format can hold nothing to count. */
  public void checkFoundIn(Source source) throws BadInputException {
    Set<SourceContent> contents = source.contents();
    if (this == HANDSHAKES || contents.contains(sort())) {
      return;
    }
    String start = "the count is " + this + ", and " + source.formatName() + " holds ";
    if (sort() != SourceContent.FLOWS) {
      throw new BadInputException(
          source.name(),
          start + "no " + sort(),
          isOfAlerts()
              ? "give an EVE, fast or notice log, or that of a server or a firewall"
              : this != QUERIES
                  ? "give an access log, or a table with the header time,object,bytes"
                  : "give an EVE log or Zeek's dns log");
    }
    if (contents.equals(Set.of(SourceContent.REQUESTS))) {
      throw new BadInputException(
          source.name(),
          start + "requests only",
          "use --feature object or --count requests, or the same in the job");
    }
    boolean alerts = contents.contains(SourceContent.ALERTS);
    throw new BadInputException(
        source.name(),
        start + (alerts ? "alerts" : "DNS queries") + " only",
        alerts
            ? "use --count alerts or --count severity, or that count in the job"
            : "use --feature domain or --count queries, or the same in the job");
  }

  long of(FlowRecord flow) {
    return switch (this) {
      case QUERIES, HANDSHAKES -> 1;
      case SEVERITY ->
          flow.flows * (flow.severity >= 1 && flow.severity <= 3 ? 5 - flow.severity : 1);
      case FLOWS, ALERTS, REQUESTS -> flow.flows;
      case REQUESTED_BYTES -> Math.multiplyExact(flow.flows, requireNonNull(flow.download).bytes());
      case PACKETS -> flow.scaledPackets();
      case BYTES -> flow.scaledBytes();
    };
  }

  @Override
  public String toString() {
    return this == REQUESTED_BYTES ? "bytes" : name().toLowerCase(Locale.ROOT);
  }
}
