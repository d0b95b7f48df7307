package org.sepia.inputpeer.internal.summary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.classify.Model;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.tls.TlsFeature;
import org.sepia.federation.internal.feature.FeatureSpec;
import org.sepia.protocol.Key;

/** Reads one part of a feature from records, without allocating. */
sealed interface Extractor {
  /** Sets {@code value} to the record's, or returns false if it has none. */
  boolean extract(FlowRecord flow, Value value);

  /** The value's position in the vector, or -1 if it has none. */
  int bin(Value value);

  Key key(Value value);

  /** Sets {@code value} to one that a job's keys should admit. */
  void example(int ipVersion, Value value);

  /** The same for a job in which one indicator is one key, however a record spells it. */
  default Extractor respelling() {
    return this;
  }

  /** Where each attribute of the catalogue is found in a record. */
  static Extractor of(FeatureSpec.Part part, @Nullable Model model) {
    int bins = part.shape().bins();
    return switch (part.attribute()) {
      case VOLUME -> throw new IllegalArgumentException("Volume has counters, not values.");
      case SRC_PORT ->
          new OfNumber(bins, flow -> flow.has(FlowRecord.SRC_PORT) ? flow.srcPort : -1);
      case DST_PORT ->
          new OfNumber(bins, flow -> flow.has(FlowRecord.DST_PORT) ? flow.dstPort : -1);
      case PROTOCOL -> new OfNumber(bins, flow -> flow.protocol);
      case SRC_AS -> new OfNumber(bins, flow -> flow.srcAs);
      case DST_AS -> new OfNumber(bins, flow -> flow.dstAs);
      case SRC_IP -> address(part, true);
      case DST_IP -> address(part, false);
      case APPLICATION -> application(requireNonNull(model));
      case SIGNATURE -> new OfText(List.of(), "1:2000001", flow -> flow.signature);
      case DOMAIN -> new OfText(List.of(), "example.com", flow -> flow.domain);
      case OBJECT -> object(part.shape().characters());
      case TLS_VERSION -> tls(part, TlsFeature.VERSION);
      case TLS_CIPHER -> tls(part, TlsFeature.CIPHER);
      case TLS_GROUP -> tls(part, TlsFeature.GROUP);
      case TLS_KEY -> tls(part, TlsFeature.KEY);
      case TLS_SIGNATURE -> tls(part, TlsFeature.SIGNATURE);
      case TLS_VALIDITY -> tls(part, TlsFeature.VALIDITY);
      case TLS_LIFETIME -> tls(part, TlsFeature.LIFETIME);
      case TLS_CHAIN -> tls(part, TlsFeature.CHAIN);
      case TLS_CHAIN_LENGTH -> tls(part, TlsFeature.CHAIN_LENGTH);
      case TLS_HOST -> tls(part, TlsFeature.HOST);
      case TLS_PUBLIC_KEY -> tls(part, TlsFeature.PUBLIC_KEY);
      case TLS_GRADE -> tls(part, TlsFeature.GRADE);
      case TLS_FINGERPRINT -> tls(part, TlsFeature.FINGERPRINT);
    };
  }

  private static Extractor address(FeatureSpec.Part part, boolean source) {
    return part instanceof FeatureSpec.Masked masked
        ? new OfAddress(source, true, masked.ipv4Length(), masked.ipv6Length(), false)
        : new OfAddress(source, false, 32, 128, false);
  }

  private static Extractor application(Model model) {
    List<String> labels = model.labels();
    return new OfText(labels, labels.get(0), flow -> labels.get(model.classify(flow.firstSizes)));
  }

  /** A name that cannot be a key as it is keeps its start, and is told apart by its hash. */
  private static Extractor object(int longest) {
    CharMatcher printable = CharMatcher.inRange(' ', '~');
    return new OfText(
        List.of(),
        "/index.html",
        flow -> {
          String name = requireNonNull(flow.download).object();
          if (name.indexOf(0) < 0 && name.getBytes(UTF_8).length <= longest) {
            return name;
          }
          String hash = "#" + Hashing.sha256().hashString(name, UTF_8);
          return Ascii.truncate(printable.retainFrom(name), longest - hash.length(), "") + hash;
        });
  }

