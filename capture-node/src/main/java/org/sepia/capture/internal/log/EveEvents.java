package org.sepia.capture.internal.log;

import com.google.common.primitives.Ints;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * Suricata's EVE. Many events describe one connection, so only two types become records: {@code
 * flow} for its traffic, and {@code alert}, whose copy of the flow's counters is left alone.
 */
final class EveEvents implements EntryParser {
  private final LogTime time;

  EveEvents(LogTime time) {
    this.time = time;
  }

  @Override
  public boolean parse(String entry, FlowRecord record) throws BadEntryException {
    EntryFields event = EntryFields.ofJson(entry);
    String type = event.text("event_type");
    if (!type.equals("alert") && !type.equals("flow")) {
      return false;
    }
    record.startMillis = record.endMillis = time.parse(event.text("timestamp"));
    event.addresses("src_ip", "dest_ip", record);
    record.protocol = event.protocol("proto");
    if (record.isIcmp()) {
      record.dstPort = 256 * event.octet("icmp_type") + event.octet("icmp_code");
    } else {
      record.srcPort = event.port("src_port");
      record.dstPort = event.port("dest_port");
    }
    if (type.equals("alert")) {
      readAlert(event, record);
    } else {
      readFlow(event, record);
    }
    return true;
  }

  private static void readAlert(EntryFields event, FlowRecord record) throws BadEntryException {
    long group = event.has("alert.gid") ? event.number("alert.gid", 0xffff_ffffL) : 1;
    long rule = EntryFields.number("signature_id", event.text("alert.signature_id"), 0xffff_ffffL);
    record.signature = group + ":" + rule;
    record.severity = (int) event.number("alert.severity", Integer.MAX_VALUE);
  }

  private void readFlow(EntryFields event, FlowRecord record) throws BadEntryException {
    record.packets = event.counter("flow.pkts_toserver") + event.counter("flow.pkts_toclient");
    record.bytes = event.counter("flow.bytes_toserver") + event.counter("flow.bytes_toclient");
    if (event.has("flow.start") && event.has("flow.end")) {
      record.startMillis = time.parse(event.text("flow.start"));
      record.endMillis = time.parse(event.text("flow.end"));
    }
    if (event.has("tcp.tcp_flags")) {
      Integer flags = Ints.tryParse(event.text("tcp.tcp_flags"), 16);
      if (flags == null || flags < 0 || flags > 0xff) {
        throw new BadEntryException("its tcp_flags are not two hexadecimal digits");
      }
      record.tcpFlags = flags;
    }
  }
}
