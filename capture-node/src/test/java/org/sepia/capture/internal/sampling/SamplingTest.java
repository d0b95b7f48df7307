package org.sepia.capture.internal.sampling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.capture.internal.packet.Packet.ACK;
import static org.sepia.capture.internal.packet.Packet.FIN;
import static org.sepia.capture.internal.packet.Packet.RST;
import static org.sepia.capture.internal.packet.Packet.SYN;

import com.google.common.base.Ticker;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.management.ThreadMXBean;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.CaptureReader;
import org.sepia.capture.internal.packet.LinkFrames;
import org.sepia.capture.internal.packet.LinkType;
import org.sepia.capture.internal.packet.Packet;

class SamplingTest {
  private static final long SECOND = CaptureTime.SECOND;

  private static final Ticker STOPPED =
      new Ticker() {
        @Override
        public long read() {
          return 0;
        }
      };

  private final PcapBuffer buffer = new PcapBuffer(1 << 20);
  private final PacketSampler bloom = new BloomSampler(1000, 3000, 1);
  private long now = 1_700_000_000 * SECOND + 1;

  /** A raw IPv4 packet from host {@code from} to host {@code to}, whose ports are their numbers. */
  private Packet packet(int protocol, int from, int to, int flags, int payload, int fragmentation) {
    int length = (protocol == FlowRecord.TCP ? 40 : 28) + payload;
    ByteBuffer bytes = ByteBuffer.allocate(40 + payload);
    bytes.putInt(0x45000000 | length).putShort((short) 7).putShort((short) fragmentation);
    bytes.putInt(protocol << 16).putInt(from).putInt(to).putInt(from << 16 | to);
    bytes.putLong(0).putShort((short) (0x5000 | flags));
    Packet packet = new Packet();
    packet.wrap(LinkType.RAW, bytes.array(), 0, length, length);
    packet.nanos = now;
    assertThat(LinkFrames.decode(packet)).isTrue();
    return packet;
  }

  private Packet tcp(int from, int to, int flags, int payload) {
    return packet(FlowRecord.TCP, from, to, flags, payload, 0);
  }

  private Packet udp(int from, int to, int payload) {
    return packet(FlowRecord.UDP, from, to, 0, payload, 0);
  }

  private PacketSampler adaptive(int least, int greatest) {
    return new AdaptiveSampler(least, greatest, 64, 1, buffer, STOPPED);
  }

  /** A + for each packet that is selected, and a - for each that is not. */
  private static String verdicts(PacketSampler sampler, Packet... packets) {
    StringBuilder marks = new StringBuilder();
    for (Packet packet : packets) {
      marks.append(sampler.selects(packet) ? '+' : '-');
    }
    return marks.toString();
  }

  private static Sampling sampling(PacketSampler sampler, boolean waits, OutputStream... streams) {
    List<PcapDestination> to =
        Stream.of(streams).map(out -> PcapDestination.of("out", out)).toList();
    return new Sampling(to, 1 << 20, unused -> sampler, waits);
  }

  private static <T> List<T> read(ByteArrayOutputStream pcap, Function<Packet, T> view)
      throws BadInputException {
    CaptureReader reader = new CaptureReader("out", new ByteArrayInputStream(pcap.toByteArray()));
    List<T> seen = new ArrayList<>();
    for (Packet packet = new Packet(); reader.next(packet); ) {
      seen.add(view.apply(packet));
    }
    assertThat(reader.isCutShort()).isFalse();
    return seen;
  }

  @Test
  void bothDirectionsShareOneBudgetAndTheLastPacketPassesWhole() {
    assertThat(
            verdicts(
                bloom,
                tcp(1, 2, SYN, 0),
                tcp(2, 1, SYN | ACK, 0),
                tcp(1, 2, ACK, 999),
                tcp(2, 1, ACK, 0),
                tcp(2, 1, ACK, 500),
                tcp(1, 2, ACK, 1),
                tcp(1, 2, FIN, 0)))
        .isEqualTo("+++++--");
  }

  @ParameterizedTest
  @ValueSource(ints = {FIN, RST})
  void aConnectionEndsAtItsCloseAndItsPortsCanBeUsedAgain(int close) {
    for (int round = 0; round < 2; round++) {
      assertThat(
              verdicts(
                  bloom,
                  tcp(1, 2, SYN, 0),
                  tcp(1, 2, ACK, 9),
                  tcp(1, 2, close, 0),
                  tcp(2, 1, ACK, 9)))
          .isEqualTo("+++-");
    }
  }

  @Test
  void aConnectionNeedsASynInTheLastThreeSeconds() {
    assertThat(
            verdicts(bloom, tcp(1, 2, ACK, 9), udp(1, 2, 9), tcp(1, 2, SYN, 0), tcp(3, 4, SYN, 0)))
        .isEqualTo("--++");
    now += 2 * SECOND;
    assertThat(bloom.selects(tcp(3, 4, ACK, 9))).isTrue();
    now += 2 * SECOND;
    assertThat(verdicts(bloom, tcp(1, 2, ACK, 9), tcp(3, 4, ACK, 9))).isEqualTo("-+");
  }

  @Test
  void timeOutsSurviveAClockThatIsSetBack() {
    assertThat(bloom.selects(tcp(3, 4, SYN, 0))).isTrue();
    now -= 3600 * SECOND;
    assertThat(bloom.selects(tcp(1, 2, SYN, 0))).isTrue();
    now += 4 * SECOND;
    assertThat(bloom.selects(tcp(1, 2, ACK, 9))).isFalse();
  }

