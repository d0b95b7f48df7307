package org.sepia.capture.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.testsupport.Need.CORPUS;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.FlowFiles;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.capture.internal.source.Inspection;
import org.sepia.capture.internal.source.Source;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

/** What real logs do that breaks readers, numbered as in the corpus's list. */
class LogPitfallsTest {
  private static final Clock NOW =
      Clock.fixed(Instant.parse("2026-01-05T00:00:00Z"), ZoneOffset.UTC);
  private static final LogTime UTC = new LogTime(ZoneOffset.UTC, null, NOW);
  private static final String RULE = " [**] [1:366:11] PING [**] [Priority: 3] ";
  private static final String ALERT =
      """
      {"timestamp":"2026-01-01T08:00:00.250000+0800","event_type":"alert","src_ip":"192.0.2.1",\
      "dest_ip":"192.0.2.2","proto":"TCP","dest_port":22,"flow":{"bytes_toserver":9},\
      "alert":{"signature_id":7,"severity":2}}""";

  private record Read(List<FlowRecord> records, long skipped, List<String> warnings) {
    FlowRecord only() {
      assertThat(skipped).as("%s", warnings).isZero();
      return Iterables.getOnlyElement(records);
    }
  }

  @Test
  @Needs(CORPUS)
  void theTotalsOfEveryTextInTheCorpusAreTheExpectedOnes() throws Exception {
    List<String> rows =
        Files.readAllLines(Corpus.file("expected.tsv")).stream()
            .filter(row -> row.matches("(nfdump-text|snort|suricata|zeek)/.*"))
            .toList();
    assertThat(rows).isNotEmpty();
    for (String line : rows) {
      List<String> row = Splitter.on('\t').splitToList(line);
      Inspection seen = Inspection.of(List.of(Corpus.file(row.get(0))));
      long[] totals = {
        seen.records(),
        seen.packets(),
        seen.bytes(),
        seen.tcpRecords(),
        seen.udpRecords(),
        seen.distinctDstPorts()
      };
      assertThat(totals)
          .as(row.get(0))
          .containsExactly(
              row.subList(1, 7).stream()
                  .mapToLong(cell -> cell.isEmpty() ? 0 : Long.parseLong(cell))
                  .toArray());
      assertThat(seen.skipped()).as(row.get(0)).isEqualTo(row.get(0).contains("cut-line") ? 1 : 0);
    }
  }

  @Test
  @Needs(CORPUS)
  void pitfall16CsvColumnsAreFoundByName() throws Exception {
    Read own = read("bytes, dstPort,proto,srcAddr\n  540,   8.0,ICMP ,192.0.2.1\n");
    assertThat(own.only().dstPort).isEqualTo(2048);
    assertThat(own.only().bytes).isEqualTo(540);
    assertThat(own.warnings()).singleElement().asString().contains("dstAddr, packets, srcPort");

    String old = Files.readString(Corpus.file("nfdump-text/mixed-1.7.1.csv"));
    Read joined = read(old.substring(old.indexOf('\n') + 1) + old);
    assertThat(joined.records()).hasSize(2 * 518);
    assertThat(joined.skipped()).isZero();
  }

  @Test
  @Needs(CORPUS)
  void pitfall17EveryJsonLayoutGivesTheFlowsOfTheBinaryFile() throws Exception {
    List<String> expected = described(FlowFiles.flows(Corpus.file("nfcapd/mixed-v2-lz4.nfcapd")));
    for (String name :
        List.of("1.6.22.json", "1.7.1.json", "1.7.8.json", "1.7.8.ndjson", "1.7.8.csv")) {
      String text = Files.readString(Corpus.file("nfdump-text/mixed-" + name));
      assertThat(described(read(text).records())).as(name).isEqualTo(expected);
    }
    String array = Files.readString(Corpus.file("nfdump-text/mixed-1.7.1.json"));
    assertThat(described(read(array.replaceAll("\\s", "")).records())).isEqualTo(expected);
    assertThat(described(read(array.replaceAll("[\\[\\]]|(?<=}),", "")).records()))
        .isEqualTo(expected);
    assertThat(read("[\nNo matching flows\n\n]\n")).isEqualTo(new Read(List.of(), 0, List.of()));

    Read cut = read(array.substring(0, 100) + "\n" + array);
    assertThat(cut.skipped()).isEqualTo(1);
    assertThat(cut.records()).hasSize(518);
  }

