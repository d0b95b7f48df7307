package org.sepia.inputpeer.internal.summary;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.filter.FlowFilter;
import org.sepia.capture.internal.flow.NetworkContext;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.plain.NumberSyntax;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.capture.internal.source.Source;
import org.sepia.capture.internal.stream.SourceContent;
import org.sepia.federation.internal.feature.Attribute;
import org.sepia.protocol.Input;

/**
 * How traffic is summarised.
 *
 * @param feature null for plain vectors and tables
 * @param count has no effect on {@code volume}, which counts all three
 * @param filter null to keep every flow
 * @param ownPrefixes the peer's own addresses, from which {@code volume} tells in from out
 * @param context which flows another member counts, and the AS numbers that exporters leave out
 * @param table where a file has its keys, and whether keys of any origin are respelled
 * @param numbers what a plain vector may hold
 * @param cap on each own host, in a job with noise
 */
public record Settings(
    @Nullable Feature feature,
    Count count,
    @Nullable FlowFilter filter,
    List<Prefix> ownPrefixes,
    NetworkContext context,
    TableOptions table,
    NumberSyntax numbers,
    HostCap.@Nullable Limit cap) {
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
    this(
        feature,
        count,
        filter,
        ownPrefixes,
        NetworkContext.NONE,
        TableOptions.DEFAULT,
        NumberSyntax.COUNTS,
        null);
  }

  /** The same, with what a member knows of the networks around it. */
  public Settings from(NetworkContext other) {
    return new Settings(feature, count, filter, ownPrefixes, other, table, numbers, cap);
  }

  /** The same, with another way to find and compare keys. */
  public Settings with(TableOptions other) {
    return new Settings(feature, count, filter, ownPrefixes, context, other, numbers, cap);
  }

  /** The same, with other numbers allowed in a plain vector. */
  public Settings allowing(NumberSyntax other) {
    return new Settings(feature, count, filter, ownPrefixes, context, table, other, cap);
  }

  /** The same, with this cap on each own host. */
  public Settings capping(HostCap.@Nullable Limit other) {
    return new Settings(feature, count, filter, ownPrefixes, context, table, numbers, other);
  }

  boolean countsHandshakes() {
    return feature != null && count == Count.HANDSHAKES;
  }

  /** Whether it counts what a quiet network may have none of: alerts, queries or requests. */
  boolean countsLogLines() {
    return feature != null
        && (count.isOfAlerts() || count == Count.QUERIES || count.sort() == SourceContent.REQUESTS);
  }

  /** What a source must give for there to be anything to count. */
  public SourceContent needs() {
    if (feature == null) {
      return SourceContent.KEYS;
    }
    return feature.needsModel() ? SourceContent.SIZES : count.sort();
  }

  /** Refuses a feature that cannot take this shape, the count or the cap. */
  public void checkTakes(Input.Kind kind) throws BadInputException {
    if (feature == null) {
      return;
    }
    feature.checkTakes(kind);
    feature.checkTakes(count);
    if (cap != null) {
      HostCap.check(feature);
      if (ownPrefixes.isEmpty()) {
        throw new BadInputException(
            "Feature " + feature,
            "with noise only the records of a peer's own hosts count, and it has named none",
            "give own-prefixes");
      }
    }
  }

  /** Refuses a source that can hold nothing to count, read as it is or as the exports in it. */
  void checkFoundIn(Source source, boolean asExports) throws BadInputException {
    if (feature == null) {
      checkPlain(source);
      return;
    }
    if (source.isEmpty()) {
      throw new BadInputException(
          source.name() + ", byte 0",
          "the file is empty, and even a flow file without flows has a header",
          "copy it again or leave it out");
    }
    if (source.isPlain(table)) {
      checkTakesTable(source.name());
      return;
    }
    count.checkFoundIn(source);
    if (feature.needsModel()) {
      source.checkCapture();
      if (asExports) {
        throw new BadInputException(
            source.name(),
            "flow exports do not tell the sizes of packets, which application needs",
            "read captures as packets");
      }
    }
  }

  /** Whether a key of a table or a log can be a value of the feature, if there is one. */
  boolean takesKeys() {
    return feature == null
        || feature.spec().isOfAddressesAlone()
        || feature.spec().is(Attribute.DOMAIN);
  }

  /** Refuses a table in the place of traffic, unless its keys can be all that is asked for. */
  void checkTakesTable(String name) throws BadInputException {
    if (count.sort() == SourceContent.REQUESTS) {
      throw new BadInputException(
          name,
          "this is no access log of nginx, Apache or Squid",
          "give one, or a table with the header time,object,bytes");
    }
    if (feature == null || !takesKeys()) {
      throw new BadInputException(
          name,
          "a feature applies to traffic, and this file is in no known flow format",
          "give flow files; a plain vector or table takes no --feature, and no job with one, unless it lists the addresses of one such as src-ip");
    }
    if (filter != null) {
      throw new BadInputException(
          name,
          "a filter applies to traffic, and this file is in no known flow format",
          "give flow files; a table of addresses takes no --filter, and no job with one");
    }
  }

  private void checkPlain(Source source) throws BadInputException {
    if (!source.isPlain(table)) {
      throw new BadInputException(
          source.name(),
          "this is traffic (" + source.formatName() + "), and no feature says what to count",
          source.contents().contains(SourceContent.ALERTS)
                  && !source.contents().contains(SourceContent.FLOWS)
              ? "add --feature src-ip --count alerts or the same in the job, or pick keys with --pattern"
              : "give a plain vector or table, or add --feature or a job's feature: "
                  + Feature.NAMES);
    }
    if (filter != null || count != Count.FLOWS) {
      String option = filter != null ? "--filter" : "--count";
      throw new BadInputException(
          source.name(),
          option + " applies to traffic, and this file is in no known flow format",
          "give flow files, or leave out " + option + " for a plain vector or table");
    }
  }
}
