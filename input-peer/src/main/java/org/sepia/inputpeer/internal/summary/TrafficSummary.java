package org.sepia.inputpeer.internal.summary;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.filter.FlowFilter;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.stream.SourceContent;
import org.sepia.protocol.Input;

/**
 * The running summary of one window's flows. One instance is for one thread. After an exception
 * from adding, discard it.
 */
public final class TrafficSummary {
  private final Settings settings;
  private final Feature feature;
  private final FlowFilter filter;
  private final Accumulator totals;

  /** The totals, behind any cap on hosts. */
  private final Accumulator intake;

  private final Value value = new Value();
  private long anothers;
  private long selected;
  private long withoutAddress;
  private long withoutPart;
  private long withoutAs;
  private long withoutCounter;
  private long withoutSizes;
  private long alertsLeftOut;
  private boolean anyEarlierTotal;
  private boolean anyRepeated;

  /**
   * Starts an empty summary. The settings must name a feature.
   *
   * @throws BadInputException if the feature cannot take this shape
   */
  public TrafficSummary(Settings settings, Input.Kind kind) throws BadInputException {
    this.settings = settings;
    feature =
        Objects.requireNonNull(settings.feature(), "Traffic needs a feature.")
            .withExactKeys(settings.table().exactKeys());
    filter = Objects.requireNonNullElse(settings.filter(), FlowFilter.ANY);
    settings.checkTakes(kind);
    if (kind == Input.Kind.EVENTS) {
      totals = new EventWeights(feature);
    } else if (feature.isVolume()) {
      totals = new VolumeCounters(settings.ownPrefixes());
    } else {
      totals = new Histogram(feature);
    }
    HostCap.Limit cap = settings.cap();
    intake = cap == null ? totals : new HostCap(totals, feature, cap, settings.ownPrefixes());
  }

  /**
   * Adds a record, if it is of the sort that is counted and the filter selects it.
   *
   * @throws ArithmeticException if a total passes 2^62
   */
  public void add(FlowRecord flow) {
    if (!settings.count().takes(flow)) {
      alertsLeftOut += flow.isAlert() && !settings.countsLogLines() ? 1 : 0;
      return;
    }
    if (settings.context().isAnothers(flow)) {
      anothers++;
      return;
    }
    settings.context().complete(flow);
    anyRepeated |= (flow.repeatedPackets | flow.repeatedBytes) != 0;
    if (!filter.matches(flow)) {
      return;
    }
    anyEarlierTotal |= flow.earlierTotal;
    selected++;
    withoutCounter += (settings.count() == Count.PACKETS ? flow.packets : flow.bytes) == 0 ? 1 : 0;
    if (feature.needsAddress() && flow.ipVersion == 0) {
      withoutAddress++;
    } else if (flow.absent != 0
        && !(totals instanceof VolumeCounters)
        && !feature.extract(flow, value)) {
      // Other protocols than TCP and UDP have no ports to lack.
      withoutPart += flow.hasPorts() || flow.protocol == 0 || feature.needsAddress() ? 1 : 0;
    } else if (feature.isAs() && feature.extract(flow, value) && value.low == 0) {
      withoutAs++;
    }
    if (feature.needsModel() && flow.firstSizes == 0) {
      withoutSizes += flow.flows;
    }
    intake.add(flow, settings.count().of(flow));
  }

  /** Adds a row of a table, which has been made to look like a record. */
  void addListed(FlowRecord row, long weight) {
    selected++;
    withoutCounter += weight == 0 ? 1 : 0;
    intake.add(row, weight);
  }

  /**
   * Whether it counted a running total whole that an earlier window has counted in part. An
   * exporter that is never seen to repeat a flow, as YAF, reports each just once.
   */
  boolean repeatsEarlierTraffic() {
    return anyEarlierTotal
        && anyRepeated
        && (feature.isVolume()
            || settings.count() == Count.PACKETS
            || settings.count() == Count.BYTES);
  }

  /** The table of its keys, unless it is a vector. */
  Optional<HeavyKeys> table() {
    return totals instanceof EventWeights events ? Optional.of(events.table()) : Optional.empty();
  }

  /**
   * Returns the summary so far; messages call it {@code name}.
   *
   * @throws BadInputException if an AS number had no bin in the vector
   */
  public Summary finish(String name) throws BadInputException {
    String shown = BadInputException.escape(name);
    List<String> warnings = new ArrayList<>();
    Input input = intake.finish(shown, warnings);
    if (alertsLeftOut > 0) {
      warnings.add(
          shown
              + ": alerts ("
              + alertsLeftOut
              + ") are in no count of flows; count alerts or severity to use them.");
    }
    if (anothers > 0) {
      warnings.add(shown + ": records that another member counts (" + anothers + ") are left out.");
    }
    Optional<String> loss = table().flatMap(table -> table.loss(shown + ": " + feature));
    loss.ifPresent(warnings::add);
    if (repeatsEarlierTraffic()) {
      warnings.add(
          shown
              + ": running totals include traffic from before the exports began; export elements 1 and 2.");
    }
    if (withoutSizes > 0) {
      warnings.add(
          shown
              + ": flows that were not metered from packets ("
              + withoutSizes
              + ") have the application unknown.");
    }
    if (withoutAddress > 0) {
      warnings.add(shown + ": records without addresses (" + withoutAddress + ") are left out.");
    }
    if (withoutPart > 0) {
      warnings.add(shown + ": records without " + feature + " (" + withoutPart + ") are left out.");
    }
    if (selected == 0) {
      boolean filtered = settings.filter() != null;
      String sort = settings.count().isOfAlerts() ? "alert" : "flow";
      sort = settings.count() == Count.HANDSHAKES ? "TLS handshake" : sort;
      sort = settings.count() == Count.QUERIES ? "DNS request" : sort;
      sort = settings.count().sort() == SourceContent.REQUESTS ? "download" : sort;
      warnings.add(
          shown
              + (filtered
                  ? ": no " + sort + " matches the filter."
                  : ": there are no " + sort + "s."));
    } else if (withoutAs == selected) {
      warnings.add(shown + ": " + feature + " is 0 throughout; the exporter may not send it.");
    } else if (withoutCounter == selected
        && (settings.count() == Count.PACKETS || settings.count() == Count.BYTES)) {
      warnings.add(
          shown + ": " + settings.count() + " are 0 throughout; the exporter may not send them.");
    }
    boolean shed = loss.isPresent() || (intake instanceof HostCap cap && cap.isFull());
    return new Summary(input, feature.labels(), warnings, shed);
  }
}
