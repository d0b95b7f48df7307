package org.sepia.capture.internal.filter;

import static java.util.Map.entry;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names of IP protocols. */
public final class ProtocolNames {
  /** Those that a filter takes. Any other is given by its number. */
  public static final Map<String, Integer> NUMBERS =
      Map.ofEntries(
          entry("icmp", 1),
          entry("igmp", 2),
          entry("ipip", 4),
          entry("tcp", 6),
          entry("egp", 8),
          entry("igp", 9),
          entry("udp", 17),
          entry("dccp", 33),
          entry("ipv6", 41),
          entry("frag6", 44),
          entry("rsvp", 46),
          entry("gre", 47),
          entry("esp", 50),
          entry("ah", 51),
          entry("icmp6", 58),
          entry("icmpv6", 58),
          entry("eigrp", 88),
          entry("ospf", 89),
          entry("pim", 103),
          entry("vrrp", 112),
          entry("l2tp", 115),
          entry("sctp", 132));

  private static final Splitter WORDS = Splitter.onPattern("\\s").omitEmptyStrings();

  /**
   * IANA's keywords by number, in lower case and without spaces; where it gives none, goflow2's.
   */
  public static final List<String> KEYWORDS =
      WORDS.splitToList(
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

  /**
   * What nfdump, Suricata, Snort, Zeek and /etc/protocols print instead. Suricata calls five
   * protocols "Any"; 255 is reserved, so it is taken for no other.
   */
  private static final String OTHER_NAMES =
"""
ip=0 unknown_transport=0 ipip=4 ip-in-ip=4 ip-encap=4 ipencap=4 bbn=10 nvpii=11 encom=14
dcn=19 xns=22 trnk1=23 trnk2=24 leaf1=25 leaf2=26 iso-4=29 netbk=30 mfesp=31 meinp=32
rte6=43 frag6=44 mhrp=48 ipv6-crypt=50 ipsec-esp=50 ipv6-auth=51 ipsec-ah=51 inlsp=52
mobil=55 mobile=55 icmp6=58 icmpv6=58 nohe6=59 opts6=60 host=61 net=63 satnt=64 klan=65
fs=68 satm=69 ipcu=71 rspf=73 bsatm=76 sunnd=77 wbmon=78 wbexp=79 isoip=80 svmtp=82 ttp=84
nsigp=85 ospf=89 s-rpc=90 os=94 sccsp=96 ethip=97 ipcmp=108 cpqpp=110 ipxip=111 carp=112
0hop=114 isis4=124 is-is=124 isis=124 mhead=135 mobility=135 mobility-header=135 udp-l=136
mpls=137 any=255
""";

  private static final Map<String, Integer> IN_LOGS = inLogs();

  private ProtocolNames() {}

  private static Map<String, Integer> inLogs() {
    Map<String, Integer> numbers = new HashMap<>();
    KEYWORDS.forEach(keyword -> numbers.put(keyword, numbers.size()));
    WORDS
        .withKeyValueSeparator('=')
        .split(OTHER_NAMES.strip())
        .forEach((name, number) -> numbers.put(name, Integer.valueOf(number)));
    return Map.copyOf(numbers);
  }

  /** The number of the protocol that a log names, in any letter case, or null. */
  public static @Nullable Integer inLog(String name) {
    return IN_LOGS.get(Ascii.toLowerCase(name));
  }
}
