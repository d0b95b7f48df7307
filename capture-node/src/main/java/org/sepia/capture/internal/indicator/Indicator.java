package org.sepia.capture.internal.indicator;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.Prefix;

/**
 * A key in the one spelling that all members give it. These rules are part of format 2: members
 * whose rules differed would miss each other's keys.
 *
 * @param text what {@link #of} leaves as it is
 */
public record Indicator(Kind kind, String text) {
  /** What a key names. */
  public enum Kind {
    INTEGER,
    IPV4,
    IPV6,
    IPV4_PREFIX,
    IPV6_PREFIX,
    IPV4_PORT,
    IPV6_PORT,
    /** Consecutive addresses that are not one prefix. */
    RANGE,
    /** Perhaps with a port. */
    DOMAIN,
    URL,
    HASH,
    TEXT;

    public boolean isNumeric() {
      return compareTo(RANGE) <= 0;
    }

    /** As {@code key-kinds} spells those that it has. */
    @Override
    public String toString() {
      return Ascii.toLowerCase(name()).replace('_', '-');
    }
  }

  /** No longer text is a key. */
  private static final int LONGEST = 2048;

  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');

  /** From MD5 to SHA-512, perhaps in pairs as OpenSSL prints a fingerprint. */
  private static final Pattern HASH =
      Pattern.compile(
          "(?i)(?:(?:md5|sha1|sha224|sha256|sha384|sha512):)?"
              + "(?:\\p{XDigit}{32}(?:\\p{XDigit}{8}|\\p{XDigit}{24}|(?:\\p{XDigit}{32}){1,3})?"
              + "|\\p{XDigit}{2}(?::\\p{XDigit}{2}){15,63})");

  /** The scheme, the user, the host, the port and the rest. */
  private static final Pattern LOCATION =
      Pattern.compile(
          "(?:([a-zA-Z][a-zA-Z0-9+.-]*+://)([^/?#@\\s]*+@)?)?"
              + "(\\[[^\\]]++\\]|[^/?#:@\\s]++)(:\\d{1,5})?([/?#]\\S*+)?");

  /** What a length or a netmask looks like, be it a wrong one. */
  private static final Pattern AFTER_PREFIX = Pattern.compile("/[\\d.]*(?:[,;|].*)?");

  /** The indicator that the text spells. Anything else is {@link Kind#TEXT}, letter for letter. */
  public static Indicator of(String text) {
    if (Prefix.plainIpv4(text) >= 0) { // as most are
      return new Indicator(Kind.IPV4, text);
    }
    Indicator found = null;
    if (!text.isEmpty() && text.length() <= LONGEST) {
      found = read(text);
      String plain = Defanging.undo(text);
      // Brackets in the path of a URL that is otherwise in order belong to it.
      if (!plain.equals(text)
          && !plain.isEmpty()
          && (found == null || Defanging.hasDefangedScheme(text))) {
        found = read(plain);
        found = found != null && found.isRecognised() ? found : null;
      }
    }
    return found != null ? found : new Indicator(Kind.TEXT, text);
  }

  /** The spelling of what is known to be a name in the DNS, whatever it ends in. */
  public static String ofDomain(String name) {
    String ascii = name.length() <= LONGEST ? DomainNames.spell(name) : null;
    return ascii != null ? ascii : name;
  }

  /** Whether it is none of the things that a heading, a count or a remark may be. */
  public boolean isRecognised() {
    return kind != Kind.TEXT && kind != Kind.INTEGER;
  }

  private static @Nullable Indicator read(String text) {
    if (DIGITS.matchesAllOf(text) && (text.charAt(0) != '0' || text.length() == 1)) {
      return new Indicator(Kind.INTEGER, text);
    }
    AddressRange range = AddressRange.tryParse(text);
    if (range != null) {
      return range.indicator();
    }
    if (text.length() >= 32 && HASH.matcher(text).matches()) {
      return new Indicator(Kind.HASH, Ascii.toLowerCase(text));
    }
    Matcher location = LOCATION.matcher(text);
    return location.matches() ? location(location) : null;
  }

  private static @Nullable Indicator location(Matcher parts) {
    String scheme = parts.group(1);
    String port = parts.group(4) == null ? "" : ":" + Integer.parseInt(parts.group(4).substring(1));
    String rest = parts.group(5) == null ? "" : parts.group(5);
    Indicator host = host(parts.group(3), scheme != null);
    if (host == null) {
      return null;
    }
    String authority = (host.kind == Kind.IPV6 ? "[" + host.text + "]" : host.text) + port;
    if (scheme != null) {
      String user = parts.group(2) == null ? "" : parts.group(2);
      return new Indicator(Kind.URL, Ascii.toLowerCase(scheme) + user + authority + rest);
    }
    if (!rest.isEmpty()) {
      boolean path =
          rest.charAt(0) == '/'
              && (host.kind == Kind.DOMAIN || !AFTER_PREFIX.matcher(rest).matches());
      return path ? new Indicator(Kind.URL, authority + rest) : null;
    }
    if (port.isEmpty()) {
      return host;
    }
    if (Integer.parseInt(port.substring(1)) > 65_535) {
      return null;
    }
    return switch (host.kind) {
      case IPV4 -> new Indicator(Kind.IPV4_PORT, authority);
      case IPV6 -> new Indicator(Kind.IPV6_PORT, authority);
      default -> new Indicator(Kind.DOMAIN, authority);
    };
  }

  private static @Nullable Indicator host(String text, boolean inUrl) {
    boolean bracketed = text.startsWith("[") && text.endsWith("]");
    String name = bracketed ? text.substring(1, text.length() - 1) : DomainNames.spell(text);
    if (name == null) {
      return null;
    }
    AddressRange address = AddressRange.tryParseAddress(name);
    if (address != null) {
      return address.indicator();
    }
    return !bracketed && (inUrl || DomainNames.hasKnownEnding(name))
        ? new Indicator(Kind.DOMAIN, name)
        : null;
  }
}