  @Test
  void pitfall18PrintedTimesAreInTheZoneThatIsSet() throws Exception {
    byte[] csv =
        "ts,te,td,sa\n2025-07-01 12:00:00,2025-07-01 12:00:01,1.260,192.0.2.1\n".getBytes(UTF_8);
    FlowRecord flow = read(csv, new LogTime(ZoneId.of("Europe/Zurich"), null, NOW)).only();
    assertThat(start(flow)).isEqualTo("2025-07-01T10:00:00Z");
    assertThat(flow.endMillis - flow.startMillis).isEqualTo(1260);
  }

  @Test
  void pitfall21BadEveLinesAreSkippedAndCounted() throws Exception {
    Read read =
        read(
            String.join(
                "\n",
                "{\"timestamp\":\"2026-01-01T00:00:00+0000\",\"event_type\":\"stats\"}",
                ALERT.substring(0, 70),
                ALERT + ALERT,
                ALERT.replace("2026-01-01", "2026-02-30"),
                ALERT.replace("2026", "4821"),
                ALERT.replace("22", "9".repeat(Entries.LONGEST)),
                "{\"a\":" + "[".repeat(100_000),
                "Jan  1 08:00:00 sensor suricata[1]: " + ALERT));
    assertThat(read.skipped()).isEqualTo(6);
    assertThat(read.warnings())
        .singleElement()
        .asString()
        .contains("(6), the first is line 2: its JSON is cut off");
    FlowRecord alert = Iterables.getOnlyElement(read.records());
    assertThat(start(alert)).isEqualTo("2026-01-01T00:00:00.250Z");
    assertThat(List.of(alert.signature, alert.severity, alert.bytes))
        .isEqualTo(List.of("1:7", 2, 0L));
  }

  @ParameterizedTest
  @CsvSource({
    "12/28,,2025-12-28", "01/02,,2026-01-02", "02/29,,2024-02-29", "12/28,2019,2019-12-28",
    "08/02/2014,,2014-08-02", "05/10/21,,2021-05-10", "21/05/10,,2021-05-10",
        "11/05/10,2011,2011-05-10"
  })
  void pitfall22TheYearIsMissingOrInVaryingPlaces(String date, @Nullable Integer year, String day)
      throws Exception {
    String line = date + "-12:00:00.000000" + RULE + "{ICMP} 192.0.2.1 -> 192.0.2.2";
    FlowRecord alert = read(line.getBytes(UTF_8), new LogTime(ZoneOffset.UTC, year, NOW)).only();
    assertThat(start(alert)).isEqualTo(day + "T12:00:00Z");
  }

  @ParameterizedTest
  @CsvSource({
    "TCP,2001:db8::1:80,1,80",
    "ICMP,2001:db8::1:80,65664,0",
    "UDP,2001:db8:0:0:0:0:0:1,1,0",
    "IPv6-ICMP,2001:0db8:0000:0000:0000:0000:0000:0001:1,1,257",
    "PROTO:047,2001:db8::1,1,0"
  })
  void pitfall22APortIsSplitOffOnlyWhereThereIsOne(String protocol, String end, long low, int port)
      throws Exception {
    FlowRecord alert =
        read("01/02-12:00:00.0" + RULE + "{" + protocol + "} " + end + " -> " + end).only();
    assertThat(alert.dstLow).isEqualTo(low);
    assertThat(alert.dstPort).isEqualTo(port);
  }

  @Test
  void pitfall23ZeeksBytesAreThoseOfIp() throws Exception {
    String log =
        "#fields\tts\torig_bytes\tresp_bytes\torig_ip_bytes\tresp_ip_bytes\n1.0\t4000000000\t7\t40\t-\n";
    assertThat(read(log).only().bytes).isEqualTo(40);
  }

