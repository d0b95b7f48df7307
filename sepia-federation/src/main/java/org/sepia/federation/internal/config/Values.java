package org.sepia.federation.internal.config;

import com.google.common.base.CharMatcher;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.common.net.InternetDomainName;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.net.InetSocketAddress;
import java.text.Normalizer;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sepia.federation.internal.edition.Timing;

/** The spellings that the files and the commands share: names, durations and addresses. */
public final class Values {
  /** Where a privacy peer listens unless its address says otherwise. */
  public static final int DEFAULT_PORT = 7441;

  /** Names become folders and metric labels, also where the file system ignores case. */
  private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9_-]{0,62}");

  private static final Pattern DURATION =
      Pattern.compile("(?:(\\d{1,5})d)?(?:(\\d{1,6})h)?(?:(\\d{1,8})m)?(?:(\\d{1,9})s)?");

  private Values() {}

  /** The name of a federation, a member, a job or data, if it is one. */
  @CanIgnoreReturnValue
  public static String name(String where, String text) {
    if (!NAME.matcher(text).matches()) {
      throw new ConfigException(
          where,
          Spelling.quote(text) + " cannot be a name",
          "use 1 to 63 lower-case letters, digits, hyphens and underscores, starting with a"
              + " letter or digit");
    }
    return text;
  }

  /** An organisation's name, with one spelling for its spaces and accents. */
  public static String organisation(String where, String text) {
    if (text.isBlank() || text.length() > 200 || !text.codePoints().allMatch(Values::isVisible)) {
      throw new ConfigException(
          where, "this cannot be an organisation's name", "use 1 to 200 printable characters");
    }
    return CharMatcher.whitespace()
        .trimAndCollapseFrom(Normalizer.normalize(text, Normalizer.Form.NFC), ' ');
  }

  private static boolean isVisible(int character) {
    return !Character.isISOControl(character) && Character.getType(character) != Character.FORMAT;
  }

  /** Reads a duration such as {@code 90s} or {@code 1h30m}, of a second at least. */
  public static Duration duration(String where, String text) {
    Matcher parts = DURATION.matcher(text.replace(" ", ""));
    long seconds = 0;
    for (int unit = 0; parts.matches() && unit < Timing.UNIT_SECONDS.size(); unit++) {
      String count = parts.group(unit + 1);
      seconds += count == null ? 0 : Long.parseLong(count) * Timing.UNIT_SECONDS.get(unit);
    }
    if (seconds == 0) {
      throw new ConfigException(
          where,
          Spelling.quote(text) + " is not a duration of a second or more",
          "write it like \"30s\", \"5m\", \"1h30m\" or \"7d\"");
    }
    return Duration.ofSeconds(seconds);
  }

  /** An address as {@link #address} reads it. */
  public static String spell(InetSocketAddress address) {
    return HostAndPort.fromParts(address.getHostString(), address.getPort()).toString();
  }

  /** Reads a host with an optional port. A host name is left unresolved: it may move. */
  public static InetSocketAddress address(String where, String text, int defaultPort) {
    try {
      HostAndPort parsed = HostAndPort.fromString(text.strip()).withDefaultPort(defaultPort);
      String host = parsed.getHost();
      if (parsed.getPort() > 0 && InetAddresses.isInetAddress(host)) {
        return new InetSocketAddress(InetAddresses.forString(host), parsed.getPort());
      }
      if (parsed.getPort() > 0) {
        String name = InternetDomainName.from(host).toString();
        return InetSocketAddress.createUnresolved(name, parsed.getPort());
      }
    } catch (IllegalArgumentException e) {
      throw notAnAddress(where, text, defaultPort);
    }
    throw notAnAddress(where, text, defaultPort);
  }

  private static ConfigException notAnAddress(String where, String text, int port) {
    return new ConfigException(
        where,
        Spelling.quote(text) + " is not a host with an optional port",
        "write it like \"host.example.org\", \"192.0.2.1:%s\" or \"[2001:db8::1]:%s\""
            .formatted(port, port));
  }
}
