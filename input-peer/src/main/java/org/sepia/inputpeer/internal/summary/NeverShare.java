package org.sepia.inputpeer.internal.summary;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.flow.PrefixSet;
import org.sepia.capture.internal.indicator.AddressRange;
import org.sepia.capture.internal.indicator.Defanging;
import org.sepia.capture.internal.indicator.Indicator;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/** The addresses of which nothing leaves an input peer. */
public final class NeverShare {

  private static final long IPV4_MAPPED = 0xffffL << 32;

  private static final Pattern IPV4 =
      Pattern.compile(
          "(?<!\\d)(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})(?!\\d)(/\\d{1,2})?");

  /** It matches no text but looks ahead, so that every place where one can start is tried. */
  private static final Pattern IPV6 =
      Pattern.compile("(?<!\\p{XDigit})(?=([\\p{XDigit}:]{2,45}+)(/\\d{1,3})?)");

  /** The empty list. */
  public static final NeverShare NONE = new NeverShare(List.of());

  private final List<Prefix> prefixes;
  private final PrefixSet forFlows;
  private final RangeSet<BigInteger> forKeys = TreeRangeSet.create();

  /** An entry covers an IPv4 address both as such and as {@code ::ffff:a.b.c.d}. */
  public NeverShare(List<Prefix> prefixes) {
    this.prefixes = List.copyOf(prefixes);
    List<Prefix> all = new ArrayList<>(prefixes);
    for (Prefix prefix : prefixes) {
      if (prefix.ipVersion() == 4) {
        all.add(new Prefix(6, 0, IPV4_MAPPED | prefix.low(), 96 + prefix.length()));
      } else if (prefix.high() == 0 && prefix.low() >>> 32 == 0xffff) {
        all.add(new Prefix(4, 0, prefix.low(), prefix.length() - 96));
      }
    }
    forFlows = new PrefixSet(all);
    for (Prefix prefix : all) {
      forKeys.add(prefix.range());
    }
  }

  public List<Prefix> prefixes() {
    return prefixes;
  }

  boolean covers(FlowRecord flow) {
    return !prefixes.isEmpty()
        && (forFlows.containsSource(flow)
            || forFlows.containsDestination(flow)
            || (flow.download != null && mentions(flow.download.object()))
            || (flow.isQuery() && (mentions(flow.domain) || coversReverse(flow.domain))));
  }

  /** Whether this is the reverse lookup of one of the addresses, which spells it backwards. */
  boolean coversReverse(String name) {
    if (prefixes.isEmpty()) {
      return false;
    }
    String domain = Ascii.toLowerCase(CharMatcher.is('.').trimTrailingFrom(name));
    List<String> labels = Lists.reverse(Splitter.on('.').splitToList(domain));
    if (domain.endsWith(".ip6.arpa") && labels.size() == 34) {
      String digits = String.join("", labels.subList(2, 34));
      return mentions(String.join(":", Splitter.fixedLength(4).split(digits)));
    }
    return domain.endsWith(".in-addr.arpa") && mentions(String.join(".", labels));
  }

  /** Whether a key names one of the addresses, alone, with a port, within a prefix or in text. */
  public boolean covers(Key key) {
    if (prefixes.isEmpty()) {
      return false;
    }
    return key.kind() == Key.Kind.TEXT
        ? coversText(key.toString())
        : addressesOf(key).filter(forKeys::intersects).isPresent();
  }

  /** The addresses that a key stands for, unless it is a number or text. */
  static Optional<Range<BigInteger>> addressesOf(Key key) {
    BigInteger value = key.value();
    int length = value.intValue() & 0xff;
    return Optional.ofNullable(
        switch (key.kind()) {
          case INTEGER, TEXT -> null;
          case IPV4 -> Prefix.range(32, value, 32);
          case IPV6 -> Prefix.range(128, value, 128);
          case IPV4_PORT -> Prefix.range(32, value.shiftRight(16), 32);
          case IPV6_PORT -> Prefix.range(128, value.shiftRight(16), 128);
          case IPV4_PREFIX -> Prefix.range(32, value.shiftRight(8), length);
          case IPV6_PREFIX -> Prefix.range(128, value.shiftRight(8), length);
        });
  }

  /** In any spelling, whether or not the job respells its keys. */
  private boolean coversText(String text) {
    String respelled = Indicator.of(text).text();
    AddressRange range = AddressRange.tryParse(respelled);
    return range != null
        ? forKeys.intersects(range.range())
        : Stream.of(text, respelled, Defanging.undo(text)).distinct().anyMatch(this::mentions);
  }

  /** Errs towards withholding: a version number may pass for an address. */
  private boolean mentions(String text) {
    Matcher four = IPV4.matcher(text);
    for (int from = 0; four.find(from); from = four.start() + 1) {
      String unpadded =
          IntStream.rangeClosed(1, 4)
              .mapToObj(i -> Integer.valueOf(four.group(i)).toString())
              .collect(joining("."));
      if (isListed(unpadded, four.group(5))) {
        return true;
      }
    }
    for (Matcher six = IPV6.matcher(text); six.find(); ) {
      // A port or a word may follow after a bare colon.
      String run = six.group(1);
      for (int end = run.length(); end > 0; end = run.lastIndexOf(':', end - 1)) {
        if (isListed(run.substring(0, end), six.group(2))) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean isListed(String address, @Nullable String length) {
    return Stream.of(address, address + Strings.nullToEmpty(length))
        .flatMap(text -> Prefix.tryParse(text).stream())
        .anyMatch(prefix -> forKeys.intersects(prefix.range()));
  }

  /** A table without the keys that the list covers. A vector stays as it is. */
  public Input withhold(Input input) {
    return input.kind() == Input.Kind.EVENTS && !prefixes.isEmpty()
        ? Input.events(Maps.filterKeys(input.events(), key -> !covers(key)))
        : input;
  }
}
