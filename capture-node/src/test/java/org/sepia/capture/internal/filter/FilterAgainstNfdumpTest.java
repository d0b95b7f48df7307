package org.sepia.capture.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.testsupport.Need.CORPUS;
import static org.sepia.testsupport.Need.NFDUMP;

import com.google.common.base.Splitter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.FlowFiles;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

@Needs(NFDUMP)
class FilterAgainstNfdumpTest {
  private static final List<String> FILES =
      List.of(
          "mixed-v1-lz4", "v1-lzo-few-flows", "v1-plain-2015-large-counters", "v2-plain-ipfix-nat");
  private static final Map<String, List<FlowRecord>> FLOWS = new HashMap<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "any",
        "ipv4",
        "inet6",
        "proto udp and dst port 53",
        "PROTO TCP && !(Port 443 || port 80)",
        "proto icmp or proto icmp6 or proto 51",
        "proto ah",
        "proto udp or proto tcp and port 25",
        "not proto udp and port 53 or port 25",
        "not (proto udp and port 53) and not not ipv4",
        "src port > 1023 and dst port < 1024",
        "src and dst port ge 1024",
        "dst or src port == 0x35",
        "port le 53",
        "dst port 2048",
        "port in [ 25, 53 443 ]",
        "src port in [53 123]",
        "net 10.0.0.0/8",
        "src net 192.168/16",
        "dst net 192.168.0.0 255.255.0.0",
        "src and dst net 128.0.0.0/1",
        "net fe80::/10",
        "dst ip in [ 10.0.0.0/8 192.168.0.0/16 ff02::/16 ]",
        "packets > 1k",
        "in packets 1",
        "bytes >= 1M and bytes lt 5g",
        "flows > 1",
        "flags S",
        "flags AS",
        "flags S and not flags A",
        "flags X",
        "flags 27",
        "flags < 16",
        "tos 0",
        "tos > 2",
        "icmp-type 8",
        "icmp-code 0",
        "in if 12",
        "out if 14",
        "if 14",
        "duration > 1000",
        "duration < 1",
        "pps > 10",
        "bps > 100k",
        "bpp < 100",
        "proto tcp # the rest is a comment and port 1"
      })
  @Needs(CORPUS)
  void selectsWhatNfdumpSelects(String filter) throws Exception {
    int selected = 0;
    for (String name : FILES) {
      selected += compare(name, filter);
    }
    assertThat(selected).as("flows that exercise the filter").isPositive();
  }

  @Test
  @Needs(CORPUS)
  void randomExpressionsOverTheFilesOwnValuesSelectWhatNfdumpSelects() throws Exception {
    Random random = new Random(3);
    int selected = 0;
    for (String name : FILES) {
      for (int i = 0; i < 25; i++) {
        selected += compare(name, expression(random, flows(name), 3));
      }
    }
    assertThat(selected).isPositive();
  }

  /** nfdump 1.7.1 runs no AS filter without a geolocation database, but it prints the numbers. */
  @Test
  @Needs(CORPUS)
  void asConditionsAgreeWithTheNumbersThatNfdumpPrints() throws Exception {
    Map<String, BiPredicate<Long, Long>> meanings =
        Map.of(
            "as > 65535", (src, dst) -> src > 65_535 || dst > 65_535,
            "src as 4294967295", (src, dst) -> src == 0xffff_ffffL,
            "dst as <= 812", (src, dst) -> dst <= 812,
            "src and dst as in [ 209 812 ]",
                (src, dst) -> Set.of(209L, 812L).containsAll(List.of(src, dst)));
    Path file = file("v1-bzip2-100k-sampled");
    List<FlowRecord> flows = FlowFiles.flows(file);
    List<List<Long>> printed =
        FlowFiles.nfdump(file, "%sas|%das", "any").stream()
            .map(line -> Splitter.on('|').splitToStream(line).map(Long::valueOf).toList())
            .toList();

    for (var meaning : meanings.entrySet()) {
      List<Boolean> ours = flows.stream().map(FlowFilter.parse(meaning.getKey())::matches).toList();
      assertThat(ours)
          .as(meaning.getKey())
          .contains(true, false)
          .isEqualTo(
              printed.stream().map(as -> meaning.getValue().test(as.get(0), as.get(1))).toList());
    }
  }

  @Test
  void protocolNamesHaveNfdumpsNumbers(@TempDir Path folder) throws Exception {
    // The only flow of each protocol, as one uncompressed block of layout 2.
    ByteBuffer bytes = ByteBuffer.allocate(52 + 256 * 64).order(ByteOrder.LITTLE_ENDIAN);
    bytes.putInt(0, 0x0002_a50c).putInt(36, 1).putInt(40, 256).putInt(44, 256 * 64).putInt(48, 3);
    for (int protocol = 0, at = 52; protocol < 256; protocol++, at += 64) {
      bytes.putInt(at, 64 << 16 | 11).putInt(at + 4, 1).putInt(at + 12, 52 << 16 | 1);
      bytes.putInt(at + 60, protocol);
    }
    Path file = Files.write(folder.resolve("protocols"), bytes.array());

    for (var named : ProtocolNames.NUMBERS.entrySet()) {
      // nfdump takes "ipv6" for its keyword, and does not know the longer name of ICMPv6.
      if (!Set.of("ipv6", "icmpv6").contains(named.getKey())) {
        assertThat(FlowFiles.nfdump(file, "%pr|%sp", "proto " + named.getKey()))
            .containsExactly(named.getValue() + "|0");
      }
    }
  }

  private static String expression(Random random, List<FlowRecord> flows, int depth) {
    if (depth == 0) {
      return condition(random, flows.get(random.nextInt(flows.size())));
    }
    String left = expression(random, flows, depth - 1);
    return switch (random.nextInt(5)) {
      case 0 -> "not " + left;
      case 1 -> "(" + left + ")";
      case 2 -> left + " and " + expression(random, flows, depth - 1);
      default -> left + " or " + expression(random, flows, depth - 1);
    };
  }

  private static String condition(Random random, FlowRecord flow) {
    String side = List.of("", "src ", "dst ", "src and dst ").get(random.nextInt(4));
    String sign = List.of(" ", " < ", " > ", " <= ", " >= ").get(random.nextInt(5));
    int width = flow.ipVersion == 6 ? 128 : 32;
    int version = Math.max(4, flow.ipVersion);
    String host = new Prefix(version, flow.dstHigh, flow.dstLow, width).toString();
    int length = 8 + random.nextInt(width - 7);
    return switch (random.nextInt(8)) {
      case 0 -> "proto " + flow.protocol;
      case 1 -> side + "port" + sign + flow.dstPort;
      case 2 -> side + "host " + host.substring(0, host.indexOf('/'));
      case 3 -> side + "net " + new Prefix(version, flow.srcHigh, flow.srcLow, length);
      case 4 -> side + "port in [ " + flow.srcPort + " " + flow.dstPort + " ]";
      case 5 -> "in if " + flow.inputInterface;
      case 6 -> "bytes" + sign + flow.bytes;
      default -> "packets" + sign + flow.packets;
    };
  }

  private static int compare(String name, String text) throws Exception {
    FlowFilter filter = FlowFilter.parse(text);
    List<String> ours = new ArrayList<>();
    for (FlowRecord flow : flows(name)) {
      if (filter.matches(flow)) {
        ours.add(flow.protocol + "|" + flow.srcPort + "|" + flow.packets + "|" + flow.bytes);
      }
    }
    List<String> theirs = FlowFiles.nfdump(file(name), "%pr|%sp|%ipkt|%ibyt", text);
    assertThat(ours.size()).as("%s on %s", text, name).isEqualTo(theirs.size());
    assertThat(ours).as("%s on %s", text, name).isEqualTo(theirs);
    return ours.size();
  }

  private static List<FlowRecord> flows(String name) throws BadInputException {
    if (!FLOWS.containsKey(name)) {
      FLOWS.put(name, FlowFiles.flows(file(name)));
    }
    return FLOWS.get(name);
  }

  private static Path file(String name) {
    return Corpus.file("nfcapd/" + name + ".nfcapd");
  }
}
