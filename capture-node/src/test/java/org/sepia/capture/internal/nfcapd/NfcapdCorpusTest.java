package org.sepia.capture.internal.nfcapd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.testsupport.Need.CORPUS;
import static org.sepia.testsupport.Need.NFDUMP;

import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.FlowFiles;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

@Needs(CORPUS)
class NfcapdCorpusTest {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-ddHH:mm:ss.SSS").withZone(ZoneOffset.UTC);
  private static final String FIELDS =
      "%ts|%te|%pr|%sa|%da|%sp|%dp|%sas|%das|%ipkt|%ibyt|%fl|%in|%out|%tos|%flg";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mixed-v1-lz4",
        "mixed-v2-bzip2",
        "mixed-v2-lz4",
        "mixed-v2-lzo",
        "v1-bzip2-100k-sampled",
        "v1-lzo-few-flows",
        "v1-plain-2015-large-counters",
        "v2-plain-asa-nsel",
        "v2-plain-ipfix-nat"
      })
  @Needs(NFDUMP)
  void everyFieldOfEveryFlowIsWhatNfdumpPrints(String name) throws Exception {
    List<String> printed = FlowFiles.nfdump(file(name), FIELDS, "any");
    List<FlowRecord> flows = FlowFiles.flows(file(name));

    assertThat(flows.size()).isPositive().isEqualTo(printed.size());
    for (int i = 0; i < flows.size(); i++) {
      assertThat(describe(flows.get(i))).as("flow %d", i).isEqualTo(printed.get(i));
    }
  }

  /** nfdump reads zstd only from 1.7.3 on, so the file it was converted from is the oracle. */
  @Test
  void zstdInLayout2GivesTheFlowsOfItsLayout1Original() throws Exception {
    List<FlowRecord> converted = FlowFiles.flows(file("v2-zstd-100k-sampled"));
    List<FlowRecord> original = FlowFiles.flows(file("v1-bzip2-100k-sampled"));

    assertThat(converted.size()).isEqualTo(original.size());
    for (int i = 0; i < original.size(); i++) {
      assertThat(describe(converted.get(i))).isEqualTo(describe(original.get(i)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1-plain-2015-large-counters", "v2-plain-asa-nsel"})
  void aFileCutAtAnyByteIsRefused(String name) throws Exception {
    byte[] whole = Files.readAllBytes(file(name));
    for (int length = 0; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> count(cut))
          .isInstanceOf(BadInputException.class)
          .hasMessageContaining("cut short")
          .hasMessageContaining("byte " + length);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "v1-plain-2015-large-counters",
        "v2-plain-asa-nsel",
        "mixed-v1-lz4",
        "mixed-v2-lzo",
        "mixed-v2-bzip2"
      })
  void randomDamageEndsInFlowsOrInASentence(String name) throws Exception {
    byte[] whole = Files.readAllBytes(file(name));
    Random random = new Random(7);
    int refused = 0;
    for (int trial = 0; trial < 200; trial++) {
      byte[] damaged = whole.clone();
      for (int hits = 1 + random.nextInt(8); hits > 0; hits--) {
        damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      }
      try {
        count(damaged);
      } catch (BadInputException e) {
        assertThat(e.getMessage()).matches("f, .*byte \\d+.*: .+; .+\\.");
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  private static long count(byte[] file) throws BadInputException {
    NfcapdReader reader = new NfcapdReader("f", new ByteArrayInputStream(file));
    FlowRecord flow = new FlowRecord();
    long count = 0;
    while (reader.next(flow)) {
      count++;
    }
    return count;
  }

  private static Path file(String name) {
    return Corpus.file("nfcapd/" + name + ".nfcapd");
  }

  private static String describe(FlowRecord flow) {
    StringBuilder flags = new StringBuilder();
    for (int bit = 7; bit >= 0; bit--) {
      boolean set = flow.protocol == FlowRecord.TCP && (flow.tcpFlags >> bit & 1) == 1;
      flags.append(set ? "fsrpauec".charAt(bit) : '.');
    }
    return String.join(
        "|",
        time(flow.startMillis),
        time(flow.endMillis),
        "" + flow.protocol,
        address(flow.ipVersion, flow.srcHigh, flow.srcLow),
        address(flow.ipVersion, flow.dstHigh, flow.dstLow),
        "" + flow.srcPort,
        flow.isIcmp() ? (flow.dstPort >> 8) + "." + (flow.dstPort & 0xff) : "" + flow.dstPort,
        flow.srcAs + "|" + flow.dstAs,
        flow.packets + "|" + flow.bytes + "|" + flow.flows,
        flow.inputInterface + "|" + flow.outputInterface + "|" + flow.tos,
        flags);
  }

  private static String time(long millis) {
    return TIME.format(Instant.ofEpochMilli(millis));
  }

  private static String address(int version, long high, long low) {
    String prefix = new Prefix(Math.max(version, 4), high, low, version == 6 ? 128 : 32).toString();
    return prefix.substring(0, prefix.indexOf('/'));
  }
}
