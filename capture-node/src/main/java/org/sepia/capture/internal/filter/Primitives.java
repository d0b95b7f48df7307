package org.sepia.capture.internal.filter;

import static com.google.common.math.LongMath.saturatedMultiply;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.flow.PrefixSet;

/** The single conditions of a filter, such as {@code dst port > 1023}. */
final class Primitives {
  private static final long MAX_32_BITS = 0xffff_ffffL;
  private static final String FLAGS_FROM_LOWEST_BIT = "fsrpauec";
  private static final String SUPPORTED =
      "proto, ip, host, net, port, as, if, ipv4, ipv6, packets, bytes, flows, duration, pps, bps,"
          + " bpp, flags, tos, icmp-type, icmp-code or any";

  /** Words that start a condition in nfdump on something that a flow record here does not keep. */
  private static final Set<String> UNSUPPORTED =
      Set.of(
          ("@ % ace acl app asa bgp bgpnext client count dir egress engine engine-id engine-type"
                  + " event exporter first flowdir flowlabel fwdstat geo ident ingress ja3 ja4 last"
                  + " mac mask max min mpls nat next nfversion nip nport observation payload pblock"
                  + " pf prev previous router server sysid tor ttl tun tunip vlan vrf xace xevent"
                  + " xip xnet xport")
              .split(" "));

  private enum Side {
    SOURCE,
    DESTINATION,
    EITHER,
    BOTH;

    Predicate<FlowRecord> of(Predicate<FlowRecord> source, Predicate<FlowRecord> destination) {
      return switch (this) {
        case SOURCE -> source;
        case DESTINATION -> destination;
        case EITHER -> source.or(destination);
        case BOTH -> source.and(destination);
      };
    }
  }

  private final Tokens tokens;

  Primitives(Tokens tokens) {
    this.tokens = tokens;
  }

  Predicate<FlowRecord> next() throws BadInputException {
    return switch (tokens.peek()) {
      case "src", "dst" -> sided(side());
      case "ip", "net", "port", "as" -> sided(Side.EITHER);
      case "in", "out", "if" -> directed();
      case "any" -> keyword(flow -> true);
      case "ipv4" -> keyword(flow -> flow.ipVersion == 4);
      case "ipv6" -> keyword(flow -> flow.ipVersion == 6);
      case "proto" -> protocol();
      case "flags" -> flags();
      case "icmp", "icmp-type", "icmp-code" -> icmp();
      case "tos" -> measure(flow -> flow.tos, 255);
      case "flows" -> measure(flow -> flow.flows, Long.MAX_VALUE);
      case "packets" -> measure(flow -> flow.packets, Long.MAX_VALUE);
      case "bytes" -> measure(flow -> flow.bytes, Long.MAX_VALUE);
      case "duration" -> measure(Primitives::duration, Long.MAX_VALUE);
      case "pps" -> measure(flow -> rate(flow.packets, 1000, duration(flow)), Long.MAX_VALUE);
      case "bps" -> measure(flow -> rate(flow.bytes, 8000, duration(flow)), Long.MAX_VALUE);
      case "bpp" -> measure(flow -> rate(flow.bytes, 1, flow.packets), Long.MAX_VALUE);
      default -> throw unknown();
    };
  }

  private BadInputException unknown() {
    if (ProtocolNames.NUMBERS.containsKey(tokens.peek())) {
      return tokens.expected("\"proto " + tokens.peek() + "\"");
    }
    return refuse("a condition that starts with " + SUPPORTED);
  }

  private BadInputException refuse(String wanted) {
    return UNSUPPORTED.contains(tokens.peek())
        ? tokens.error("nfdump's " + tokens.spelling() + " is not supported", "write " + wanted)
        : tokens.expected(wanted);
  }

  private Predicate<FlowRecord> keyword(Predicate<FlowRecord> test) {
    tokens.skip();
    return test;
  }

  private Side side() {
    boolean source = tokens.peek().equals("src");
    tokens.skip();
    String joint = tokens.peek();
    if ((joint.equals("and") || joint.equals("or"))
        && tokens.peek(1).equals(source ? "dst" : "src")) {
      tokens.skip();
      tokens.skip();
      return joint.equals("and") ? Side.BOTH : Side.EITHER;
    }
    return source ? Side.SOURCE : Side.DESTINATION;
  }

