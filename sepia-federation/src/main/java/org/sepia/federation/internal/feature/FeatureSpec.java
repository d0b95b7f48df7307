package org.sepia.federation.internal.feature;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A feature as a job names it: an {@link Attribute} such as {@code dst-port}, a prefix such as
 * {@code src-ip/24/56}, or up to three of those joined by {@code +}.
 */
public record FeatureSpec(List<Part> parts) {
  private static final int MOST_PARTS = 3;

  /** The usual assignment to one site. */
  private static final int DEFAULT_IPV6_LENGTH = 48;

  private static final Pattern PART = Pattern.compile("([a-z-]+)(?:/(\\d{1,3})(?:/(\\d{1,3}))?)?");

  /** One attribute of a feature. */
  public sealed interface Part {
    Attribute attribute();

    FeatureShape shape();
  }

  /** The attribute as it is. */
  public record Whole(Attribute attribute) implements Part {
    @Override
    public FeatureShape shape() {
      return attribute.shape;
    }

    @Override
    public String toString() {
      return attribute.toString();
    }
  }

  /** The first bits of an address. Only input peers refuse more bits than an address has. */
  public record Masked(Attribute attribute, int ipv4Length, int ipv6Length) implements Part {
    @Override
    public FeatureShape shape() {
      return FeatureShape.prefixes(ipv4Length);
    }

    @Override
    public String toString() {
      return attribute
          + "/"
          + ipv4Length
          + (ipv6Length == DEFAULT_IPV6_LENGTH ? "" : "/" + ipv6Length);
    }
  }

  /** The feature of this name, in any letter case, if there is one. */
  public static Optional<FeatureSpec> parse(String text) {
    List<String> names = Splitter.on('+').splitToList(Ascii.toLowerCase(text));
    if (names.size() == 1) {
      return part(names.get(0)).map(part -> new FeatureSpec(List.of(part)));
    }
    List<Part> parts = new ArrayList<>();
    for (String name : names) {
      part(CharMatcher.whitespace().trimFrom(name))
          .filter(part -> part.shape().keys().isPresent())
          .ifPresent(parts::add);
    }
    return parts.size() == names.size() && parts.size() <= MOST_PARTS
        ? Optional.of(new FeatureSpec(List.copyOf(parts)))
        : Optional.empty();
  }

  private static Optional<Part> part(String name) {
    Matcher words = PART.matcher(name);
    if (!words.matches()) {
      return Optional.empty();
    }
    Optional<Attribute> attribute =
        Arrays.stream(Attribute.values())
            .filter(a -> a.toString().equals(words.group(1)))
            .findAny();
    if (words.group(2) == null) {
      return attribute.map(Whole::new);
    }
    int ipv4 = Integer.parseInt(words.group(2));
    int ipv6 = words.group(3) == null ? DEFAULT_IPV6_LENGTH : Integer.parseInt(words.group(3));
    return attribute.filter(Attribute::isAddress).map(address -> new Masked(address, ipv4, ipv6));
  }

  /** An address and then a port have a kind of key to themselves; other combinations are text. */
  public FeatureShape shape() {
    if (parts.size() == 1) {
      return parts.get(0).shape();
    }
    int characters = parts.stream().mapToInt(part -> part.shape().characters() + 1).sum() - 1;
    return isSocket() ? FeatureShape.SOCKETS : FeatureShape.text(characters);
  }

  /** Whether it is a whole address and then a port. */
  public boolean isSocket() {
    return parts.size() == 2
        && parts.get(0).shape().equals(FeatureShape.ADDRESSES)
        && List.of(Attribute.SRC_PORT, Attribute.DST_PORT).contains(parts.get(1).attribute());
  }

  /** Whether a list of addresses, perhaps with their ports, says all that it asks of a record. */
  public boolean isOfAddressesAlone() {
    return isSocket() || (parts.size() == 1 && parts.get(0).attribute().isAddress());
  }

  /** Whether it is this attribute and nothing else. */
  public boolean is(Attribute attribute) {
    return parts.size() == 1 && includes(attribute);
  }

  public boolean includes(Attribute attribute) {
    return parts.stream().anyMatch(part -> part.attribute() == attribute);
  }

  /** Whether one of its attributes is found in these records alone. */
  public boolean needs(Attribute.Records records) {
    return parts.stream().anyMatch(part -> part.attribute().records == records);
  }

  /** What a job counts unless it says otherwise. */
  public String usualCount() {
    if (needs(Attribute.Records.QUERIES)) {
      return "queries";
    }
    if (needs(Attribute.Records.REQUESTS)) {
      return "requests";
    }
    return needs(Attribute.Records.HANDSHAKES)
        ? "handshakes"
        : needs(Attribute.Records.ALERTS) ? "alerts" : "flows";
  }

  /** The shortest name that {@link #parse} reads as this feature. */
  @Override
  public String toString() {
    return Joiner.on('+').join(parts);
  }
}
