package org.sepia.inputpeer.internal.summary;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.classify.Model;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.tls.TlsFeature;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/** The property of a flow by which traffic is summarised, such as {@code dst-port}. */
public final class Feature {
  /** 2^24 bins take 128 MiB. */
  private static final int LONGEST_BINNED_PREFIX = 24;

  /** The usual assignment to one site. */
  static final int DEFAULT_IPV6_LENGTH = 48;

  static final int WHOLE = -1;

  enum Field {
    VOLUME,
    SRC_PORT,
    DST_PORT,
    PROTOCOL,
    SRC_AS,
    DST_AS,
    SRC_IP,
    DST_IP,
    APPLICATION,
    SIGNATURE,
    TLS;

    String spelling() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  private final Field field;

  /** Which of them, if the field is {@link Field#TLS}. */
  private final @Nullable TlsFeature tls;

  private final int ipv4Length;
  private final int ipv6Length;

  /** In a combination, the parts after this first one. */
  private final @Nullable Feature rest;

  private final @Nullable Model model;

  Feature(
      Field field,
      @Nullable TlsFeature tls,
      int ipv4Length,
      int ipv6Length,
      @Nullable Feature rest,
      @Nullable Model model) {
    this.tls = tls;
    this.model = model;
    this.rest = rest;
    this.field = field;
    this.ipv4Length = ipv4Length;
    this.ipv6Length = ipv6Length;
  }

  /**
   * Reads a feature's name. {@code src-ip} and {@code dst-ip} may be followed by an IPv4 prefix
   * length and then by an IPv6 one, as in {@code src-ip/24/56}; the latter is 48 if left out. Up to
   * three may be joined by {@code +}.
   */
  public static Feature parse(String text) throws BadInputException {
    return FeatureNames.parse(text);
  }

  /**
   * Whether the feature has more values than a vector has bins: AS numbers, whole addresses,
   * signatures, combinations and prefixes longer than /24. Its events always hold them all. Of
   * these only AS numbers have a vector too, for traffic in which none is above 65,535.
   */
  public boolean hasLargeDomain() {
    return isAs() || bins() == 0;
  }

  /**
   * Checks that inputs of this feature can meet these bounds.
   *
   * @throws BadInputException if they have another shape or length, or admit none of its keys
   */
  public void checkFits(Bounds bounds) throws BadInputException {
    String where = "Feature " + this;
    checkTakes(bounds.kind());
    if (bounds.kind() == Input.Kind.VECTOR) {
      if (bounds.length() != bins()) {
        throw new BadInputException(
            where,
            "its vector has " + bins() + " values, not " + bounds.length(),
            "set length = " + bins());
      }
      if (!labels().isEmpty() && !bounds.labels().isEmpty() && !bounds.labels().equals(labels())) {
        throw new BadInputException(where, "its counters have their own names", "leave out labels");
      }
      if (needsModel() && !bounds.labels().equals(labels())) {
        throw new BadInputException(where, "the labels are not the model's", "list " + labels());
      }
      return;
    }
    Key example = key(example(4));
    if (!bounds.keyFormat().admits(example) && !bounds.keyFormat().admits(key(example(6)))) {
      throw new BadInputException(
          where, "the job's keys do not admit one such as " + example, "change the job's keys");
    }
  }

  private Value example(int ipVersion) {
    Value value = new Value();
    value.setNumber(field == Field.PROTOCOL ? 0xff : isAddress() ? 0xffff_ffffL : 0xffff);
    if (field == Field.APPLICATION) {
      value.setNumber(0);
    }
    value.ipVersion = isAddress() ? ipVersion : 0;
    value.high = value.ipVersion == 6 ? -1 : 0;
    value.text = tls == null ? "1:2000001" : tls.longest();
    value.next = rest == null ? null : rest.example(ipVersion);
    return value;
  }

  void checkTakes(Count count) throws BadInputException {
    if (needsAlerts() && !count.isOfAlerts()) {
      throw new BadInputException(
          "Feature " + this,
          "only alerts have a signature, and they have no " + count + " of their own",
          "count alerts or severity");
    }
    if (needsHandshakes() && count != Count.HANDSHAKES) {
      throw new BadInputException(
          "Feature " + this,
          "it is of TLS handshakes, and they have no " + count + " of their own",
          "count handshakes");
    }
    if (needsModel() && (count == Count.HANDSHAKES || count.isOfAlerts())) {
      throw new BadInputException(
          "Feature " + this,
          "applications are told from flows, not from alerts or handshakes",
          "count flows, packets or bytes");
    }
    if (isVolume() && (count.isOfAlerts() || count == Count.HANDSHAKES)) {
      throw new BadInputException(
          "Feature volume", "it is of flows, not of alerts or handshakes", "leave out the count");
    }
  }

  void checkTakes(Input.Kind kind) throws BadInputException {
    if (kind == Input.Kind.EVENTS && isVolume()) {
      throw new BadInputException(
          "Feature volume",
          "it is a vector of counters and has no events",
          "use it with sum, or choose a feature such as src-ip");
    }
    if (kind == Input.Kind.VECTOR && bins() == 0) {
      throw new BadInputException(
          "Feature " + this,
          "it has too many values for a vector",
          "use a prefix of at most 24 bits, as in src-ip/16, or use top-k or correlate");
    }
  }

  /** The names of its vector's positions, or an empty list if they have none. */
  List<String> labels() {
    if (field == Field.APPLICATION && rest == null) {
      return model().labels();
    }
    if (tls != null && rest == null) {
      return tls.labels();
    }
    return isVolume() ? VolumeCounters.LABELS : List.of();
  }

  boolean isVolume() {
    return field == Field.VOLUME;
  }