  @Test
  void aBiFlowStartsAfreshAfterASilenceOrASyn() {
    PacketSampler sampler = adaptive(100, 100);
    assertThat(
            verdicts(
                sampler,
                udp(1, 2, 91),
                udp(2, 1, 0),
                udp(1, 2, 0),
                tcp(1, 2, ACK, 80),
                tcp(1, 2, ACK, 0),
                tcp(1, 2, SYN, 0),
                tcp(2, 1, ACK, 0)))
        .isEqualTo("++-+-++");
    now += 61 * SECOND;
    assertThat(sampler.selects(udp(2, 1, 0))).isTrue();
  }

  @Test
  void aFullTableLosesNoStartAndKeepsTheBusyFlowCut() {
    PacketSampler sampler = adaptive(100, 100);
    assertThat(sampler.selects(udp(1, 2, 200))).isTrue();
    for (int host = 3; host < 1000; host++) {
      assertThat(verdicts(sampler, udp(host, 2, 200), udp(1, 2, 200))).isEqualTo("+-");
    }
  }

  @Test
  void theLimitIsAtItsLeastByHalfFullEvenAfterALongCalmAndRecovers() {
    LimitController controller = new LimitController(2000, 20_000_000);
    for (double fill : new double[] {0, 0.5, 0}) {
      for (int i = 0; i < 100; i++) {
        controller.observe(fill, fill == 0 ? 60 : 1e-6);
      }
      assertThat(controller.limit()).isEqualTo(fill == 0 ? 20_000_000 : 2000);
    }
  }

  @Test
  void aLastingExcessLowersTheLimitFurtherThanABriefOne() {
    LimitController controller = new LimitController(2000, 20_000_000);
    IntStream.range(0, 100).forEach(i -> controller.observe(0.3, 0.01));
    long brief = controller.limit();
    IntStream.range(0, 1000).forEach(i -> controller.observe(0.3, 0.01));
    assertThat(controller.limit()).isLessThan(brief / 2);
  }

  @Test
  void framesComeOutIntactThroughABufferThatWrapsAndEachBiFlowThroughOneOutput()
      throws BadInputException {
    ByteArrayOutputStream one = new ByteArrayOutputStream();
    ByteArrayOutputStream other = new ByteArrayOutputStream();
    try (Sampling sampling = sampling(adaptive(1 << 20, 1 << 20), true, one, other)) {
      for (int host = 2; host < 2002; host++) {
        sampling.accept(udp(1, host, 1401));
        sampling.accept(udp(host, 1, 1401));
      }
    }
    Function<Packet, Long> peer = packet -> packet.srcLow * packet.dstLow;
    assertThat(read(one, peer)).hasSizeBetween(1800, 2200);
    assertThat(Sets.intersection(Set.copyOf(read(one, peer)), Set.copyOf(read(other, peer))))
        .isEmpty();
    assertThat(read(other, packet -> List.of(packet.nanos, (long) packet.payloadCaptured)))
        .hasSize(4000 - read(one, peer).size())
        .containsOnly(List.of(now, 1401L));
  }

  @Test
  void laterFragmentsFollowTheFirst() throws BadInputException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (Sampling sampling = sampling(bloom, true, out)) {
      sampling.accept(tcp(1, 2, SYN, 0));
      for (int datagram = 0; datagram < 2; datagram++) {
        sampling.accept(packet(FlowRecord.TCP, 1, 2, ACK, 1180, 0x2000));
        sampling.accept(packet(FlowRecord.TCP, 1, 2, 0, 100, 150));
      }
    }
    assertThat(read(out, packet -> packet.fragmentOffset)).containsExactly(0, 0, 1200);
  }

  @Test
  void aStuckReaderCostsWholePacketsWhichAreCounted() throws BadInputException {
    CountDownLatch released = new CountDownLatch(1);
    ByteArrayOutputStream out =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int from, int length) {
            Uninterruptibles.awaitUninterruptibly(released);
            super.write(bytes, from, length);
          }
        };
    Sampling sampling = sampling(bloom, false, out);
    try (sampling) {
      IntStream.range(0, 2000).forEach(i -> sampling.accept(tcp(1, 2, SYN, 944)));
      released.countDown();
    }
    assertThat(read(out, packet -> packet.nanos)).hasSize(1048);
    assertThat(sampling.outputs().get(0).lost()).isEqualTo(952);
  }

  @Test
  void aReaderThatLeavesIsReportedAndNotWaitedFor() throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    Sampling sampling = sampling(bloom, true, closed);
    assertThatThrownBy(
            () -> IntStream.range(0, 2000).forEach(i -> sampling.accept(tcp(1, 2, SYN, 1000))))
        .hasMessageStartingWith("out: it cannot be written");
    assertThatThrownBy(sampling::close).isInstanceOf(UncheckedIOException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void nothingIsAllocatedForAPacket(boolean adapts) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Packet packet = tcp(1, 2, SYN, 100);
    try (Sampling sampling =
        sampling(adapts ? adaptive(100, 1000) : bloom, true, OutputStream.nullOutputStream())) {
      sampling.accept(packet);
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < 200_000; i++) {
        packet.srcLow = i / 20;
        packet.tcpFlags = i % 20 == 0 ? SYN : ACK;
        sampling.accept(packet);
      }
      assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(200_000);
    }
  }
}
