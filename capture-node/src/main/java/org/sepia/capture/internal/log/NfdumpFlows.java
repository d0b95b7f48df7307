package org.sepia.capture.internal.log;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sepia.capture.internal.flow.FlowRecord;

/** nfdump's JSON, whose names also serve for the columns of {@link NfdumpCsv}. */
final class NfdumpFlows implements EntryParser {
  static final String NO_FLOWS = "No matching flows";

  /** From the lowest bit up. */
  private static final String FLAGS = "FSRPAUEC";

  private static final Pattern UNPADDED = Pattern.compile("(.*:\\d\\d\\.)(\\d{1,2})");
  private static final Pattern TYPE_AND_CODE = Pattern.compile("(\\d{1,3})[.,](\\d{1,3})");

  private static final Pattern DAY_NUMBER = Pattern.compile("\\d{5}(\\.\\d+)?");

  private final LogTime time;

  NfdumpFlows(LogTime time) {
    this.time = time;
  }

  @Override
  public boolean parse(String entry, FlowRecord record) throws BadEntryException {
    if (entry.startsWith(NO_FLOWS)) {
      return false;
    }
    EntryFields flow = EntryFields.ofJson(entry);
    if (!flow.has("in_packets") && !flow.has("proto")) {
      throw new BadEntryException("it is not a flow");
    }
    read(flow, record);
    if (flow.has("t_first")) {
      record.startMillis = time.parse(padded(flow.text("t_first")));
      record.endMillis = time.parse(padded(flow.text(flow.either("t_last", "t_first"))));
    }
    return true;
  }

  /** nfdump 1.6 writes 20 ms as .20. */
  private static String padded(String text) {
    Matcher parts = UNPADDED.matcher(text);
    return parts.matches() ? parts.group(1) + Strings.padStart(parts.group(2), 3, '0') : text;
  }

  void read(EntryFields flow, FlowRecord record) throws BadEntryException {
    readTimes(flow, record);
    flow.addresses(
        flow.either("src4_addr", "src6_addr"), flow.either("dst4_addr", "dst6_addr"), record);
    record.protocol = flow.protocol("proto");
    if (record.isIcmp()) {
      record.srcPort = flow.port("src_port");
      record.dstPort = typeAndCode(flow);
    } else {
      flow.ports("src_port", "dst_port", record);
    }
    record.tcpFlags = flow.has("tcp_flags") ? flags(flow.text("tcp_flags")) : 0;
    record.tos = flow.octet("src_tos");
    record.srcAs = flow.number("src_as", 0xffff_ffffL);
    record.dstAs = flow.number("dst_as", 0xffff_ffffL);
    record.inputInterface = flow.number("input_snmp", 0xffff_ffffL);
    record.outputInterface = flow.number("output_snmp", 0xffff_ffffL);
    record.flows = Math.max(1, flow.counter(flow.either("flows", "aggr_flows")));
    record.packets = flow.counter("in_packets");
    record.bytes = flow.counter("in_bytes");
  }

  private void readTimes(EntryFields flow, FlowRecord record) throws BadEntryException {
    if (!flow.has("first") && !flow.has("last")) {
      return;
    }
    String first = flow.text(flow.either("first", "last"));
    if (DAY_NUMBER.matcher(first).matches()) {
      throw new BadEntryException("its time is a spreadsheet's number of days");
    }
    record.startMillis = time.parse(first);
    record.endMillis = time.parse(flow.text(flow.either("last", "first")));
    // Old CSV has milliseconds in the duration alone.
    if (flow.has("first") && flow.has("duration") && !flow.text("duration").startsWith("-")) {
      long end = record.startMillis + LogTime.millisOf(flow.text("duration").replace(',', '.'));
      if (!flow.has("last") || Math.abs(end - record.endMillis) < 1000) {
        record.endMillis = end;
      }
    }
  }

  private static int typeAndCode(EntryFields flow) throws BadEntryException {
    if (flow.has("icmp_type") || !flow.has("dst_port")) {
      return 256 * flow.octet("icmp_type") + flow.octet("icmp_code");
    }
    Matcher parts = TYPE_AND_CODE.matcher(flow.text("dst_port"));
    if (!parts.matches()) {
      return flow.port("dst_port");
    }
    long type = EntryFields.number("ICMP type", parts.group(1), 0xff);
    return (int) (256 * type + EntryFields.number("ICMP code", parts.group(2), 0xff));
  }

  /** Letters and dots, or in early 1.6 hexadecimal if a flag has no letter. */
  private static int flags(String text) throws BadEntryException {
    Integer number = text.startsWith("0x") ? Ints.tryParse(text.substring(2), 16) : null;
    if (number != null) {
      return number & 0xff;
    }
    int flags = 0;
    for (int i = 0; i < text.length(); i++) {
      int bit = FLAGS.indexOf(Ascii.toUpperCase(text.charAt(i)));
      if (bit < 0 && text.charAt(i) != '.') {
        throw new BadEntryException("its TCP flags are not letters and dots");
      }
      flags |= bit < 0 ? 0 : 1 << bit;
    }
    return flags;
  }
}
