package org.sepia.capture.internal.log;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * The JSON of goflow2 from version 2, with the field names and renderers that it has by default.
 */
public final class GoflowRecords implements EntryParser {
  private static final long LARGEST_32 = 0xffff_ffffL;
  private static final long NANOS_PER_MILLI = 1_000_000;

  /** IANA's keywords by number, without spaces; where it gives none, goflow2's words. */
  private static final List<String> PROTOCOLS =
      Splitter.onPattern("\\s")
          .omitEmptyStrings()
          .splitToList(
"""
hopopt icmp igmp ggp ipv4 st tcp cbt egp igp bbn-rcc-mon nvp-ii pup argus
emcon xnet chaos udp mux dcn-meas hmp prm xns-idp trunk-1 trunk-2 leaf-1
leaf-2 rdp irtp iso-tp4 netblt mfe-nsp merit-inp dccp 3pc idpr xtp ddp
idpr-cmtp tp++ il ipv6 sdrp ipv6-route ipv6-frag idrp rsvp gre dsr bna esp ah
i-nlsp swipe narp min-ipv4 tlsp skip ipv6-icmp ipv6-nonxt ipv6-opts
any-host-internal-protocol cftp any-local-network sat-expak kryptolan rvd ippc
any-distributed-file-system sat-mon visa ipcv cpnx cphb wsn pvp br-sat-mon
sun-nd wb-mon wb-expak iso-ip vmtp secure-vmtp vines iptm nsfnet-igp dgp tcf
eigrp ospfigp sprite-rpc larp mtp ax.25 ipip micp scc-sp etherip encap
any-private-encryption-scheme gmtp ifmp pnni pim aris scps qnx a/n ipcomp snp
compaq-peer ipx-in-ip vrrp pgm any-0-hop-protocol l2tp ddx iatp stp srp uti
smp sm ptp isisoveripv4 fire crtp crudp sscopmce iplt sps pipe sctp fc
rsvp-e2e-ignore mobilityheader udplite mpls-in-ip manet hip shim6 wesp rohc
ethernet aggfrag nsh
""");

  /** Reads one message into {@code record}, or returns false if it is not such JSON. */
  public static boolean read(String json, FlowRecord record) {
    record.clear();
    try {
      return new GoflowRecords().parse(json, record);
    } catch (BadEntryException e) {
      return false;
    }
  }

  @Override
  public boolean parse(String entry, FlowRecord record) throws BadEntryException {
    EntryFields flow = EntryFields.ofJson(entry);
    long received = flow.number("time_received_ns", Long.MAX_VALUE);
    long start = flow.number("time_flow_start_ns", Long.MAX_VALUE);
    long end = flow.number("time_flow_end_ns", Long.MAX_VALUE);
    if (received == 0 && end == 0) {
      throw new BadEntryException("it has neither time_flow_end_ns nor time_received_ns");
    }
    record.endMillis = (end == 0 ? received : end) / NANOS_PER_MILLI;
    record.startMillis = start == 0 ? record.endMillis : start / NANOS_PER_MILLI;
    Endpoints.setAddresses(address(flow, "src_addr"), address(flow, "dst_addr"), record);
    record.protocol = protocol(flow);
    record.srcPort = flow.port("src_port");
    record.dstPort = flow.port("dst_port");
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
    record.samplingRate = (double) Math.max(1, flow.number("sampling_rate", LARGEST_32));
    return true;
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
      default -> PROTOCOLS.contains(name) ? PROTOCOLS.indexOf(name) : flow.protocol("proto");
    };
  }
}
