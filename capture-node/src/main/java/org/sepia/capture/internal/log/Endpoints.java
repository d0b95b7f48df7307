package org.sepia.capture.internal.log;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.filter.ProtocolNames;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;

/** Addresses, domains and protocols as logs spell them. */
final class Endpoints {
  private static final int LONGEST_DOMAIN = 253;
  private static final CharMatcher PRINTABLE = CharMatcher.inRange(' ', '~');
  private static final CharMatcher LETTERS =
      CharMatcher.inRange('A', 'Z')
          .or(CharMatcher.inRange('a', 'z'))
          .or(CharMatcher.ascii().negate());

  private Endpoints() {}

  static void setAddresses(@Nullable String source, @Nullable String destination, FlowRecord record)
      throws BadEntryException {
    record.absent |=
        (source == null ? FlowRecord.SRC_ADDRESS : 0)
            | (destination == null ? FlowRecord.DST_ADDRESS : 0);
    if (source != null) {
      Prefix address = address(source);
      record.ipVersion = address.ipVersion();
      record.srcHigh = address.high();
      record.srcLow = address.low();
    }
    if (destination != null) {
      Prefix address = address(destination);
      if (source != null && address.ipVersion() != record.ipVersion) {
        throw new BadEntryException("it has one IPv4 and one IPv6 address");
      }
      record.ipVersion = address.ipVersion();
      record.dstHigh = address.high();
      record.dstLow = address.low();
    }
  }

  /** A server that listens for both IP versions on one socket logs IPv4 as ::ffff:a.b.c.d. */
  static void unmap(FlowRecord record) {
    boolean source = record.srcHigh == 0 && record.srcLow >>> 32 == 0xffff;
    boolean destination = record.dstHigh == 0 && record.dstLow >>> 32 == 0xffff;
    if (source && (destination || !record.has(FlowRecord.DST_ADDRESS))) {
      record.ipVersion = 4;
      record.srcLow &= 0xffff_ffffL;
      record.dstLow &= 0xffff_ffffL;
    }
  }

  /** Makes the record a query, unless the name is missing or has no letter, as the root. */
  static boolean setDomain(@Nullable String name, FlowRecord record) throws BadEntryException {
    if (name == null || name.equals("<Root>") || LETTERS.matchesNoneOf(name)) {
      return false;
    }
    record.domain = Ascii.toLowerCase(CharMatcher.is('.').trimTrailingFrom(name));
    if (record.domain.length() > LONGEST_DOMAIN || !PRINTABLE.matchesAllOf(record.domain)) {
      throw new BadEntryException("its query is not a name of at most 253 ASCII characters");
    }
    return true;
  }

  private static Prefix address(String text) throws BadEntryException {
    long ipv4 = Prefix.plainIpv4(text);
    if (ipv4 >= 0) {
      return new Prefix(4, 0, ipv4, 32);
    }
    boolean bracketed = text.startsWith("[") && text.endsWith("]");
    return Prefix.tryParse(bracketed ? text.substring(1, text.length() - 1) : text)
        .filter(prefix -> !text.contains("/"))
        .orElseThrow(() -> new BadEntryException("an address is neither IPv4 nor IPv6"));
  }

  static int protocol(String text) throws BadEntryException {
    Integer known = ProtocolNames.inLog(text);
    if (known != null) {
      return known;
    }
    String name = Ascii.toLowerCase(text);
    String digits = name.startsWith("proto:") ? name.substring("proto:".length()) : name;
    return (int) EntryFields.number("protocol is of no known name, and", digits, 0xff);
  }
}
