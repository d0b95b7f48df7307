package org.sepia.capture.internal.log;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * Makes a record of the fields that a preset has found. Each may be missing:
 *
 * <ul>
 *   <li>{@code time}, and {@code end} where that differs
 *   <li>{@code src}, {@code dst}, {@code sport} and {@code dport}; or {@code srcEnd} and {@code
 *       dstEnd}, each an address, a colon and a port
 *   <li>{@code proto}, {@code flags}, and ICMP's {@code type} and {@code code}
 *   <li>of a flow, {@code packets} and {@code bytes}
 *   <li>of an alert, {@code priority}, and a {@code detail} of its signature, its {@code rule} as
 *       gid:sid:rev, or its {@code gid} and {@code sid}
 * </ul>
 */
final class RecordFields {
  private static final Pattern RULE = Pattern.compile("(\\d{1,10}:\\d{1,10}):\\d{1,10}");
  private static final long LARGEST_32 = 0xffff_ffffL;

  private RecordFields() {}

  /** With a signature the record is an alert, and has that one unless the fields name a rule. */
  static void read(EntryFields fields, String signature, LogTime time, FlowRecord record)
      throws BadEntryException {
    if (fields.has("time")) {
      record.startMillis = time.parseAny(fields.text("time"));
      record.endMillis = fields.has("end") ? time.parseAny(fields.text("end")) : record.startMillis;
    }
    EntryFields ends = fields.has("srcEnd") || fields.has("dstEnd") ? split(fields) : fields;
    ends.addresses("src", "dst", record);
    Endpoints.unmap(record);
    // Without addresses it may be ARP, or another protocol that has no number.
    if (fields.has("proto") && (record.ipVersion != 0 || ends.has("dport"))) {
      record.protocol = fields.protocol("proto");
    }
    if (record.isIcmp()) {
      record.protocol = record.ipVersion == 6 ? FlowRecord.ICMPV6 : record.protocol;
      record.dstPort = 256 * fields.octet("type") + fields.octet("code");
    } else {
      ends.ports("sport", "dport", record);
    }
    if (signature.isEmpty()) {
      record.tcpFlags = fields.port("flags") & 0xff;
      record.packets = fields.counter("packets");
      record.bytes = fields.counter("bytes");
    } else {
      record.signature = signature(fields, signature);
      record.severity = (int) fields.number("priority", Integer.MAX_VALUE);
    }
  }

  private static EntryFields split(EntryFields fields) {
    return new EntryFields(
        name -> {
          String end = fields.get(name.startsWith("s") ? "srcEnd" : "dstEnd");
          int colon = end == null ? -1 : end.lastIndexOf(':');
          if (end == null || colon <= 0) {
            return fields.get(name);
          }
          return name.endsWith("port") ? end.substring(colon + 1) : end.substring(0, colon);
        });
  }

  private static String signature(EntryFields fields, String usual) throws BadEntryException {
    if (fields.has("rule")) {
      Matcher rule = RULE.matcher(fields.text("rule"));
      if (!rule.matches()) {
        throw new BadEntryException("its rule is not written like 1:2000001:3");
      }
      return rule.group(1);
    }
    if (fields.has("sid")) {
      long group = fields.has("gid") ? fields.number("gid", LARGEST_32) : 1;
      return group + ":" + fields.number("sid", LARGEST_32);
    }
    return fields.has("detail") ? usual + ":" + fields.text("detail") : usual;
  }
}
