package org.sepia.capture.internal.exports;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.capture.internal.exports.ExportMessages.NOW;
import static org.sepia.capture.internal.exports.ExportMessages.ipfix;
import static org.sepia.capture.internal.exports.ExportMessages.netflow5;
import static org.sepia.capture.internal.exports.ExportMessages.netflow9;
import static org.sepia.capture.internal.exports.ExportMessages.record;
import static org.sepia.capture.internal.exports.ExportMessages.set;
import static org.sepia.capture.internal.exports.ExportMessages.sflow;
import static org.sepia.capture.internal.exports.ExportMessages.tagged;
import static org.sepia.capture.internal.exports.ExportMessages.words;
import static org.sepia.capture.internal.packet.Bytes.hex;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.exports.ExportOptions.Direction;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.packet.Bytes;

class ExportDecoderTest {
  private static final Bytes AGENTS_DECODING =
      tagged(3, new Bytes().put(4, 1500, 17, 1, 2, 53, 53, 0, 0));

  private final ExportProblemCounts problems = new ExportProblemCounts();
  private ExportDecoder decoder = new ExportDecoder(ExportOptions.DEFAULT, problems);

  private void configure(Direction direction, String... rates) throws BadInputException {
    decoder = new ExportDecoder(ExportOptions.parse("Rates", List.of(rates), direction), problems);
  }

  private List<FlowRecord> from(int host, int port, Bytes datagram) {
    byte[] data = datagram.array();
    ExportFormat format = requireNonNull(ExportFormat.of(data, 0, data.length, data.length));
    decoder.decode(
        format,
        new Datagram(
            new Prefix(4, 0, 0xc0000200L + host, 32), port, NOW + 7, data, 0, data.length));
    List<FlowRecord> flows = new ArrayList<>();
    for (FlowRecord flow = new FlowRecord(); decoder.next(flow); flow = new FlowRecord()) {
      flows.add(flow);
    }
    return flows;
  }

  private List<FlowRecord> decode(Bytes datagram) {
    return from(1, 1, datagram);
  }

  private FlowRecord only(Bytes datagram) {
    return Iterables.getOnlyElement(decode(datagram));
  }

  private FlowRecord flow(long... pairs) {
    return only(ipfix(0, record(false, pairs)));
  }

  private List<Long> millisAgo(FlowRecord flow) {
    return List.of(NOW - flow.startMillis, NOW - flow.endMillis);
  }

  @Test
  void pitfall01TemplatesBelongToAnExporterAndADomainAndCanBeReplaced() {
    from(1, 1, netflow9(0, words(0, 256, 1, 1, 2)));
    from(2, 1, netflow9(0, words(0, 256, 1, 2, 2)));

    assertThat(from(1, 1, netflow9(0, words(256, 7))).get(0).bytes).isEqualTo(7);
    assertThat(from(2, 1, netflow9(0, words(256, 7))).get(0).packets).isEqualTo(7);
    assertThat(from(1, 1, netflow9(1, words(256, 7)))).isEmpty();
    assertThat(only(netflow9(0, words(0, 256, 1, 16, 2), words(256, 7))).srcAs).isEqualTo(7);
  }

  @Test
  void twoProcessesOnAHostKeepTheirTemplatesAndANewPortTakesTheLatest() {
    from(1, 1, netflow9(0, words(0, 256, 1, 1, 2)));
    from(1, 2, netflow9(0, words(0, 256, 1, 2, 2)));

    assertThat(from(1, 1, netflow9(0, words(256, 7))).get(0).bytes).isEqualTo(7);
    assertThat(from(1, 3, netflow9(0, words(256, 7))).get(0).packets).isEqualTo(7);
  }

  @Test
  void aDamagedRedefinitionEndsTheOldTemplateAndAWithdrawalDoesNot() {
    assertThat(decode(ipfix(0, words(2, 256, 1, 1, 2), words(2, 256, 0), words(256, 7))))
        .hasSize(1);
    assertThat(decode(ipfix(0, words(2, 256, 1, 1, 0), words(256, 7)))).isEmpty();
    assertThat(problems.count(ExportProblem.MALFORMED)).isEqualTo(1);
  }

  @Test
  void theTemplateCacheIsBoundedAndKeepsWhatIsInUse() {
    for (int domain = 0; domain < TemplatedMessages.MOST_TEMPLATES; domain++) {
      decode(ipfix(domain, words(2, 256, 1, 1, 2)));
      assertThat(decode(ipfix(0, words(256, 7)))).hasSize(1);
    }
    assertThat(decode(ipfix(1, words(256, 7)))).isEmpty();
    assertThat(problems.count(ExportProblem.FORGOTTEN)).isPositive();
  }

