package org.sepia.inputpeer.internal.summary;

import static java.util.Objects.requireNonNull;
import static org.sepia.capture.internal.BadInputException.quote;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.classify.Model;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.stream.SourceContent;
import org.sepia.federation.internal.feature.Attribute;
import org.sepia.federation.internal.feature.FeatureSpec;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/** A feature of the catalogue, such as {@code dst-port}, as an input peer reads it from records. */
public final class Feature {
  static final String NAMES =
      String.join(", ", Attribute.names())
          + ", a prefix such as src-ip/16, or a combination such as src-ip+dst-port";

  private final FeatureSpec spec;
  private final @Nullable Model model;
  private final boolean exactKeys;

  /** One for each part. There are none for volume, nor while a model is lacking. */
  private final Extractor[] extractors;

  // Asked for every record.
  private final boolean isAs;
  private final boolean needsModel;
  private final boolean needsAddress;

  private Feature(FeatureSpec spec, @Nullable Model model, boolean exactKeys) {
    this.spec = spec;
    this.exactKeys = exactKeys;
    this.model = model;
    isAs = spec.is(Attribute.SRC_AS) || spec.is(Attribute.DST_AS);
    needsModel = spec.includes(Attribute.APPLICATION);
    needsAddress = spec.parts().stream().anyMatch(part -> part.attribute().isAddress());
    extractors =
        spec.is(Attribute.VOLUME) || (needsModel && model == null)
            ? new Extractor[0]
            : spec.parts().stream()
                .map(part -> Extractor.of(part, model))
                .map(extractor -> exactKeys ? extractor : extractor.respelling())
                .toArray(Extractor[]::new);
  }

  /** Reads a name as {@link FeatureSpec} describes it. */
  public static Feature parse(String text) throws BadInputException {
    String where = "Feature " + quote(text);
    FeatureSpec spec = FeatureSpec.parse(CharMatcher.whitespace().trimFrom(text)).orElse(null);
    if (spec == null) {
      throw new BadInputException(
          where,
          text.contains("+")
              ? "there is no such feature; a combination has at most three parts, and volume is not one"
              : "there is no such feature",
          "use " + NAMES);
    }
    for (FeatureSpec.Part part : spec.parts()) {
      if (part instanceof FeatureSpec.Masked prefix
          && (prefix.ipv4Length() > 32 || prefix.ipv6Length() > 128)) {
        throw new BadInputException(
            where,
            "a prefix is longer than its address",
            "give an IPv4 length up to 32, then an IPv6 length up to 128, as in src-ip/24/48");
      }
    }
    return new Feature(spec, null, true);
  }

  /** The same feature, with applications told by this model. */
  public Feature with(Model model) {
    return new Feature(spec, model, exactKeys);
  }

  /** The same feature, with its values as they are recorded or in their one spelling. */
  Feature withExactKeys(boolean exact) {
    return new Feature(spec, model, exact);
  }

  FeatureSpec spec() {
    return spec;
  }

  /**
   * Whether the feature has more values than a vector has bins: AS numbers, whole addresses,
   * signatures, combinations and prefixes longer than /24. Its events always hold them all. Of
   * these only AS numbers have a vector too, for traffic in which none is above 65,535.
   */
  public boolean hasLargeDomain() {
    return spec.shape().large();
  }

  /** Whether the values are AS numbers. */
  public boolean isAs() {
    return isAs;
  }

  /** Whether it includes {@code application}, and so is of no use until {@link #with} a model. */
  public boolean needsModel() {
    return needsModel;
  }

  boolean needsAddress() {
    return needsAddress;
  }

  boolean isVolume() {
    return spec.is(Attribute.VOLUME);
  }

  /** The names of its vector's positions, or an empty list if they have none. */
  List<String> labels() {
    return spec.is(Attribute.APPLICATION)
        ? requireNonNull(model, "The feature application needs a model.").labels()
        : spec.shape().labels();
  }

  /** The length of the feature's vector, or 0 if it has none. */
  int bins() {
    return Math.max(spec.shape().bins(), labels().size());
  }

  /** Sets {@code value} to the record's value of this feature, or returns false if it has none. */
  boolean extract(FlowRecord flow, Value value) {
    boolean present = extractors[0].extract(flow, value);
    Value part = value;
    for (int i = 1; present && i < extractors.length; i++) {
      part = part.next();
      present = extractors[i].extract(flow, part);
    }
    return present;
  }

