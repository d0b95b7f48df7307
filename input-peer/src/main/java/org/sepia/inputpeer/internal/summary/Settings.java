package org.sepia.inputpeer.internal.summary;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.filter.FlowFilter;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.flow.NetworkContext;
import org.sepia.capture.internal.source.Source;
import org.sepia.capture.internal.stream.SourceContent;

/**
 * How traffic is summarised.
 *
 * @param feature null for plain vectors and tables
 * @param count has no effect on {@code volume}, which counts all three
 * @param filter null to keep every flow
 * @param ownPrefixes the peer's own addresses, from which {@code volume} tells in from out
 * @param context which flows another member counts, and the AS numbers that exporters leave out
 */
public record Settings(
    @Nullable Feature feature,
    Count count,
    @Nullable FlowFilter filter,
    List<Prefix> ownPrefixes,
    NetworkContext context) {
  /** The settings for plain vectors and tables. */
  public static final Settings PLAIN = new Settings(null, Count.FLOWS, null, List.of());

  public Settings {
    ownPrefixes = List.copyOf(ownPrefixes);
  }

  /** For every flow, as its exporter gave it. */
  public Settings(
      @Nullable Feature feature,
      Count count,
      @Nullable FlowFilter filter,
      List<Prefix> ownPrefixes) {
    this(feature, count, filter, ownPrefixes, NetworkContext.NONE);
  }

  /** The same, with what a member knows of the networks around it. */
  public Settings from(NetworkContext other) {
    return new Settings(feature, count, filter, ownPrefixes, other);
  }

  /** What a source must give for there to be anything to count. */
  public SourceContent needs() {
    if (count == Count.HANDSHAKES) {
      return SourceContent.HANDSHAKES;
    }
    if (count.isOfAlerts()) {
      return SourceContent.ALERTS;
    }
    return feature != null && feature.needsModel() ? SourceContent.SIZES : SourceContent.FLOWS;
  }

  /** Refuses a source that can hold nothing to count, read as it is or as the exports in it. */
  public void checkFoundIn(Source source, boolean asExports) throws BadInputException {
    count.checkFoundIn(source);
    if (feature != null && feature.needsModel()) {
      source.checkCapture();
      if (asExports) {
        throw new BadInputException(
            source.name(),
            "flow exports do not tell the sizes of packets, which application needs",
            "read captures as packets");
      }
    }
  }
}
