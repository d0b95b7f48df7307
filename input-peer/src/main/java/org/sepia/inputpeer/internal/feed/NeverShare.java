package org.sepia.inputpeer.internal.feed;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.sepia.capture.flow.FlowRecord;
import org.sepia.capture.flow.Prefix;
import org.sepia.capture.flow.PrefixSet;
import org.sepia.protocol.Key;

/** The addresses of which nothing leaves an input peer. */
public final class NeverShare {
  public static final NeverShare NOTHING = new NeverShare(List.of());

  private static final long IPV4_MAPPED = 0xffffL << 32;

  private final List<Prefix> prefixes;
  private final PrefixSet forFlows;
  private final RangeSet<BigInteger> forKeys = TreeRangeSet.create();

  /** An IPv4 prefix covers its addresses also where they are written as {@code ::ffff:a.b.c.d}. */
  public NeverShare(List<Prefix> prefixes) {
    this.prefixes = List.copyOf(prefixes);
    List<Prefix> all = new ArrayList<>(prefixes);
    for (Prefix prefix : prefixes) {
      if (prefix.ipVersion() == 4) {
        all.add(new Prefix(6, 0, IPV4_MAPPED | prefix.low(), 96 + prefix.length()));
      }
    }
    forFlows = new PrefixSet(all);
    for (Prefix prefix : all) {
      byte[] address = ByteBuffer.allocate(16).putLong(prefix.high()).putLong(prefix.low()).array();
      forKeys.add(
          block(prefix.ipVersion() == 4 ? 32 : 128, new BigInteger(1, address), prefix.length()));
    }
  }

  List<Prefix> prefixes() {
    return prefixes;
  }

  boolean covers(FlowRecord flow) {
    return forFlows.containsSource(flow) || forFlows.containsDestination(flow);
  }

  /** Whether a key names one of the addresses, alone, with a port or within a prefix. */
  boolean covers(Key key) {
    BigInteger value = key.value();
    int length = value.intValue() & 0xff;
    return switch (key.kind()) {
      case INTEGER, TEXT -> false;
      case IPV4 -> forKeys.intersects(block(32, value, 32));
      case IPV6 -> forKeys.intersects(block(128, value, 128));
      case IPV4_PORT -> forKeys.intersects(block(32, value.shiftRight(16), 32));
      case IPV6_PORT -> forKeys.intersects(block(128, value.shiftRight(16), 128));
      case IPV4_PREFIX -> forKeys.intersects(block(32, value.shiftRight(8), length));
      case IPV6_PREFIX -> forKeys.intersects(block(128, value.shiftRight(8), length));
    };
  }

  /** A leading one keeps the two versions apart on one number line. */
  private static Range<BigInteger> block(int width, BigInteger address, int length) {
    int free = width - length;
    BigInteger network = address.setBit(width).shiftRight(free);
    return Range.closedOpen(network.shiftLeft(free), network.add(BigInteger.ONE).shiftLeft(free));
  }
}
