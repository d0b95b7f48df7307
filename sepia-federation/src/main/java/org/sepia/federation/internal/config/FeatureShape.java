package org.sepia.federation.internal.config;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;

/**
 * What a traffic feature's input looks like, from which a job's bounds default. Privacy peers need
 * the bounds and link no traffic code, so input peers check that their summaries fit.
 *
 * @param bins the length of its vector, or 0 if it has none
 * @param keys the keys of its events, or null if it has none
 * @param large whether only events hold all its values
 */
record FeatureShape(int bins, List<String> labels, @Nullable KeyFormat keys, boolean large) {
  static final List<String> NAMES =
      Stream.concat(
              Stream.of(
                  "volume",
                  "src-port",
                  "dst-port",
                  "protocol",
                  "src-as",
                  "dst-as",
                  "src-ip",
                  "dst-ip",
                  "application",
                  "signature"),
              TlsLabels.BY_FEATURE.keySet().stream())
          .toList();

  private static final Pattern PREFIX = Pattern.compile("(?:src|dst)-ip/(\\d{1,3})(?:/\\d{1,3})?");
  private static final int LONGEST_BINNED_PREFIX = 24;
  private static final List<String> VOLUME =
      Stream.of("flows_", "packets_", "bytes_")
          .flatMap(
              count ->
                  Stream.of(
                          "total", "tcp_in", "tcp_out", "udp_in", "udp_out", "icmp_in", "icmp_out")
                      .map(count::concat))
          .toList();

  static Optional<FeatureShape> of(String feature) {
    String name = Ascii.toLowerCase(feature);
    if (name.contains("+")) {
      return combined(Splitter.on('+').trimResults().splitToList(name));
    }
    List<String> labels = TlsLabels.BY_FEATURE.get(name);
    if (labels != null) {
      return Optional.of(
          new FeatureShape(labels.size(), labels, text(longest(name)).keys(), labels.isEmpty()));
    }
    Matcher prefix = PREFIX.matcher(name);
    if (prefix.matches()) {
      int length = Integer.parseInt(prefix.group(1));
      boolean large = length > LONGEST_BINNED_PREFIX;
      KeyFormat keys = new KeyFormat(Set.of(Key.Kind.IPV4_PREFIX, Key.Kind.IPV6_PREFIX), 136);
      return Optional.of(new FeatureShape(large ? 0 : 1 << length, List.of(), keys, large));
    }
    return Optional.ofNullable(
        switch (name) {
          case "volume" -> new FeatureShape(VOLUME.size(), VOLUME, null, false);
          case "protocol" -> new FeatureShape(256, List.of(), integers(8), false);
          case "src-port", "dst-port" -> new FeatureShape(65_536, List.of(), integers(16), false);
          case "src-as", "dst-as" -> new FeatureShape(65_536, List.of(), integers(32), true);
          case "src-ip", "dst-ip" ->
              new FeatureShape(
                  0, List.of(), new KeyFormat(Set.of(Key.Kind.IPV4, Key.Kind.IPV6), 128), true);
          case "signature" -> text(longest(name));
          // The bins are the model's labels, which the job lists.
          case "application" -> new FeatureShape(0, List.of(), text(longest(name)).keys(), false);
          default -> null;
        });
  }

  private static KeyFormat integers(int bits) {
    return new KeyFormat(Set.of(Key.Kind.INTEGER), bits);
  }

  private static Optional<FeatureShape> combined(List<String> parts) {
    if (parts.size() > 3
        || !parts.stream()
            .allMatch(part -> of(part).filter(shape -> shape.keys() != null).isPresent())) {
      return Optional.empty();
    }
    if (parts.size() == 2 && parts.get(0).endsWith("-ip") && parts.get(1).endsWith("-port")) {
      KeyFormat keys = new KeyFormat(Set.of(Key.Kind.IPV4_PORT, Key.Kind.IPV6_PORT), 144);
      return Optional.of(new FeatureShape(0, List.of(), keys, true));
    }
    return Optional.of(
        text(parts.stream().mapToInt(FeatureShape::longest).sum() + parts.size() - 1));
  }

  /** The most characters that a value takes as text. */
  private static int longest(String part) {
    if (part.startsWith("tls-")) {
      return TlsLabels.longest(part);
    }
    return switch (part) {
      case "protocol" -> 3;
      case "src-port", "dst-port" -> 5;
      case "src-as", "dst-as" -> 10;
      case "src-ip", "dst-ip" -> 39;
      case "application" -> 32;
      case "signature" -> 64;
      default -> 43; // a prefix
    };
  }

  private static FeatureShape text(int characters) {
    return new FeatureShape(
        0, List.of(), new KeyFormat(Set.of(Key.Kind.TEXT), 8 * characters), true);
  }
}
