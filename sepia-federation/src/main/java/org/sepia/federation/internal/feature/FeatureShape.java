package org.sepia.federation.internal.feature;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;

/**
 * What the inputs of a feature look like, from which a job's bounds default.
 *
 * @param bins the length of its vector, or 0 if it has none or the job gives the labels
 * @param labels the names of the bins, if they have any
 * @param keys the keys of its events, if it has events
 * @param large whether only events hold all its values
 * @param characters the most that a value takes as text
 */
public record FeatureShape(
    int bins, List<String> labels, Optional<KeyFormat> keys, boolean large, int characters) {
  static final FeatureShape ADDRESSES = of(0, true, 39, 128, Key.Kind.IPV4, Key.Kind.IPV6);
  static final FeatureShape SOCKETS = of(0, true, 47, 144, Key.Kind.IPV4_PORT, Key.Kind.IPV6_PORT);

  private static final int WIDEST_BINNED_INTEGER = 16;

  /** 2^24 bins take 128 MiB. */
  private static final int LONGEST_BINNED_PREFIX = 24;

  private static FeatureShape of(
      int bins, boolean large, int characters, int keyBits, Key.Kind... kinds) {
    KeyFormat keys = new KeyFormat(Set.of(kinds), keyBits);
    return new FeatureShape(bins, List.of(), Optional.of(keys), large, characters);
  }

  /** Wide ones have a vector too, for traffic in which none is beyond its last bin. */
  static FeatureShape integers(int bits) {
    int bins = 1 << Math.min(bits, WIDEST_BINNED_INTEGER);
    int digits = Long.toString((1L << bits) - 1).length();
    return of(bins, bits > WIDEST_BINNED_INTEGER, digits, bits, Key.Kind.INTEGER);
  }

  /** The vector has bins for IPv4 only. */
  static FeatureShape prefixes(int ipv4Length) {
    boolean large = ipv4Length > LONGEST_BINNED_PREFIX;
    int bins = large ? 0 : 1 << ipv4Length;
    return of(bins, large, 43, 136, Key.Kind.IPV4_PREFIX, Key.Kind.IPV6_PREFIX);
  }

  static FeatureShape text(int characters) {
    return of(0, true, characters, Byte.SIZE * characters, Key.Kind.TEXT);
  }

  /** For names that may also be numbers or addresses. */
  static FeatureShape anyKey(int characters) {
    return of(0, true, characters, Byte.SIZE * characters, Key.Kind.values());
  }

  /** One bin for each of some words, separated by spaces. */
  static FeatureShape labelled(String words) {
    List<String> labels = Splitter.on(' ').splitToList(words);
    int longest = labels.stream().mapToInt(String::length).max().orElseThrow();
    return new FeatureShape(labels.size(), labels, text(longest).keys(), false, longest);
  }

  static FeatureShape labelledByJob(int characters) {
    return new FeatureShape(0, List.of(), text(characters).keys(), false, characters);
  }

  /** A counter of each unit for each class of traffic, and no events. */
  static FeatureShape counters(String units, String classes) {
    Splitter words = Splitter.on(' ');
    List<String> labels =
        words
            .splitToStream(units)
            .flatMap(unit -> words.splitToStream(classes).map(name -> unit + "_" + name))
            .toList();
    return new FeatureShape(labels.size(), labels, Optional.empty(), false, 0);
  }
}