  private Predicate<FlowRecord> sided(Side side) throws BadInputException {
    if (tokens.accept("port")) {
      LongPredicate port = comparisonOrList(65_535);
      return side.of(
          flow -> states(flow, FlowRecord.SRC_PORT) && port.test(flow.srcPort),
          flow -> states(flow, FlowRecord.DST_PORT) && port.test(flow.dstPort));
    }
    if (tokens.accept("as")) {
      LongPredicate as = comparisonOrList(MAX_32_BITS);
      return side.of(flow -> as.test(flow.srcAs), flow -> as.test(flow.dstAs));
    }
    if (tokens.accept("ip") || tokens.accept("net")) {
      PrefixSet prefixes = new PrefixSet(prefixes());
      return side.of(prefixes::containsSource, prefixes::containsDestination);
    }
    if (tokens.peek().equals("tos")) {
      if (side == Side.SOURCE) {
        return next();
      }
      throw tokens.error("nfdump's \"dst tos\" is not supported", "write \"tos\" alone");
    }
    throw refuse("ip, host, net, port or as");
  }

  /** A port that was not seen is not port 0. ICMP has its type and code there, as in nfdump. */
  private static boolean states(FlowRecord flow, int port) {
    boolean unseen =
        flow.portsUnknown && (flow.protocol == FlowRecord.TCP || flow.protocol == FlowRecord.UDP);
    return (flow.absent & port) == 0 && !unseen;
  }

  /** To nfdump "in" and "out" are interfaces, but also the forward and reverse counters. */
  private Predicate<FlowRecord> directed() throws BadInputException {
    Side side =
        tokens.accept("in") ? Side.SOURCE : tokens.accept("out") ? Side.DESTINATION : Side.EITHER;
    if (tokens.accept("if")) {
      LongPredicate index = comparisonOrList(MAX_32_BITS);
      return side.of(
          flow -> index.test(flow.inputInterface), flow -> index.test(flow.outputInterface));
    }
    if (!tokens.peek().equals("packets") && !tokens.peek().equals("bytes")) {
      throw refuse("\"if\" and an interface number");
    }
    if (side == Side.DESTINATION) {
      throw tokens.error(
          "nfdump's \"out " + tokens.peek() + "\" is not supported", "use the forward counters");
    }
    return next();
  }

  private Predicate<FlowRecord> protocol() throws BadInputException {
    tokens.skip();
    Integer named = ProtocolNames.NUMBERS.get(tokens.peek());
    if (named != null) {
      int number = named;
      return keyword(flow -> flow.protocol == number);
    }
    if (!startsWithDigit()) {
      throw tokens.expected("a protocol's number, or a name such as tcp, udp, icmp or icmp6");
    }
    long number = tokens.number(255);
    return flow -> flow.protocol == number;
  }

  /** Letters ask for at least those flags, and a number is compared with all of them. */
  private Predicate<FlowRecord> flags() throws BadInputException {
    tokens.skip();
    String letters = tokens.peek();
    if (letters.isEmpty() || !Character.isLetter(letters.charAt(0))) {
      LongPredicate flags = comparison(255);
      return flow -> flow.protocol == FlowRecord.TCP && flags.test(flow.tcpFlags);
    }
    if (!CharMatcher.anyOf(FLAGS_FROM_LOWEST_BIT + "x").matchesAllOf(letters)) {
      throw tokens.expected("TCP flags from the letters F, S, R, P, A, U, E, C and X");
    }
    int mask =
        letters
            .chars()
            .map(letter -> letter == 'x' ? 63 : 1 << FLAGS_FROM_LOWEST_BIT.indexOf(letter))
            .reduce(0, (a, b) -> a | b);
    return keyword(flow -> flow.protocol == FlowRecord.TCP && (flow.tcpFlags & mask) == mask);
  }

  /** nfdump has spelled these both with a hyphen and with a space. */
  private Predicate<FlowRecord> icmp() throws BadInputException {
    if (tokens.peek().equals("icmp")) {
      if (!tokens.peek(1).equals("type") && !tokens.peek(1).equals("code")) {
        throw unknown();
      }
      tokens.skip();
    }
    int shift = tokens.peek().endsWith("type") ? 8 : 0;
    Predicate<FlowRecord> part = measure(flow -> (flow.dstPort >> shift) & 0xff, 255);
    return flow -> flow.isIcmp() && part.test(flow);
  }