  @Test
  void pitfall24ZeeksColumnsAndTimesVary() throws Exception {
    Read read =
        read(
            """
            #fields\tts\tproto\tconn_state
            1.5\ttcp\tSF
            #fields\tconn_state\tip_proto\tproto\tts
            OTH\t47\tunknown_transport\t2.5
            {"ts":3.5,"proto":"udp","conn_state":"S0"}
            {"ts":"1970-01-01T00:00:04.500000Z","proto":"icmp","id.orig_h":"::1","conn_state":"OTH"}
            """);
    assertThat(read.records().stream().map(flow -> flow.protocol + "@" + flow.startMillis))
        .containsExactly("6@1500", "47@2500", "17@3500", "58@4500");
  }

  @Test
  @Needs(CORPUS)
  void textAsPeopleSaveItGivesTheCleanResult() throws Exception {
    for (String name :
        List.of(
            "nfdump-text/mixed-1.7.1.csv",
            "nfdump-text/mixed-1.7.8.json",
            "zeek/conn-web-browsing.log",
            "snort/snort3-fast.log",
            "suricata/eve-utc-offsets.json")) {
      String text = Files.readString(Corpus.file(name));
      List<String> clean = described(read(text).records());
      for (String charset : List.of("UTF-8", "UTF-16LE", "UTF-16BE")) {
        for (String saved :
            List.of("\uFEFF" + text, text.replace("\n", "\r\n\r\n"), text.replace('\n', '\r'))) {
          Read read = read(saved.getBytes(Charset.forName(charset)), UTC);
          assertThat(described(read.records())).as("%s in %s", name, charset).isEqualTo(clean);
          assertThat(read.skipped()).isZero();
        }
      }
      assertThat(described(read("\0".repeat(101) + text).records())).isEqualTo(clean);
    }
    assertThat(
            read("\"PROTO\";\"srcAddr\";\"Bytes\"\n\"6\";\"192.0.2.1\";\"1.2E+03\"\n;;\n")
                .only()
                .bytes)
        .isEqualTo(1200);
  }

  @Test
  void whatASpreadsheetHasChangedIsReadOrReported() throws Exception {
    Read csv = read("ts,td,sa\n2025/07/01 12:00:00,6.20E-01,192.0.2.1\n40358.82,1,192.0.2.1\n");
    assertThat(csv.records().stream().map(flow -> flow.endMillis - flow.startMillis))
        .containsExactly(620L);
    assertThat(csv.skipped()).isEqualTo(1);
    assertThat(read("#fields\tts\tconn_state\n#N/A\tSF\n1.5\tSF\n").skipped()).isEqualTo(1);
    assertThat(
            read("```json\n[\n{\n\"src4_addr\": \"192.0.2.1\",\n\"proto\": 6\n}]\n```\n").records())
        .hasSize(1);
  }

  @Test
  void aFileOfBadLinesIsNoQuietNetwork() {
    assertThatThrownBy(() -> read("proto,srcAddr,bytes\n6,192.0.2.1,1.000\n"))
        .hasMessageStartingWith("log, line 2: its in_bytes is not a whole number");
    assertThatThrownBy(() -> read("#separator \\x09\n#fields\tts\turi\n"))
        .hasMessageContaining("a Zeek log other than conn, notice and dns");
  }

  private static String start(FlowRecord record) {
    return Instant.ofEpochMilli(record.startMillis).toString();
  }

  private static List<String> described(List<FlowRecord> flows) {
    return flows.stream()
        .map(
            f ->
                List.of(
                        f.startMillis,
                        f.endMillis,
                        f.protocol,
                        f.srcHigh,
                        f.srcLow,
                        f.dstHigh,
                        f.dstLow,
                        f.srcPort,
                        f.dstPort,
                        f.packets,
                        f.bytes,
                        f.flows,
                        f.signature)
                    .toString())
        .sorted()
        .toList();
  }

  private static Read read(String text) throws BadInputException {
    return read(text.getBytes(UTF_8), UTC);
  }

  private static Read read(byte[] bytes, LogTime time) throws BadInputException {
    List<FlowRecord> records = new ArrayList<>();
    try (Source source = Source.of("log", new ByteArrayInputStream(bytes), TableOptions.DEFAULT)) {
      FlowReader reader = source.flows(time);
      for (FlowRecord flow = new FlowRecord(); reader.next(flow); flow = new FlowRecord()) {
        records.add(flow);
      }
      return new Read(records, reader.skipped(), reader.warnings());
    }
  }
}
