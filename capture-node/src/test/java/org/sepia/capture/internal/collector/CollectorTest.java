package org.sepia.capture.internal.collector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.testsupport.Need.CORPUS;
import static org.sepia.testsupport.Need.NFDUMP;
import static org.sepia.testsupport.Need.SOFTFLOWD;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.FlowFiles;
import org.sepia.capture.internal.exports.Datagram;
import org.sepia.capture.internal.exports.ExportMessages;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.capture.internal.exports.ExportProblem;
import org.sepia.capture.internal.exports.ExportProblemCounts;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

@Timeout(120)
class CollectorTest {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private static Collector collector(InetSocketAddress address, String exporters)
      throws BadInputException {
    return new Collector(
        new CollectorSettings(address, List.of(Prefix.parse(exporters)), ExportOptions.DEFAULT),
        Clock.systemUTC());
  }

  private static void send(InetSocketAddress to, byte[] payload) throws IOException {
    try (DatagramSocket socket = new DatagramSocket(ANY_PORT)) {
      socket.send(new DatagramPacket(payload, payload.length, to));
    }
  }

  /**
   * Sends a last datagram, which is counted as the given problem, and takes all flows before it.
   */
  private static List<FlowRecord> drain(Collector collector, ExportProblem last, int count)
      throws Exception {
    send(collector.address(), new byte[1]);
    List<FlowRecord> flows = new ArrayList<>();
    while (collector.problems().count(last) < count) {
      for (FlowRecord flow = new FlowRecord(); collector.poll(flow); flow = new FlowRecord()) {
        flows.add(flow);
      }
      Thread.sleep(1);
    }
    return flows;
  }

  private static List<String> described(List<FlowRecord> flows) {
    return flows.stream()
        .map(flow -> flow.protocol + "|" + flow.packets + "|" + flow.bytes)
        .toList();
  }

  /** The corpus's nfcapd file is what nfcapd stored of the same export. v5 cannot carry IPv6. */
  @ParameterizedTest
  @ValueSource(ints = {5, 9, 10})
  @Needs({CORPUS, NFDUMP, SOFTFLOWD})
  void softflowdsLiveExportGivesNfdumpsFlows(int version, @TempDir Path folder) throws Exception {
    List<String> expected =
        FlowFiles.nfdump(
            Corpus.file("nfcapd/mixed-v2-lzo.nfcapd"),
            "%pr|%pkt|%byt",
            version == 5 ? "ipv4" : "any");

    Path capture = Corpus.file("pcap/mixed-snaplen96.pcap").toAbsolutePath();
    try (Collector collector = collector(ANY_PORT, "127.0.0.1")) {
      String options =
          "-d -a -6 -r - -p pid -c none -v "
              + version
              + " -n 127.0.0.1:"
              + collector.address().getPort();
      Process softflowd =
          SOFTFLOWD
              .command(Splitter.on(' ').splitToList(options).toArray())
              .directory(folder.toFile())
              .redirectInput(capture.toFile())
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("log").toFile())
              .start();
      try {
        assertThat(softflowd.waitFor()).as(Files.readString(folder.resolve("log"))).isZero();
      } finally {
        softflowd.destroyForcibly();
      }

      assertThat(described(drain(collector, ExportProblem.UNKNOWN_FORMAT, 1)))
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(expected);
      assertThat(collector.problems().skipped()).isEqualTo(1);
      assertThat(collector.counters())
          .containsEntry("missing_records", 0L)
          .containsEntry("missing_datagrams", 0L);
    }
  }

  @Test
  void aStrangersDatagramsAreCountedAndNotRead() throws Exception {
    try (Collector collector = collector(ANY_PORT, "192.0.2.0/24")) {
      send(collector.address(), ExportMessages.netflow5(0, 0, 3).array());
      assertThat(drain(collector, ExportProblem.NOT_ALLOWED, 2)).isEmpty();
    }
  }

  @Test
  void aLargeDatagramArrivesWhole() throws Exception {
    try (Collector collector = collector(ANY_PORT, "127.0.0.0/8")) {
      send(collector.address(), ExportMessages.netflow5(0, 0, 180).array());
      assertThat(drain(collector, ExportProblem.UNKNOWN_FORMAT, 1)).hasSize(180);
    }
  }

  @Test
  void aPortInUseIsRefusedWithTheWayRoundIt() throws Exception {
    try (Collector first = collector(ANY_PORT, "127.0.0.1")) {
      assertThatThrownBy(() -> collector(first.address(), "127.0.0.1"))
          .hasMessageContaining("no other collector uses");
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void whatTheKernelDropsIsSeen() throws Exception {
    try (DatagramChannel unread =
        DatagramChannel.open(StandardProtocolFamily.INET).bind(ANY_PORT)) {
      unread.setOption(StandardSocketOptions.SO_RCVBUF, 4096);
      InetSocketAddress address = (InetSocketAddress) unread.getLocalAddress();
      assertThat(KernelDrops.of(address)).isZero();
      for (int i = 0; i < 100; i++) {
        send(address, new byte[1400]);
      }
      assertThat(KernelDrops.of(address)).isBetween(1L, 99L);
    }
  }

  @Test
  void aFullQueueDropsAndCountsUntilThereIsRoomAgain() {
    ExportProblemCounts problems = new ExportProblemCounts();
    DatagramQueue inbox = new DatagramQueue(1500, problems);
    Datagram datagram = new Datagram(new Prefix(4, 0, 1, 32), 1, 0, new byte[1000], 0, 1000);
    inbox.offer(datagram);
    inbox.offer(datagram);
    assertThat(inbox.poll()).isNotNull();
    assertThat(inbox.poll()).isNull();
    inbox.offer(datagram);
    assertThat(problems.count(ExportProblem.QUEUE_FULL)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"2055", "collector.example:2055", "192.0.2.1", "192.0.2.1:0", "[::1]:99999"})
  void anAddressNeedsANumberAndAPort(String text) {
    assertThatThrownBy(() -> CollectorSettings.parseAddress("Here", text))
        .hasMessageContaining("is not an IP address with a port");
  }
}
