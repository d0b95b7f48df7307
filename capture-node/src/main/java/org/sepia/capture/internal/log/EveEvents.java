package org.sepia.capture.internal.log;

import com.google.common.primitives.Ints;
import java.util.List;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * Suricata's EVE. Many events describe one connection, so only three types become records: {@code
 * flow} for its traffic, {@code alert}, whose copy of the flow's counters is left alone, and a
 * query of {@code dns}.
 */
final class EveEvents implements EntryParser {
  private final LogTime time;
  private boolean sawEvent;
  private long furtherQuestions;

  EveEvents(LogTime time) {
    this.time = time;
  }

  @Override
  public boolean parse(String entry, FlowRecord record) throws BadEntryException {
    EntryFields event = EntryFields.ofJson(entry);
    String type = event.text("event_type");
    sawEvent = true;
    if (type.equals("dns")
        ? !readQuery(event, record)
        : !type.equals("alert") && !type.equals("flow")) {
      return false;
    }
    record.startMillis = record.endMillis = time.parse(event.text("timestamp"));
    event.addresses("src_ip", "dest_ip", record);
    record.protocol = event.protocol("proto");
    if (record.isIcmp()) {
      record.dstPort = 256 * event.octet("icmp_type") + event.octet("icmp_code");
    } else {
      event.ports("src_port", "dest_port", record);
    }
    if (type.equals("alert")) {
      readAlert(event, record);
    } else if (type.equals("flow")) {
      readFlow(event, record);
    }
    return true;
  }

  @Override
  public boolean recognisedAny() {
    return sawEvent;
  }

  @Override
  public List<String> cautions() {
    return furtherQuestions == 0
        ? List.of()
        : List.of(
            "of DNS requests with several questions ("
                + furtherQuestions
                + "), only the first name is read");
  }

  /** Suricata 8 calls a query a request, and puts its name in a list. */
  private boolean readQuery(EntryFields event, FlowRecord record) throws BadEntryException {
    String kind = event.get("dns.type");
    furtherQuestions += "request".equals(kind) && event.has("dns.queries.1") ? 1 : 0;
    return ("query".equals(kind) || "request".equals(kind))
        && Endpoints.setDomain(
            event.get(event.either("dns.rrname", "dns.queries.0.rrname")), record);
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
