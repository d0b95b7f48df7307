package org.sepia.capture.internal.log;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.filter.ProtocolNames;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;

/** The JSON of goflow2, with the field names of its version 2 or of its version 1. */
public final class GoflowRecords implements EntryParser {
  private static final long LARGEST_32 = 0xffff_ffffL;
  private static final long NANOS_PER_MILLI = 1_000_000;

  private static final Map<String, List<String>> VERSION_1 =
      EntryFields.synonyms(
          """
          received TimeReceived
          start TimeFlowStartMs TimeFlowStart
          end TimeFlowEndMs TimeFlowEnd
          src_addr SrcAddr
          dst_addr DstAddr
          proto Proto ProtoName
          src_port SrcPort
          dst_port DstPort
          icmp_type IcmpType
          icmp_code IcmpCode
          tcp_flags TcpFlags TCPFlags
          ip_tos IpTos IPTos
          src_as SrcAs SrcAS
          dst_as DstAs DstAS
          in_if InIf
          out_if OutIf
          packets Packets
          bytes Bytes
          sampling_rate SamplingRate
          sampler_address SamplerAddress
          """);

  /** Its times name their zone. */
  private static final LogTime TIME = LogTime.local();

  private long statedRate;
  private @Nullable String sampler;

  /** Reads one message into {@code record}, or returns false if it is not such JSON. */
  public boolean read(String json, FlowRecord record) {
    record.clear();
    try {
      return parse(json, record);
    } catch (BadEntryException e) {
      return false;
    }
  }

  @Override
  public boolean parse(String entry, FlowRecord record) throws BadEntryException {
    EntryFields flow = EntryFields.ofJson(entry);
    boolean old = flow.has("TimeReceived") || flow.has("TimeFlowEnd");
    flow = old ? flow.renamed(VERSION_1) : flow;
    long received = millis(flow, old ? "received" : "time_received_ns");
    long start = millis(flow, old ? "start" : "time_flow_start_ns");
    long end = millis(flow, old ? "end" : "time_flow_end_ns");
    if (received == 0 && end == 0) {
      throw new BadEntryException("it has neither time_flow_end_ns nor time_received_ns");
    }
    record.endMillis = end == 0 ? received : end;
    record.startMillis = start == 0 ? record.endMillis : start;
    Endpoints.setAddresses(address(flow, "src_addr"), address(flow, "dst_addr"), record);
    record.protocol = protocol(flow);
    flow.ports("src_port", "dst_port", record);
    int icmp = 256 * flow.octet("icmp_type") + flow.octet("icmp_code");
    if (record.isIcmp() && icmp != 0) { // NetFlow v5 has them in the port instead
      record.dstPort = icmp;
    }
    record.tcpFlags = flow.port("tcp_flags") & 0xff;
    record.tos = flow.octet("ip_tos");
    record.srcAs = flow.number("src_as", LARGEST_32);
    record.dstAs = flow.number("dst_as", LARGEST_32);
    record.inputInterface = flow.number("in_if", LARGEST_32);
    record.outputInterface = flow.number("out_if", LARGEST_32);
    record.packets = flow.counter("packets");
    record.bytes = flow.counter("bytes");
    statedRate = flow.number("sampling_rate", LARGEST_32);
    sampler = address(flow, "sampler_address");
    record.samplingRate = (double) Math.max(1, statedRate);
    return true;
  }

  /** A mapping file may have any time rendered as a date. */
  private static long millis(EntryFields flow, String name) throws BadEntryException {
    String text = flow.get(name);
    return text == null || (name.endsWith("_ns") && !text.contains(":"))
        ? flow.number(name, Long.MAX_VALUE) / NANOS_PER_MILLI
        : TIME.parse(text);
  }

  /** The sampling rate of the last message, or 0 if goflow2 knew none. */
  public long statedRate() {
    return statedRate;
  }

  /** The exporter of the last message, if it names one. */
  public @Nullable Prefix exporter() {
    return sampler == null ? null : Prefix.tryParse(sampler).orElse(null);
  }

  /** A frame that is not IP has empty addresses. */
  private static @Nullable String address(EntryFields flow, String name) throws BadEntryException {
    return flow.has(name) ? Strings.emptyToNull(flow.text(name)) : null;
  }

  private static int protocol(EntryFields flow) throws BadEntryException {
    String name = flow.has("proto") ? Ascii.toLowerCase(flow.text("proto")).replace(" ", "") : "0";
    return switch (name) {
      // goflow2 has thrown the number away; 255 is reserved, so it is taken for no other.
      case "", "unassigned", "experimental", "reserved", "unknown" -> 255;
      default ->
          ProtocolNames.KEYWORDS.contains(name)
              ? ProtocolNames.KEYWORDS.indexOf(name)
              : flow.protocol("proto");
    };
  }
}