  /** The value's position in the vector, or -1 if it has none. */
  int bin(Value value) {
    return extractors[0].bin(value);
  }

  Key key(Value value) {
    Key first = extractors[0].key(value);
    if (extractors.length == 1) {
      return first;
    }
    if (spec.isSocket()) {
      return Key.parse(
          (value.ipVersion == 4 ? first + ":" : "[" + first + "]:") + value.next().low);
    }
    StringBuilder text = new StringBuilder().append(first);
    Value part = value;
    for (int i = 1; i < extractors.length; i++) {
      part = part.next();
      text.append('+').append(extractors[i].key(part));
    }
    return Key.parse(text.toString());
  }

  /**
   * Checks that inputs of this feature can meet these bounds.
   *
   * @throws BadInputException if they have another shape or length, or admit none of its keys
   */
  public void checkFits(Bounds bounds) throws BadInputException {
    checkTakes(bounds.kind());
    if (bounds.kind() == Input.Kind.EVENTS) {
      if (!bounds.keyFormat().admits(example(4)) && !bounds.keyFormat().admits(example(6))) {
        throw misfit(
            "the job's keys do not admit one such as " + example(4), "change the job's keys");
      }
    } else if (bounds.length() != bins()) {
      throw misfit(
          "its vector has " + bins() + " values, not " + bounds.length(), "set length = " + bins());
    } else if (needsModel && !bounds.labels().equals(labels())) {
      throw misfit("the labels are not the model's", "list " + labels());
    } else if (!labels().isEmpty()
        && !bounds.labels().isEmpty()
        && !bounds.labels().equals(labels())) {
      throw misfit("its counters have their own names", "leave out labels");
    }
  }

  private Key example(int ipVersion) {
    Value value = new Value();
    Value part = value;
    for (Extractor extractor : extractors) {
      extractor.example(ipVersion, part);
      part = part.next();
    }
    return key(value);
  }

  void checkTakes(Count count) throws BadInputException {
    boolean ofFlows = count.sort() == SourceContent.FLOWS;
    if (spec.needs(Attribute.Records.QUERIES) && count != Count.QUERIES) {
      throw misfit("it is of DNS queries, which are not " + count, "leave out the count");
    }
    if (spec.needs(Attribute.Records.REQUESTS) && count.sort() != SourceContent.REQUESTS) {
      throw misfit(
          "it is of the requests in an access log, which are not " + count,
          "count requests or bytes");
    }
    if (spec.needs(Attribute.Records.ALERTS) && !count.isOfAlerts()) {
      throw misfit(
          "only alerts have a signature, and they have no " + count + " of their own",
          "count alerts or severity");
    }
    if (spec.needs(Attribute.Records.HANDSHAKES) && count != Count.HANDSHAKES) {
      throw misfit(
          "it is of TLS handshakes, and they have no " + count + " of their own",
          "count handshakes");
    }
    if (needsModel && !ofFlows) {
      throw misfit(
          "applications are told from flows, not from alerts or handshakes",
          "count flows, packets or bytes");
    }
    if (isVolume() && !ofFlows) {
      throw misfit("it is of flows, not of alerts or handshakes", "leave out the count");
    }
  }

  void checkTakes(Input.Kind kind) throws BadInputException {
    if (kind == Input.Kind.EVENTS && isVolume()) {
      throw misfit(
          "it is a vector of counters and has no events",
          "use it with sum, or choose a feature such as src-ip");
    }
    if (kind == Input.Kind.VECTOR && bins() == 0) {
      throw misfit(
          "it has too many values for a vector",
          "use a prefix of at most 24 bits, as in src-ip/16, or use top-k or correlate");
    }
  }

  private BadInputException misfit(String cause, String remedy) {
    return new BadInputException("Feature " + this, cause, remedy);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Feature feature
        && spec.equals(feature.spec)
        && Objects.equals(model, feature.model)
        && exactKeys == feature.exactKeys;
  }

  @Override
  public int hashCode() {
    return spec.hashCode();
  }

  @Override
  public String toString() {
    return spec.toString();
  }
}