  /** Whether the values are AS numbers. */
  public boolean isAs() {
    return rest == null && (field == Field.SRC_AS || field == Field.DST_AS);
  }

  /**
   * Whether it is or includes {@code application}, and so is of no use until {@link #with} a model.
   */
  public boolean needsModel() {
    return field == Field.APPLICATION || (rest != null && rest.needsModel());
  }

  /** The same feature, with applications told by this model. */
  public Feature with(Model model) {
    return new Feature(
        field, tls, ipv4Length, ipv6Length, rest == null ? null : rest.with(model), model);
  }

  private Model model() {
    return requireNonNull(model, "The feature application needs a model.");
  }

  boolean needsAlerts() {
    return field == Field.SIGNATURE || (rest != null && rest.needsAlerts());
  }

  boolean needsHandshakes() {
    return tls != null || (rest != null && rest.needsHandshakes());
  }

  boolean needsAddress() {
    return isAddress() || (rest != null && rest.needsAddress());
  }

  private boolean isPort() {
    return field == Field.SRC_PORT || field == Field.DST_PORT;
  }

  private boolean isAddress() {
    return field == Field.SRC_IP || field == Field.DST_IP;
  }

  /** The length of the feature's vector, or 0 if it has none. */
  int bins() {
    if (rest != null) {
      return 0;
    }
    return switch (field) {
      case SIGNATURE -> 0;
      case APPLICATION -> labels().size();
      case TLS -> labels().size();
      case VOLUME -> VolumeCounters.LABELS.size();
      case PROTOCOL -> 256;
      case SRC_PORT, DST_PORT, SRC_AS, DST_AS -> 65_536;
      case SRC_IP, DST_IP ->
          ipv4Length == WHOLE || ipv4Length > LONGEST_BINNED_PREFIX ? 0 : 1 << ipv4Length;
    };
  }

  /** Sets {@code value} to the flow's value of this feature, or returns false if it has none. */
  boolean extract(FlowRecord flow, Value value) {
    switch (field) {
      case SRC_PORT -> value.setNumber(flow.srcPort);
      case DST_PORT -> value.setNumber(flow.dstPort);
      case PROTOCOL -> value.setNumber(flow.protocol);
      case APPLICATION -> value.setNumber(model().classify(flow.firstSizes));
      case SRC_AS -> value.setNumber(flow.srcAs);
      case DST_AS -> value.setNumber(flow.dstAs);
      case SRC_IP -> setAddress(value, flow.ipVersion, flow.srcHigh, flow.srcLow);
      case DST_IP -> setAddress(value, flow.ipVersion, flow.dstHigh, flow.dstLow);
      case SIGNATURE -> value.text = flow.signature;
      case TLS -> {
        value.text = requireNonNull(tls).of(requireNonNull(flow.handshake));
        if (value.text.isEmpty()) {
          return false;
        }
      }
      case VOLUME -> throw new IllegalStateException("Volume has counters, not values.");
    }
    boolean present = isPort() ? flow.hasPorts() : !isAddress() || flow.ipVersion != 0;
    if (!present || rest == null) {
      return present;
    }
    if (value.next == null) {
      value.next = new Value();
    }
    return rest.extract(flow, value.next);
  }

  /** The value's position in the vector, or -1 if it has none. */
  int bin(Value value) {
    if (tls != null) {
      return tls.labels().indexOf(value.text);
    }
    if (isAddress()) {
      return value.ipVersion == 4 ? (int) (value.low >>> (32 - ipv4Length)) : -1;
    }
    return value.low < 65_536 ? (int) value.low : -1;
  }

  /** An address and then a port have a kind of key to themselves; other combinations are text. */
  Key key(Value value) {
    Key first = keyOfFirst(value);
    if (rest == null) {
      return first;
    }
    boolean socket = isAddress() && ipv4Length == WHOLE && rest.isPort() && rest.rest == null;
    if (socket) {
      return Key.parse(
          (value.ipVersion == 4 ? first + ":" : "[" + first + "]:")
              + requireNonNull(value.next).low);
    }
    return Key.parse(text(value));
  }

  private String text(Value value) {
    return keyOfFirst(value) + (rest == null ? "" : "+" + rest.text(requireNonNull(value.next)));
  }

  private Key keyOfFirst(Value value) {
    if (field == Field.APPLICATION) {
      return Key.parse(model().labels().get((int) value.low));
    }
    if (field == Field.SIGNATURE || tls != null) {
      return Key.parse(value.text);
    }
    if (!isAddress()) {
      return Key.of(value.low);
    }
    if (ipv4Length == WHOLE) {
      return value.ipVersion == 4 ? Key.ipv4((int) value.low) : Key.ipv6(value.high, value.low);
    }
    int length = value.ipVersion == 4 ? ipv4Length : ipv6Length;
    return Key.parse(new Prefix(value.ipVersion, value.high, value.low, length).toString());
  }

  private void setAddress(Value value, int ipVersion, long high, long low) {
    int length = ipVersion == 4 ? ipv4Length : ipv6Length;
    value.ipVersion = ipVersion;
    value.high = length == WHOLE ? high : high & Prefix.highMask(ipVersion, length);
    value.low = length == WHOLE ? low : low & Prefix.lowMask(ipVersion, length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Feature feature
        && toString().equals(feature.toString())
        && Objects.equals(model, feature.model);
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  /** The shortest name that {@link #parse} reads as this feature. */
  @Override
  public String toString() {
    String others = rest == null ? "" : "+" + rest;
    if (ipv4Length == WHOLE) {
      return (tls == null ? field.spelling() : tls.toString()) + others;
    }
    String ipv6 = ipv6Length == DEFAULT_IPV6_LENGTH ? "" : "/" + ipv6Length;
    return field.spelling() + "/" + ipv4Length + ipv6 + others;
  }
}
