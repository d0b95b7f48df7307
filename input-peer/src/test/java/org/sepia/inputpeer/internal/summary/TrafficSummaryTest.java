package org.sepia.inputpeer.internal.summary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.sepia.protocol.Input.Kind.EVENTS;
import static org.sepia.protocol.Input.Kind.VECTOR;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.filter.FlowFilter;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.protocol.Input;

class TrafficSummaryTest {
  private static final String OWN = "192.0.2.1";
  private static final String OTHER = "198.51.100.7";
  private static final String OWN6 = "2001:db8:1:2::1";
  private static final String OTHER6 = "2001:db8:2::1";

  @Test
  void volumeTakesDirectionFromThePeersOwnPrefixes() throws Exception {
    Summary summary =
        summarise(
            "volume",
            VECTOR,
            flow(6, OTHER, OWN, 1),
            flow(6, OWN, OTHER, 2),
            flow(17, OTHER6, OWN6, 4),
            flow(17, OWN, OTHER, 8),
            flow(1, OTHER, OWN, 16),
            flow(58, OWN6, OTHER6, 32),
            flow(47, OWN, OTHER, 64),
            flow(6, OWN, OWN, 128),
            flow(6, OTHER, OTHER, 256),
            flow(17, OTHER6, OTHER6, 512));

    assertThat(summary.input().values())
        .containsExactly(
            10, 1, 1, 1, 1, 1, 1, 1023, 1, 2, 4, 8, 16, 32, 10230, 10, 20, 40, 80, 160, 320);
    assertThat(summary.labels())
        .hasSize(21)
        .startsWith("flows_total", "flows_tcp_in", "flows_tcp_out", "flows_udp_in")
        .endsWith("bytes_icmp_in", "bytes_icmp_out");
    assertThat(summary.warnings()).singleElement().asString().contains("(1) or with neither (2)");
  }

  @Test
  void volumeCountsLaterFragmentsUnderTheirProtocol() throws Exception {
    FlowRecord fragment = flow(17, OTHER, OWN, 3);
    fragment.portsUnknown = true;

    Summary summary = summarise("volume", VECTOR, fragment);
    assertThat(summary.input().values()[summary.labels().indexOf("bytes_udp_in")]).isEqualTo(30);
  }

  @Test
  void aCounterThatIsNeverSentIsTold() throws Exception {
    TrafficSummary traffic =
        new TrafficSummary(
            new Settings(Feature.parse("protocol"), Count.PACKETS, null, List.of()), VECTOR);
    traffic.add(flow(6, OTHER, OWN, 0));
    assertThat(traffic.finish("a").warnings()).singleElement().asString().contains("packets are 0");
    traffic.add(flow(6, OTHER, OWN, 1));
    assertThat(traffic.finish("a").warnings()).isEmpty();
  }

  @Test
  void volumeWithoutPrefixesCountsTheTotalsAndWarns() throws Exception {
    TrafficSummary traffic =
        new TrafficSummary(
            new Settings(Feature.parse("volume"), Count.FLOWS, null, List.of()), VECTOR);
    traffic.add(flow(6, OTHER, OWN, 3));

    Summary summary = traffic.finish("a");
    assertThat(contents(summary)).isEqualTo(Map.of("0", 1L, "7", 3L, "14", 30L));
    assertThat(summary.warnings()).singleElement().asString().contains("without the peer's own");
  }

  @ParameterizedTest
  @CsvSource({
    "src-port, 65536, 65535, 65535",
    "dst-port, 65536, 0, 0",
    "protocol, 256, 17, 17",
    "src-as, 65536, 64496, 64496",
    "dst-as, 65536, 65535, 65535",
    "src-ip/8, 256, 198, 198.0.0.0/8",
    "dst-ip/16, 65536, 49152, 192.0.0.0/16",
    "dst-ip/0, 1, 0, 0.0.0.0/0"
  })
  void aFeatureIsBothABinAndAKey(String feature, int bins, String bin, String key)
      throws Exception {
    FlowRecord flow = flow(17, OTHER, OWN, 5);
    Summary vector = summarise(feature, VECTOR, flow, flow);

    assertThat(vector.input().size()).isEqualTo(bins);
    assertThat(contents(vector)).containsExactly(entry(bin, 10L));
    assertThat(vector.warnings()).isEmpty();
    assertThat(contents(summarise(feature, EVENTS, flow, flow))).containsExactly(entry(key, 10L));
  }

  @ParameterizedTest
  @CsvSource({
    "src-ip, 192.0.2.1, 2001:db8:1:2::1",
    "dst-ip, 198.51.100.7, 2001:db8:2::1",
    "src-ip/24, 192.0.2.0/24, 2001:db8:1::/48",
    "src-ip/32/64, 192.0.2.1/32, 2001:db8:1:2::/64"
  })
  void addressEventsCoverBothFamilies(String feature, String ipv4, String ipv6) throws Exception {
    Summary summary =
        summarise(
            feature, EVENTS, flow(6, OWN, OTHER, 0), flow(6, OWN6, OTHER6, 2), new FlowRecord());

    assertThat(contents(summary)).isEqualTo(Map.of(ipv4, 0L, ipv6, 2L));
    assertThat(summary.warnings())
        .containsExactly("a: records without addresses (1) are left out.");
  }

