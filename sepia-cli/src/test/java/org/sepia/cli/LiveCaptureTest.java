package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.sepia.cli.Invocation.sepia;
import static org.sepia.testsupport.Need.CORPUS;
import static org.sepia.testsupport.Need.IP;
import static org.sepia.testsupport.Need.NSENTER;
import static org.sepia.testsupport.Need.TCPREPLAY;
import static org.sepia.testsupport.Need.UNSHARE;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.stream.FlowStream;
import org.sepia.capture.internal.tls.TlsFeature;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.inputpeer.internal.feed.DataSetup;
import org.sepia.inputpeer.internal.feed.InterfaceSources;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Jvm;
import org.sepia.testsupport.Needs;

/** Captures on one end of a veth pair, in a network namespace of its own, what tcpreplay sends. */
@Timeout(300)
@Needs({CORPUS, IP, NSENTER, TCPREPLAY, UNSHARE})
class LiveCaptureTest {
  private static final List<Path> CAPTURES =
      Stream.of("web-browsing", "vlan-mpls", "ipv6-fragments")
          .map(name -> Corpus.file("pcap/" + name + ".pcap"))
          .toList();

  /** Without addresses the pair sends nothing by itself. It lasts until its input is closed. */
  private static final String NAMESPACE =
      """
      ip link add sender type veth peer name tap || exit
      for end in sender tap; do ip link set $end mtu 9000 addrgenmode none && ip link set $end up || exit; done
      echo ready; exec cat
      """;

  private final List<Process> started = new ArrayList<>();

  @BeforeEach
  void makeTheNamespace() throws IOException {
    String said =
        start(UNSHARE.command("-rn", "sh", "-c", "exec 2>&1\n" + NAMESPACE))
            .inputReader(UTF_8)
            .readLine();
    assumeTrue(
        "ready".equals(said), "The kernel allows no veth pair in a new network namespace: " + said);
  }

  @AfterEach
  void stop() {
    started.forEach(Process::destroyForcibly);
  }

  private Process start(ProcessBuilder builder) throws IOException {
    started.add(builder.start());
    return Iterables.getLast(started);
  }

  private Process inside(String words, Object... more) throws IOException {
    String command = "--preserve-credentials -U -n -t " + started.get(0).pid() + " " + words;
    return start(
        NSENTER.command(
            Stream.concat(Splitter.on(' ').splitToStream(command), Stream.of(more)).toArray()));
  }

  private Process java(String before, Class<?> main, String words) throws IOException {
    String[] arguments = Splitter.on(' ').splitToStream(words).toArray(String[]::new);
    return inside(before, Jvm.command(main, arguments).command().toArray());
  }

  private static Invocation ended(Process process) throws Exception {
    String out = process.inputReader(UTF_8).lines().collect(joining("\n"));
    String err = process.errorReader(UTF_8).lines().collect(joining("\n"));
    return new Invocation(process.waitFor(), out, err);
  }

  private static void awaitLine(Process process, String part) {
    List<String> lines = new ArrayList<>();
    assertThat(
            process
                .errorReader(UTF_8)
                .lines()
                .peek(lines::add)
                .anyMatch(line -> line.contains(part)))
        .as("%s", lines)
        .isTrue();
  }

  private void signal(Process process, String name) throws Exception {
    ended(inside("sh -c", "kill -" + name + " " + process.pid())).text();
  }

  private void replay(int loops) throws Exception {
    ended(inside("tcpreplay -q --topspeed -i sender --loop " + loops, CAPTURES.toArray())).text();
  }

  private static long sent(String figure) throws IOException {
    long sum = 0;
    for (Path capture : CAPTURES) {
      sum += sepia("capture --json --read", capture).json().get(figure).asLong();
    }
    return sum;
  }

  @Test
  void threeLanesSeeEachPacketOnce() throws Exception {
    Process capture = java("env", Sepia.class, "capture --json --lanes 3 --interface tap");
    awaitLine(capture, "Capturing on tap");
    replay(1);
    signal(capture, "TERM");
    JsonNode seen = ended(capture).json();
    for (String figure : List.of("frames", "packets", "bytes")) {
      assertThat(seen.get(figure).asLong()).as(figure).isEqualTo(sent(figure));
    }
    assertThat(seen.get("kernel_drops").asLong()).isZero();
  }