  @Test
  void pitfall04WidthsComeFromTheTemplateAndAShortTailIsPadding() {
    Bytes template = words(0, 256, 4, 1, 3, 82, 65_535, 99, 0, 2, 1);
    Bytes records = set(256, hex("010000 02 6162 05   000007 ff0001 61 06   090909"));

    assertThat(decode(netflow9(0, template, records)))
        .map(flow -> flow.bytes + "/" + flow.packets)
        .containsExactly("65536/5", "7/6");
    assertThat(problems.skipped()).isZero();
  }

  @Test
  void anEnterprisesElementIsNotTheStandardOneOfItsNumber() {
    assertThat(only(ipfix(0, words(2, 256, 2, 0x8001, 2, 0, 9, 1, 2), words(256, 5, 7))).bytes)
        .isEqualTo(7);
  }

  @Test
  void pitfall05EachRecordTakesItsSamplersRateEvenFromAnotherDomain() {
    assertThat(flow(48, 1).samplingRate).isEqualTo(1);
    decode(ipfix(9, record(true, 48, 1, 50, 100), record(true, 48, 2, 50, 200)));

    assertThat(flow(48, 1).samplingRate).isEqualTo(100);
    assertThat(flow(48, 2).samplingRate).isEqualTo(200);
    assertThat(flow(48, 3).samplingRate).isEqualTo(1);
    assertThat(flow(1, 40).samplingRate).isEqualTo(1);
    assertThat(problems.count(ExportProblem.UNKNOWN_RATE)).isEqualTo(3);
  }