  private Predicate<FlowRecord> measure(ToLongFunction<FlowRecord> value, long largest)
      throws BadInputException {
    tokens.skip();
    LongPredicate test = comparison(largest);
    return flow -> test.test(value.applyAsLong(flow));
  }

  private LongPredicate comparison(long largest) throws BadInputException {
    String sign = tokens.peek();
    if (sign.equals("!=")) {
      throw tokens.expected("\"not\" before the condition instead");
    }
    if (Set.of("<", "<=", "=", ">=", ">").contains(sign)) {
      tokens.skip();
    }
    long bound = tokens.number(largest);
    return switch (sign) {
      case "<" -> value -> value < bound;
      case "<=" -> value -> value <= bound;
      case ">" -> value -> value > bound;
      case ">=" -> value -> value >= bound;
      default -> value -> value == bound;
    };
  }

  private LongPredicate comparisonOrList(long largest) throws BadInputException {
    if (!startOfList()) {
      return comparison(largest);
    }
    LongStream.Builder members = LongStream.builder();
    do {
      members.add(tokens.number(largest));
    } while (moreInList());
    long[] sorted = members.build().sorted().toArray();
    return value -> Arrays.binarySearch(sorted, value) >= 0;
  }

  private List<Prefix> prefixes() throws BadInputException {
    if (!startOfList()) {
      Prefix prefix = prefix();
      boolean netmask = prefix.ipVersion() == 4 && prefix.length() == 32 && startsWithDigit();
      return List.of(netmask ? new Prefix(4, 0, prefix.low(), netmaskLength()) : prefix);
    }
    List<Prefix> members = new ArrayList<>();
    do {
      members.add(prefix());
    } while (moreInList());
    return members;
  }

  private Prefix prefix() throws BadInputException {
    Optional<Prefix> prefix = Prefix.tryParse(completed(tokens.peek()));
    if (prefix.isEmpty()) {
      throw tokens.expected(
          "an address or prefix such as 192.0.2.1 or 2001:db8::/32 (names are not looked up)");
    }
    tokens.skip();
    return prefix.get();
  }

  /** Spells out a prefix that gives only the octets it covers, such as 172.16/12. */
  private static String completed(String prefix) {
    int slash = prefix.indexOf('/');
    if (!prefix.matches("\\d{1,3}(\\.\\d{1,3}){0,2}/\\d{1,2}")) {
      return prefix;
    }
    int octets = 1 + CharMatcher.is('.').countIn(prefix);
    return Integer.parseInt(prefix.substring(slash + 1)) > 8 * octets
        ? prefix
        : prefix.substring(0, slash) + ".0".repeat(4 - octets) + prefix.substring(slash);
  }

  private int netmaskLength() throws BadInputException {
    long mask =
        Prefix.tryParse(tokens.peek()).filter(p -> p.ipVersion() == 4).map(Prefix::low).orElse(1L);
    int length = Long.bitCount(mask);
    if (mask != Prefix.lowMask(4, length)) {
      throw tokens.expected("a netmask such as 255.255.255.0, or a list as in [ ... ]");
    }
    tokens.skip();
    return length;
  }

  private boolean startOfList() throws BadInputException {
    boolean list = tokens.accept("in");
    if (list && !tokens.accept("[")) {
      throw tokens.expected("a list in square brackets");
    }
    return list;
  }

  private boolean moreInList() throws BadInputException {
    if (tokens.atEnd()) {
      throw tokens.expected("\"]\" to close the list");
    }
    return tokens.accept(",") || !tokens.accept("]");
  }

  private boolean startsWithDigit() {
    return !tokens.atEnd() && Character.isDigit(tokens.peek().charAt(0));
  }

  /** In milliseconds. As in nfdump, a flow that ends before it starts is longer than any other. */
  private static long duration(FlowRecord flow) {
    long millis = flow.endMillis - flow.startMillis;
    return millis < 0 ? Long.MAX_VALUE : millis;
  }

  private static long rate(long amount, int scale, long per) {
    return per == 0 ? 0 : saturatedMultiply(amount, scale) / per;
  }
}