  @Test
  void whatAFullRingLosesIsCounted() throws Exception {
    Process capture =
        java("env", Sepia.class, "capture --json --lanes 1 --ring-size 1 --interface tap");
    awaitLine(capture, "Capturing on tap");
    signal(capture, "STOP");
    replay(100);
    signal(capture, "CONT");
    signal(capture, "TERM");
    Invocation run = ended(capture);
    assertThat(run.json().get("kernel_drops").asLong())
        .isPositive()
        .isEqualTo(100 * sent("frames") - run.json().get("frames").asLong());
    assertThat(run.err()).contains("The kernel dropped");
  }

  @Test
  void whatKeepsItFromCapturingIsNamed() throws Exception {
    Invocation denied =
        ended(java("setpriv --bounding-set -net_raw", Sepia.class, "capture --interface tap"));
    assertThat(denied.status()).isEqualTo(2);
    assertThat(denied.err()).contains("the capability CAP_NET_RAW");
    assertThat(ended(java("env", Sepia.class, "capture --interface absent")).err())
        .contains("no such interface");
    assertThat(ended(java("env", Sepia.class, "capture --interface lo")).err())
        .contains("it is down");
  }

  @Test
  void aPeersFileMakesTheInterfaceASource(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve(PeerFile.NAME),
        "format = 1\nname = 'a'\nrole = 'input-peer'\n[data.flows]\ninterface = 'tap'\nlanes = 2\nactive-timeout = '1s'\n");
    Process source = java("env -C " + folder, Polling.class, Long.toString(sent("packets")));
    awaitLine(source, "open");
    replay(1);
    assertThat(ended(source).text())
        .contains(
            "bytes " + sent("bytes") + " ",
            "kernel_dropped_packets=0",
            "can capture on tap",
            "not pinned");
  }

  @Test
  void anInterfaceGivesTheHandshakesThatItsCaptureHolds(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve(PeerFile.NAME),
        "format = 1\nname = 'a'\nrole = 'input-peer'\n[data.flows]\ninterface = 'tap'\nlanes = 2\ntls = true\n");
    Path capture = Corpus.file("pcap/tls-expired-certificate.pcap");
    List<String> expected =
        sepia("inspect --tls --json", capture).json().findValuesAsText("sha256");
    Process source = java("env -C " + folder, Surveying.class, Integer.toString(expected.size()));
    awaitLine(source, "HANDSHAKES");
    ended(inside("tcpreplay -q --topspeed -i sender", capture)).text();

    assertThat(ended(source).text().lines().map(line -> line.replace("sha256:", "")))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  /** Prints the fingerprints of so many handshakes of the source in the working folder's file. */
  static final class Surveying {
    private Surveying() {}

    public static void main(String[] args) throws Exception {
      PeerFile peer = PeerFile.read(Path.of("."));
      try (FlowStream stream = new DataSetup(peer, "flows").sources().get(0).opener().open(null)) {
        System.err.println(stream.contents().stream().map(Enum::name).toList());
        FlowRecord flow = new FlowRecord();
        for (int owed = Integer.parseInt(args[0]); owed > 0; ) {
          if (!stream.poll(flow)) {
            Thread.sleep(10);
          } else if (flow.handshake != null) {
            System.out.println(TlsFeature.FINGERPRINT.of(flow.handshake));
            owed--;
          }
        }
      }
    }
  }

  /** Polls the source in the working folder's file, as the daemon does, for so many packets. */
  static final class Polling {
    private Polling() {}

    public static void main(String[] args) throws Exception {
      PeerFile peer = PeerFile.read(Path.of("."));
      try (FlowStream stream = new DataSetup(peer, "flows").sources().get(0).opener().open(null)) {
        System.err.println("open");
        FlowRecord flow = new FlowRecord();
        long bytes = 0;
        for (long owed = Long.parseLong(args[0]); owed > 0; ) {
          if (stream.poll(flow)) {
            owed -= flow.packets;
            bytes += flow.bytes;
          } else {
            Thread.sleep(10);
          }
        }
        System.out.println(
            "bytes " + bytes + " " + stream.counters() + InterfaceSources.examine(peer));
      }
    }
  }
}
