package org.sepia.capture.internal.scan;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.source.Source;
import org.sepia.files.internal.Unicode;

/**
 * One line of a list of hosts.
 *
 * @param host a name in ASCII and lower case, or an address
 * @param address where to connect, or null to look the name up
 */
public record ScanTarget(String host, int port, @Nullable InetAddress address) {
  private static final int LARGEST_FILE = 16 << 20;
  private static final int MOST_TARGETS = 100_000;
  private static final int HTTPS = 443;

  /** A last label that begins with a digit is a range, or an address such as 10.1 to a resolver. */
  private static final Pattern NAME =
      Pattern.compile("(?:[a-z0-9_][a-z0-9_-]{0,62}+\\.){0,126}[a-z](?:[a-z0-9-]{0,61}[a-z0-9])?");

  /** Each target once, in the file's order. One bad line refuses them all. */
  public static List<ScanTarget> read(Path file) throws BadInputException {
    boolean piped = file.equals(Source.STANDARD_INPUT);
    String name = piped ? "Standard input" : file.toString();
    try (InputStream in = piped ? System.in : Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
      if (bytes.length > LARGEST_FILE) {
        throw new BadInputException(name, "it is larger than 16 MiB", "split it up");
      }
      return parse(name, Unicode.decode(bytes));
    } catch (IOException e) {
      throw BadInputException.unreadable(name, e);
    }
  }

  static List<ScanTarget> parse(String name, String text) throws BadInputException {
    Set<ScanTarget> targets = new LinkedHashSet<>();
    int number = 0;
    for (String line : (Iterable<String>) text.lines()::iterator) {
      number++;
      List<String> words =
          Splitter.on(CharMatcher.whitespace())
              .omitEmptyStrings()
              .splitToList(line.replaceFirst("#.*", ""));
      try {
        if (!words.isEmpty()) {
          targets.add(of(words));
        }
      } catch (IllegalArgumentException e) {
        throw new BadInputException(
            name + ", line " + number,
            BadInputException.quote(line)
                + " is not one host in ASCII, and no range, wildcard or URL is expanded",
            "write it like example.org, example.org:8443, [2001:db8::1]:443 or example.org 192.0.2.1");
      }
      if (targets.size() > MOST_TARGETS) {
        throw new BadInputException(name, "it lists more than 100,000 hosts", "split it up");
      }
    }
    if (targets.isEmpty()) {
      throw new BadInputException(
          name, "it lists no host", "write a host or host:port on each line");
    }
    return List.copyOf(targets);
  }

  private static ScanTarget of(List<String> words) {
    HostAndPort listed = HostAndPort.fromString(words.get(0));
    int port = listed.getPortOrDefault(HTTPS);
    checkArgument(port > 0 && words.size() <= 2);
    if (InetAddresses.isInetAddress(listed.getHost())) {
      checkArgument(words.size() == 1);
      InetAddress address = address(listed.getHost());
      return new ScanTarget(InetAddresses.toAddrString(address), port, address);
    }
    String name = Ascii.toLowerCase(listed.getHost()).replaceFirst("\\.$", "");
    checkArgument(name.length() <= 253 && NAME.matcher(name).matches() && !name.matches("0x.*"));
    return new ScanTarget(name, port, words.size() == 1 ? null : address(words.get(1)));
  }

  private static InetAddress address(String text) {
    InetAddress address = InetAddresses.forString(text);
    checkArgument(isOfOneHost(address));
    return address;
  }

  /** Connecting to 0.0.0.0 would reach this host, which nobody listed. */
  static boolean isOfOneHost(InetAddress address) {
    return !address.isAnyLocalAddress() && !address.isMulticastAddress();
  }

  /** SNI cannot carry an address. */
  boolean isNamed() {
    return !InetAddresses.isInetAddress(host);
  }

  @Override
  public String toString() {
    return HostAndPort.fromParts(host, port).toString();
  }
}
