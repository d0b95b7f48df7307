package org.sepia.results.internal.sightings;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.net.HostAndPort;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.indicator.Indicator;
import org.sepia.protocol.Key;

/**
 * A revealed key as what it names. Only what the protocols take for an address is one, so text
 * never turns into an address by being respelled.
 *
 * @param value the address or prefix without its port, the name without its port, the URL, the
 *     hash's digits, or else the key as it is
 * @param host the address, prefix or name in it; empty for a hash or text
 */
public record TypedKey(Kind kind, String value, String host, @Nullable Integer port) {
  /** What a key names. */
  public enum Kind {
    /** Or a prefix. */
    ADDRESS,
    DOMAIN,
    URL,
    HASH,
    TEXT
  }

  private static final Pattern URL_HOST =
      Pattern.compile("(?:[^/?#]*://)?(?:[^/?#]*@)?(?:\\[([^\\]]+)\\]|([^/?#:]+))");
  private static final Pattern HASH = Pattern.compile("(?:sha\\d+:|md5:)?(\\p{XDigit}+)");

  public static TypedKey of(String key) {
    if (key.isEmpty() || key.length() > 60 || key.indexOf('\0') >= 0) {
      return ofText(key);
    }
    return switch (Key.parse(key).kind()) {
      case INTEGER, TEXT -> ofText(key);
      case IPV4, IPV6, IPV4_PORT, IPV6_PORT -> withPort(Kind.ADDRESS, key);
      case IPV4_PREFIX, IPV6_PREFIX -> {
        String network = Prefix.tryParse(key).orElseThrow().toString();
        yield new TypedKey(Kind.ADDRESS, network, network, null);
      }
    };
  }

  private static TypedKey ofText(String key) {
    Indicator indicator = Indicator.of(key);
    String text = indicator.text();
    Matcher url = URL_HOST.matcher(text);
    Matcher hash = HASH.matcher(text);
    // A name that starts with a star or a dot would be a wildcard to some readers.
    if (indicator.kind() == Indicator.Kind.DOMAIN && "*.".indexOf(text.charAt(0)) < 0) {
      return withPort(Kind.DOMAIN, text);
    } else if (indicator.kind() == Indicator.Kind.URL && url.lookingAt()) {
      return new TypedKey(Kind.URL, text, url.group(url.group(1) != null ? 1 : 2), null);
    } else if (indicator.kind() == Indicator.Kind.HASH && hash.matches()) {
      return new TypedKey(Kind.HASH, hash.group(1), "", null);
    }
    return new TypedKey(Kind.TEXT, key, "", null);
  }

  private static TypedKey withPort(Kind kind, String text) {
    HostAndPort parts = HostAndPort.fromString(text);
    return new TypedKey(
        kind, parts.getHost(), parts.getHost(), parts.hasPort() ? parts.getPort() : null);
  }

  /** The addresses of its host, unless that is a name. */
  public Optional<Prefix> prefix() {
    return Prefix.tryParse(host);
  }

  /** Of a hash, by its length: {@code MD5}, {@code SHA-1}, {@code SHA-256} and so on. */
  public String algorithm() {
    return switch (value.length()) {
      case 32 -> "MD5";
      case 40 -> "SHA-1";
      default -> "SHA-" + 4 * value.length();
    };
  }

  /**
   * Its host, on a line where a prefix encloses its addresses and a name sorts right before the
   * names below it.
   */
  Optional<Range<String>> place() {
    if (host.isEmpty()) {
      return Optional.empty();
    }
    Optional<Range<BigInteger>> addresses = prefix().map(Prefix::range);
    if (addresses.isPresent()) {
      BigInteger last = addresses.get().upperEndpoint().subtract(BigInteger.ONE);
      return Optional.of(Range.closed(digits(addresses.get().lowerEndpoint()), digits(last)));
    }
    List<String> labels = Lists.reverse(Splitter.on('.').splitToList(host));
    return Optional.of(Range.singleton("n" + String.join(".", labels) + "."));
  }

  /** All of one IP version have one length. */
  private static String digits(BigInteger address) {
    return (address.bitLength() > 33 ? "6" : "4") + address.toString(16);
  }
}