  private static Extractor tls(FeatureSpec.Part part, TlsFeature property) {
    List<String> labels = part.shape().labels();
    String longest =
        labels.stream()
            .max(Comparator.comparingInt(String::length))
            .orElse("x".repeat(part.shape().characters()));
    return new OfText(
        labels,
        longest,
        flow -> {
          String value = property.of(requireNonNull(flow.handshake));
          return labels.isEmpty() || labels.contains(value) ? value : "other";
        });
  }

  /** A number, which is negative in a record that has none. */
  record OfNumber(int bins, ToLongFunction<FlowRecord> number) implements Extractor {
    @Override
    public boolean extract(FlowRecord flow, Value value) {
      value.low = number.applyAsLong(flow);
      return value.low >= 0;
    }

    @Override
    public int bin(Value value) {
      return value.low < bins ? (int) value.low : -1;
    }

    @Override
    public Key key(Value value) {
      return Key.of(value.low);
    }

    @Override
    public void example(int ipVersion, Value value) {
      value.low = bins - 1L;
    }
  }

  /** The first bits of the source or the destination address, as a prefix or as an address. */
  record OfAddress(boolean source, boolean asPrefix, int ipv4Length, int ipv6Length, boolean unmaps)
      implements Extractor {
    @Override
    public Extractor respelling() {
      return new OfAddress(source, asPrefix, ipv4Length, ipv6Length, true);
    }

    @Override
    public boolean extract(FlowRecord flow, Value value) {
      long high = source ? flow.srcHigh : flow.dstHigh;
      long low = source ? flow.srcLow : flow.dstLow;
      boolean mapped = unmaps && flow.ipVersion == 6 && high == 0 && low >>> 32 == 0xffff;
      set(value, mapped ? 4 : flow.ipVersion, high, low);
      return flow.has(source ? FlowRecord.SRC_ADDRESS : FlowRecord.DST_ADDRESS);
    }

    private void set(Value value, int ipVersion, long high, long low) {
      value.ipVersion = ipVersion;
      value.high = high & Prefix.highMask(ipVersion, length(ipVersion));
      value.low = low & Prefix.lowMask(ipVersion, length(ipVersion));
    }

    private int length(int ipVersion) {
      return ipVersion == 4 ? ipv4Length : ipv6Length;
    }

    @Override
    public int bin(Value value) {
      return value.ipVersion == 4 ? (int) (value.low >>> (32 - ipv4Length)) : -1;
    }

    @Override
    public Key key(Value value) {
      if (asPrefix) {
        return Key.parse(
            new Prefix(value.ipVersion, value.high, value.low, length(value.ipVersion)).toString());
      }
      return value.ipVersion == 4 ? Key.ipv4((int) value.low) : Key.ipv6(value.high, value.low);
    }

    @Override
    public void example(int ipVersion, Value value) {
      set(value, ipVersion, -1, 0xffff_ffffL);
    }
  }

  /** Text, which is empty in a record that has none. */
  record OfText(Map<String, Integer> bins, String typical, Function<FlowRecord, String> text)
      implements Extractor {
    OfText(List<String> labels, String typical, Function<FlowRecord, String> text) {
      this(Maps.toMap(labels, labels::indexOf), typical, text);
    }

    @Override
    public boolean extract(FlowRecord flow, Value value) {
      value.text = text.apply(flow);
      return !value.text.isEmpty();
    }

    @Override
    public int bin(Value value) {
      return bins.getOrDefault(value.text, -1);
    }

    @Override
    public Key key(Value value) {
      return Key.parse(value.text);
    }

    @Override
    public void example(int ipVersion, Value value) {
      value.text = typical;
    }
  }
}
