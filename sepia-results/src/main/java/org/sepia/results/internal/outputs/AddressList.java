package org.sepia.results.internal.outputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.net.HostAndPort;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.protocol.Key;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.ResultStore;
import org.sepia.results.internal.store.RevealedKey;

/**
 * The addresses that some jobs revealed lately. Other members choose the keys, so nothing but a
 * plain public address or a narrow prefix gets into the file.
 */
final class AddressList {
  private static final int WIDEST_IPV4 = 16;
  private static final int WIDEST_IPV6 = 32;

  /** Private, shared, loopback, link-local, multicast, reserved, and IPv6 outside 2000::/3. */
  private static final RangeSet<BigInteger> NOT_PUBLIC =
      ranges(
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
              .toList());

  private final Output.Addresses settings;
  private final RangeSet<BigInteger> spared;
  private final Map<Key, Instant> expiries = new TreeMap<>();
  private Instant nextExpiry = Instant.MAX;
  private boolean changed = true;

  /** As the stored results make it by now. */
  AddressList(Output.Addresses settings, ResultStore results, Instant now) {
    this.settings = settings;
    spared = ranges(settings.spared());
    for (ResultStore.Entry entry : results.endingAfter(now.minus(settings.expiry()))) {
      if (settings.takes(entry.job()) && entry.window().isBefore(now)) {
        add(results.document(entry));
      }
    }
  }

  /** Takes the keys of a conclusion's JSON object. */
  void add(String json) {
    JsonNode document = Json.parse(json);
    Instant expires = Instant.parse(document.path("window_end").asText()).plus(settings.expiry());
    for (RevealedKey revealed : RevealedKey.in(document)) {
      if (Objects.requireNonNullElse(revealed.peers(), 1) >= settings.minPeers()) {
        address(revealed.key())
            .filter(key -> mayBeListed(Prefix.tryParse(key.toString()).orElseThrow().range()))
            .ifPresent(key -> expiries.merge(key, expires, Comparators::max));
      }
    }
    if (expiries.size() > settings.maxEntries()) {
      expiries.entrySet().stream()
          .sorted(Map.Entry.comparingByValue())
          .limit(expiries.size() - settings.maxEntries())
          .map(Map.Entry::getKey)
          .toList()
          .forEach(expiries::remove);
    }
    nextExpiry = Comparators.min(nextExpiry, expires);
    changed = true;
  }

  private static RangeSet<BigInteger> ranges(List<Prefix> prefixes) {
    return ImmutableRangeSet.unionOf(prefixes.stream().map(Prefix::range).toList());
  }

  private boolean mayBeListed(Range<BigInteger> addresses) {
    return !NOT_PUBLIC.intersects(addresses) && !spared.intersects(addresses);
  }

  private static Optional<Key> address(String text) {
    if (text.isEmpty() || text.length() > 60 || text.indexOf('\0') >= 0) {
      return Optional.empty();
    }
    Key key = Key.parse(text);
    return switch (key.kind()) {
      case INTEGER, TEXT -> Optional.empty();
      case IPV4, IPV6 -> Optional.of(key);
      case IPV4_PORT, IPV6_PORT -> Optional.of(Key.parse(HostAndPort.fromString(text).getHost()));
      case IPV4_PREFIX, IPV6_PREFIX ->
          Prefix.tryParse(text)
              .filter(p -> p.length() >= (p.ipVersion() == 4 ? WIDEST_IPV4 : WIDEST_IPV6))
              .map(prefix -> Key.parse(prefix.toString()));
    };
  }

  private void expire(Instant now) {
    if (!now.isBefore(nextExpiry)) {
      changed |= expiries.values().removeIf(expires -> !now.isBefore(expires));
      nextExpiry = expiries.values().stream().min(Comparator.naturalOrder()).orElse(Instant.MAX);
    }
  }

  /** Drops what has expired, and replaces the file if it is out of date. */
  void write(Instant now) {
    expire(now);
    if (changed) {
      StringBuilder text = new StringBuilder();
      expiries.keySet().forEach(key -> text.append(key).append('\n'));
      PrivateFiles.folder(requireNonNull(settings.path().getParent()));
      PrivateFiles.write(settings.path(), text.toString().getBytes(UTF_8));
      changed = false;
    }
  }
}
