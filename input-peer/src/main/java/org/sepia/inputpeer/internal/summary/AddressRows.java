package org.sepia.inputpeer.internal.summary;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.indicator.Indicator;
import org.sepia.capture.internal.plain.PlainText;
import org.sepia.federation.internal.feature.Attribute;
import org.sepia.federation.internal.feature.FeatureSpec;
import org.sepia.protocol.Key;

/**
 * The rows of one table as the records of a feature such as {@code src-ip}, so that a member with a
 * list of addresses or domains can join a job over traffic. A weight is taken to be in the job's
 * unit.
 */
final class AddressRows {
  private static final Pattern DOMAIN = Pattern.compile("[a-z0-9_.*-]{1,253}");

  private final Settings settings;
  private final FeatureSpec feature;
  private final TrafficSummary summary;
  private final NeverShare neverShare;
  private final FlowRecord record = new FlowRecord();
  private long taken;
  private long withheld;
  private long misfits;
  private long respelled;
  private PlainText.@Nullable Row firstMisfit;

  AddressRows(Settings settings, TrafficSummary summary, NeverShare neverShare) {
    this.settings = settings;
    this.feature = requireNonNull(settings.feature()).spec();
    this.summary = summary;
    this.neverShare = neverShare;
  }

  void add(String name, PlainText.Row row) throws BadInputException {
    String text = settings.table().respell(row.key());
    respelled += text.equals(row.key()) ? 0 : 1;
    Key key = PlainSummary.key(name, row, text);
    if (!fill(key)) {
      firstMisfit = misfits++ == 0 ? row : firstMisfit;
    } else if (neverShare.covers(key) || neverShare.coversReverse(record.domain)) {
      withheld++;
    } else {
      taken++;
      try {
        summary.addListed(record, row.weight());
      } catch (ArithmeticException e) {
        throw PlainSummary.tooLarge(name, row);
      }
    }
  }

  private boolean fill(Key key) {
    if (feature.is(Attribute.DOMAIN)) {
      record.domain = Indicator.ofDomain(key.toString());
      return key.kind() == Key.Kind.TEXT && DOMAIN.matcher(record.domain).matches();
    }
    int suffixBits =
        switch (key.kind()) {
          case IPV4_PREFIX, IPV6_PREFIX -> 8;
          case IPV4_PORT, IPV6_PORT -> 16;
          default -> 0;
        };
    record.ipVersion =
        switch (key.kind()) {
          case IPV4, IPV4_PREFIX, IPV4_PORT -> 4;
          case IPV6, IPV6_PREFIX, IPV6_PORT -> 6;
          case INTEGER, TEXT -> 0;
        };
    int suffix = key.value().intValue() & ((1 << suffixBits) - 1);
    BigInteger address = key.value().shiftRight(suffixBits);
    record.srcHigh = record.dstHigh = address.shiftRight(64).longValue();
    record.srcLow = record.dstLow = address.longValue();
    record.protocol = FlowRecord.TCP;
    record.srcPort = record.dstPort = suffix;
    if (feature.isSocket()) {
      return suffixBits == 16;
    }
    // A prefix fits where all its addresses have one value of the feature.
    return record.ipVersion != 0
        && (suffixBits != 8
            || (feature.parts().get(0) instanceof FeatureSpec.Masked masked
                && suffix >= (record.ipVersion == 4 ? masked.ipv4Length() : masked.ipv6Length())));
  }

  long respelled() {
    return respelled;
  }

  long withheld() {
    return withheld;
  }

  /** Whether more than one row in twenty was left out, as for a feed's unreadable records. */
  boolean lostTooMany() {
    return 20 * misfits > misfits + taken + withheld;
  }

  /** Refuses a table with any row that would be left out. */
  void checkAllFit(String name) throws BadInputException {
    if (firstMisfit != null) {
      throw new BadInputException(
          name + ", line " + firstMisfit.line(),
          "%s is the first of the rows (%s) whose key is no single value of %s"
              .formatted(BadInputException.quote(firstMisfit.key()), misfits, feature),
          "correct or delete them, or pick the others with --pattern");
    }
  }

  /** Refuses rows of which none is an address, and returns the warnings about any others. */
  List<String> finish(String name, PlainText.Remarks remarks) throws BadInputException {
    if (misfits > 0 && taken + withheld == 0) {
      throw new BadInputException(
          name,
          "a feature applies to traffic, and this file is in no known flow format, nor a table with values of "
              + feature,
          "give flow files, or name a column of addresses with --key-column; any other vector or table takes no --feature, and no job with one");
    }
    if (taken > 0
        && !remarks.weighted()
        && (settings.count() == Count.PACKETS || settings.count() == Count.BYTES)) {
      throw new BadInputException(
          name,
          "the count is " + settings.count() + ", and the table has no weights",
          "name their column with --weight-column");
    }
    List<String> warnings = new ArrayList<>(remarks.warnings());
    if (misfits > 0) {
      warnings.add(
          "%s: rows whose key is no single value of %s (%s) are left out."
              .formatted(BadInputException.escape(name), feature, misfits));
    }
    return warnings;
  }
}
