package org.sepia.results.internal.outputs;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.RangeSet;
import com.google.common.net.InternetDomainName;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.results.internal.sightings.TypedKey;

/**
 * What no list may hold. Other members and outsiders choose the keys, so of addresses only a public
 * one or a narrow prefix passes, and of names only one that a single party can own.
 */
final class Safeguards {
  private static final int WIDEST_IPV4 = 16;
  private static final int WIDEST_IPV6 = 32;

  /** Private, shared, loopback, link-local, multicast, reserved, and IPv6 outside 2000::/3. */
  private static final List<Prefix> NOT_PUBLIC =
      Stream.of(
              "0.0.0.0/8",
              "10.0.0.0/8",
              "100.64.0.0/10",
              "127.0.0.0/8",
              "169.254.0.0/16",
              "172.16.0.0/12",
              "192.168.0.0/16",
              "224.0.0.0/3",
              "::/3",
              "4000::/2",
              "8000::/1")
          .map(text -> Prefix.tryParse(text).orElseThrow())
          .toList();

  /** Endings that mean another host in each network, and the DNS's own infrastructure. */
  private static final List<String> LOCAL_ENDINGS =
      List.of(
          "arpa",
          "corp",
          "home",
          "internal",
          "intranet",
          "lan",
          "local",
          "localdomain",
          "localhost");

  private final RangeSet<BigInteger> addresses;
  private final Set<String> domains = new HashSet<>(LOCAL_ENDINGS);

  /** The domains' parents too, since some readers take a name for all that is below it. */
  private final Set<String> parents = new HashSet<>();

  /** With what the operator spares besides. */
  Safeguards(List<Prefix> prefixes, List<String> names) {
    addresses =
        ImmutableRangeSet.unionOf(
            Stream.concat(NOT_PUBLIC.stream(), prefixes.stream()).map(Prefix::range).toList());
    domains.addAll(names);
    names.forEach(name -> withParents(name).forEach(parents::add));
  }

  boolean permit(TypedKey key) {
    return key.host().isEmpty()
        || key.prefix().map(this::permit).orElseGet(() -> permit(key.host()));
  }

  private boolean permit(Prefix prefix) {
    return prefix.length() >= (prefix.ipVersion() == 4 ? WIDEST_IPV4 : WIDEST_IPV6)
        && !addresses.intersects(prefix.range());
  }

  private boolean permit(String name) {
    return name.contains(".")
        && !(InternetDomainName.isValid(name) && InternetDomainName.from(name).isPublicSuffix())
        && !parents.contains(name)
        && withParents(name).noneMatch(domains::contains);
  }

  private static Stream<String> withParents(String name) {
    return IntStream.range(0, name.length())
        .filter(at -> at == 0 || name.charAt(at - 1) == '.')
        .mapToObj(name::substring);
  }
}