  @Test
  void icmpTypesAreNotPorts() throws Exception {
    assertThat(contents(summarise("dst-port", VECTOR, flow(1, OWN, OTHER, 1)))).isEmpty();
    assertThat(contents(summarise("src-port", EVENTS, flow(58, OWN6, OTHER6, 1)))).isEmpty();
  }

  @Test
  void aPrefixVectorSaysThatItLeavesOutIpv6() throws Exception {
    Summary summary = summarise("src-ip/8", VECTOR, flow(6, OWN6, OTHER6, 1));

    assertThat(contents(summary)).isEmpty();
    assertThat(summary.warnings()).singleElement().asString().contains("IPv6 records (1)");
  }

  @Test
  void aWideAsNumberIsAnEventButStopsAVector() throws Exception {
    FlowRecord flow = flow(6, OWN, OTHER, 1);
    flow.srcAs = 65_536;

    assertThat(contents(summarise("src-as", EVENTS, flow))).containsExactly(entry("65536", 1L));
    assertThatThrownBy(() -> summarise("src-as", VECTOR, flow))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("\"src as < 65536\"");
    flow.srcAs = 0;
    assertThat(summarise("src-as", VECTOR, flow).warnings().get(0)).contains("0 throughout");
  }

  @ParameterizedTest
  @CsvSource({
    "volume, EVENTS, has no events",
    "src-ip, VECTOR, too many values",
    "dst-ip/25, VECTOR, too many values",
    "src-ip/33, EVENTS, longer than its address",
    "src-ip/8/129, EVENTS, longer than its address",
    "dst-port/8, VECTOR, no such feature"
  })
  void anImpossibleFeatureIsRefused(String feature, Input.Kind kind, String message) {
    assertThatThrownBy(() -> summarise(feature, kind))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "volume, false",
    "dst-port, false",
    "src-ip/24, false",
    "src-ip/25, true",
    "dst-ip, true",
    "src-as, true"
  })
  void largeDomainsAreThoseThatAVectorCannotHold(String name, boolean large) throws Exception {
    assertThat(Feature.parse(name).hasLargeDomain()).isEqualTo(large);
    assertThat(Feature.parse(name)).hasToString(name);
  }

  @ParameterizedTest
  @CsvSource({"volume, VECTOR", "protocol, VECTOR", "protocol, EVENTS"})
  void noTotalWrapsAround(String feature, Input.Kind kind) throws Exception {
    FlowRecord flow = flow(6, OWN, OTHER, 0);
    flow.packets = 1L << 62;
    TrafficSummary full = new TrafficSummary(settings(feature), kind);
    full.add(flow);

    assertThat(full.finish("a").input().max()).isEqualTo(1L << 62);
    assertThatThrownBy(() -> summarise(feature, kind, flow, flow))
        .isInstanceOf(ArithmeticException.class);
  }

  /** The events, or the bins that are not 0. */
  static Map<String, Long> contents(Summary summary) {
    Map<String, Long> contents = new TreeMap<>();
    if (summary.input().kind() == EVENTS) {
      summary.input().events().forEach((key, weight) -> contents.put(key.toString(), weight));
      return contents;
    }
    long[] values = summary.input().values();
    for (int i = 0; i < values.length; i++) {
      if (values[i] != 0) {
        contents.put(Integer.toString(i), values[i]);
      }
    }
    return contents;
  }

  private static Summary summarise(String feature, Input.Kind kind, FlowRecord... flows)
      throws BadInputException {
    TrafficSummary summary = new TrafficSummary(settings(feature), kind);
    for (FlowRecord flow : flows) {
      summary.add(flow);
    }
    return summary.finish("a");
  }

  private static Settings settings(String feature) throws BadInputException {
    List<Prefix> own = List.of(Prefix.parse("192.0.2.0/24"), Prefix.parse("2001:db8:1::/48"));
    return new Settings(Feature.parse(feature), Count.PACKETS, FlowFilter.parse("any"), own);
  }

  private static FlowRecord flow(int protocol, String source, String destination, long packets)
      throws BadInputException {
    Prefix from = Prefix.parse(source);
    Prefix to = Prefix.parse(destination);
    FlowRecord flow = new FlowRecord();
    flow.protocol = protocol;
    flow.ipVersion = from.ipVersion();
    flow.srcHigh = from.high();
    flow.srcLow = from.low();
    flow.dstHigh = to.high();
    flow.dstLow = to.low();
    flow.srcPort = 65_535;
    flow.srcAs = 64_496;
    flow.dstAs = 65_535;
    flow.packets = packets;
    flow.bytes = 10 * packets;
    return flow;
  }
}