  @Test
  void pitfall05AConfiguredRateFillsInOrForAnExporterOverrides() throws Exception {
    configure(Direction.BOTH, "10", "192.0.2.2/31=20", "192.0.2.3=30");

    assertThat(from(1, 1, netflow5(0, 0, 1)).get(0).scaledBytes()).isEqualTo(1000);
    assertThat(from(1, 1, netflow5(0, 5, 1)).get(0).samplingRate).isEqualTo(5);
    assertThat(from(2, 1, netflow5(0, 5, 1)).get(0).samplingRate).isEqualTo(20);
    assertThat(from(3, 1, netflow5(0, 5, 1)).get(0).samplingRate).isEqualTo(30);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "1:1000", "=5", "router=5", "4294967296", "7"})
  void aBadOrSecondRateIsRefused(String rate) {
    assertThatThrownBy(() -> configure(Direction.BOTH, "10", rate))
        .hasMessageStartingWith("Rates: \"" + rate);
  }

  @Test
  void aRateForAnInterfaceHoldsForThatInterface() {
    decode(netflow9(0, words(1, 257, 4, 4, 2, 2, 34, 2, 0), words(257, 1, 100, 2, 200)));

    assertThat(decode(netflow9(0, words(0, 256, 1, 10, 2), words(256, 2, 1))))
        .map(flow -> flow.samplingRate)
        .containsExactly(200.0, 100.0);
  }

  @Test
  void pitfall06EverySpellingOfTheRateIsUnderstood() {
    assertThat(only(netflow5(0, 0x4000 | 100, 1)).samplingRate).isEqualTo(100);
    assertThat(flow(34, 100).samplingRate).isEqualTo(100);
    assertThat(flow(50, 100).samplingRate).isEqualTo(100);
    assertThat(flow(305, 2, 306, 198).samplingRate).isEqualTo(100);
    assertThat(flow(311, Double.doubleToLongBits(0.01)).samplingRate).isEqualTo(100);
    assertThat(flow(309, 2, 310, 5, 1, 100).scaledBytes()).isEqualTo(250);
    assertThat(flow(305, 100).samplingRate).isEqualTo(1);
  }

  @Test
  void pitfall07UptimesWrapAndTimesFarFromTheExportAreDistrusted() {
    assertThat(millisAgo(only(netflow5(0, 0, 1)))).containsExactly(5000L, 500L);
    Bytes wrapped = set(256, new Bytes().put(4, -4000, -1000));
    assertThat(millisAgo(only(netflow9(0, words(0, 256, 2, 22, 4, 21, 4), wrapped))))
        .containsExactly(5000L, 2000L);
    assertThat(millisAgo(flow(152, NOW + (1L << 32), 153, NOW + (1L << 32))))
        .containsExactly(0L, 0L);
    assertThat(problems.count(ExportProblem.IMPLAUSIBLE_TIME)).isEqualTo(1);
  }

  @Test
  void pitfall08EveryFormOfTimeIsUnderstoodAndNoneEndsUpIn1970() {
    long ntp = (NOW / 1000 + 2_208_988_800L) << 32;
    List<FlowRecord> flows =
        List.of(
            flow(150, NOW / 1000 - 3, 151, NOW / 1000 - 1),
            flow(152, NOW - 3000, 153, NOW - 1000),
            flow(154, ntp - (3L << 32), 157, ntp - (1L << 32)),
            flow(158, 3_000_000, 159, 1_000_000),
            flow(152, NOW - 3000, 161, 2000),
            flow(152, NOW - 3000, 323, NOW - 1000),
            flow(160, NOW - 9000, 22, 6000, 21, 8000));
    assertThat(flows).map(this::millisAgo).containsOnly(List.of(3000L, 1000L));
    assertThat(millisAgo(flow(22, 6000, 21, 8000))).containsExactly(2000L, 0L);
    decode(ipfix(0, record(true, 160, NOW - 9000)));
    assertThat(millisAgo(flow(22, 6000, 21, 8000))).containsExactly(3000L, 1000L);
    assertThat(millisAgo(flow(152, 0, 153, 0))).containsExactly(0L, 0L);
    assertThat(millisAgo(flow(152, NOW - 1000, 153, NOW - 3000))).containsExactly(1000L, 3000L);
  }

  @Test
  void pitfall09ATeardownsTotalAddsOnlyWhatNoUpdateReported() {
    assertThat(flow(148, 1, 233, 5, 231, 100, 232, 9).scaledBytes()).isEqualTo(100);
    assertThat(flow(148, 1, 233, 5, 231, 50).scaledBytes()).isEqualTo(50);
    assertThat(flow(148, 1, 233, 2, 231, 170).scaledBytes()).isEqualTo(20);
    assertThat(flow(148, 1, 233, 2, 231, 170).scaledBytes()).isEqualTo(170);
  }

  @Test
  void pitfall11IcmpTypesAreNoPorts() {
    assertThat(List.of(flow(4, 1, 11, 2048), flow(4, 1, 32, 2048), flow(4, 1, 176, 8, 177, 0)))
        .allMatch(flow -> flow.dstPort == 2048 && !flow.hasPorts());
  }

  @Test
  void pitfall12TrafficSampledTwiceCanBeKeptToOneDirection() throws Exception {
    configure(Direction.INGRESS);

    assertThat(
            decode(
                ipfix(
                    0,
                    record(false, 61, 0, 10, 3),
                    record(false, 61, 1, 10, 4),
                    record(false, 10, 5))))
        .map(flow -> flow.inputInterface)
        .containsExactly(3L, 5L);
    assertThat(decode(sflow(1, 0, AGENTS_DECODING))).hasSize(1);
    assertThat(decode(sflow(2, 0, AGENTS_DECODING))).isEmpty();
    assertThat(problems.count(ExportProblem.OTHER_DIRECTION)).isEqualTo(2);
  }

  @Test
  void pitfall13ASampleCountsOnceByItsFrameLengthWithThePortsThatFit() {
    Bytes start =
        new Bytes()
            .put(12, 0)
            .put(2, 0x800)
            .add(Bytes.ipv4(6, 0, new Bytes().put(2, 50_000, 443).put(30, 0)))
            .part(0, 39);
    Bytes header = tagged(1, new Bytes().put(4, 1, 1518, 4, start.size()).add(start).put(1, 0));
    Bytes gateway =
        tagged(1003, new Bytes().put(4, 1, 0, 64_496, 64_497, 0, 1, 2, 2, 64_498, 64_499, 0, 0));

    for (Bytes datagram :
        List.of(
            sflow(1, 0, header, AGENTS_DECODING, gateway),
            sflow(1, 3, gateway, AGENTS_DECODING, header))) {
      FlowRecord flow = only(datagram);
      assertThat(
              List.of(
                  flow.scaledPackets(),
                  flow.bytes,
                  (long) flow.dstPort,
                  flow.srcAs,
                  flow.dstAs,
                  flow.endMillis))
          .containsExactly(512L, 1518L, 443L, 64_497L, 64_499L, NOW + 7);
    }
    assertThat(problems.count(ExportProblem.AGENT_DROPS)).isEqualTo(3);
  }

  @Test
  void aGapInTheSequenceIsCountedButAWrapOrARestartIsNot() {
    for (long sequence : new long[] {-10, 0, 10, 50, 60, 0, 10, 20}) {
      decode(netflow5(sequence, 0, 10));
    }
    assertThat(problems.count(ExportProblem.MISSING_RECORDS)).isEqualTo(30);
  }

  @Test
  void aCounterOf2To63IsDamage() {
    assertThat(decode(ipfix(0, record(false, 1, -1)))).isEmpty();
    assertThat(problems.skipped()).isEqualTo(1);
  }
}
