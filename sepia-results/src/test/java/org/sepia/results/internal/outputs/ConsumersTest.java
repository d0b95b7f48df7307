package org.sepia.results.internal.outputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.results.internal.outputs.ResultActionsFixture.hour;
import static org.sepia.results.internal.outputs.ResultActionsFixture.sources;
import static org.sepia.results.internal.store.SampleConclusions.events;
import static org.sepia.testsupport.Need.NAMED_CHECKZONE;
import static org.sepia.testsupport.Need.PYMISP;
import static org.sepia.testsupport.Need.RSYSLOGD;
import static org.sepia.testsupport.Need.STIX2;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.results.internal.store.Json;
import org.sepia.testsupport.Need;
import org.sepia.testsupport.Needs;
import org.sepia.testsupport.Waiting;

/** Each output, as the program that it is meant for reads it. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ConsumersTest {
  private static final String SHA_256 = "ab".repeat(32);
  private static final String QUOTING_URL = "https://bad.example.net/a'b\\c?d=e|f";

  /** The longest that fits before ".sepia.rpz", and one letter more. */
  private static final String LONG_NAME = ("a".repeat(57) + ".").repeat(4) + "example.net";

  private static final List<String> TYPED =
      List.of(
          "192.0.2.1",
          "192.0.2.2:22",
          "192.0.2.128/25",
          "2001:db8::1",
          "2001:db8:7::/48",
          "bad.example.net",
          "_x.example.net:53",
          LONG_NAME,
          "b" + LONG_NAME,
          QUOTING_URL,
          SHA_256);

  /** Each would mean something else in one of the syntaxes. */
  private static final List<String> TEXT =
      List.of(
          "x'] OR [ipv4-addr:value ISSUBSET '0.0.0.0/0",
          "ends in \\",
          "a\n$INCLUDE other.zone\n* CNAME .",
          "*.example.net",
          "1.0.0.0.0.rpz-ip",
          "ns.example.net.rpz-nsdname",
          "a|b src=198.51.100.1 cs2=other",
          "\"quoted\" Z\u00fcrich",
          "::1-::ffff:192.0.2.1",
          "443");

  private final Path folder;

  ConsumersTest(@TempDir Path folder) {
    this.folder = folder;
  }

  private ResultActionsFixture reveal(String outputs) throws IOException {
    ResultActionsFixture peer = new ResultActionsFixture(folder, outputs);
    peer.conclude(
        events(hour(0), 3, Stream.concat(TYPED.stream(), TEXT.stream()).toArray(String[]::new)));
    peer.conclude(sources(0, "198.51.100.7"));
    peer.conclude(sources(1, "198.51.100.7"));
    return peer;
  }

  private ResultActionsFixture list() throws IOException {
    return reveal(KeyListTest.lists("['scanners', 'sources']", "expiry = '1d'"));
  }

  private String run(ProcessBuilder command) throws IOException, InterruptedException {
    Path errors = folder.resolve("errors");
    Process process = command.redirectError(errors.toFile()).start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(() -> out + Assertions.contentOf(errors.toFile())).isZero();
    return out;
  }

  private List<JsonNode> python(Need library, String script, String output) throws Exception {
    String source = Resources.toString(Resources.getResource(ConsumersTest.class, script), UTF_8);
    return run(library.command("-c", source, folder.resolve(output)))
        .lines()
        .map(Json::parse)
        .toList();
  }

  private static List<String> fields(List<JsonNode> rows, String... names) {
    return rows.stream()
        .map(
            row ->
                Stream.of(names)
                    .map(name -> row.required(name).asText())
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  @Test
  @Needs(STIX2)
  void stix2ReadsTheBundleAndEachKeyIsOneValueInItsPattern() throws Exception {
    list();
    List<JsonNode> read = python(STIX2, "read_stix.py", "stix");
    List<String> expected =
        Lists.newArrayList(
            "ipv4-addr:value = 192.0.2.1",
            "network-traffic:src_ref.value = 192.0.2.2; network-traffic:src_port = 22; network-traffic:dst_ref.value = 192.0.2.2; network-traffic:dst_port = 22",
            "ipv4-addr:value ISSUBSET 192.0.2.128/25",
            "ipv6-addr:value = 2001:db8::1",
            "ipv6-addr:value ISSUBSET 2001:db8:7::/48",
            "domain-name:value = bad.example.net",
            "network-traffic:src_ref.value = _x.example.net; network-traffic:src_port = 53; network-traffic:dst_ref.value = _x.example.net; network-traffic:dst_port = 53",
            "domain-name:value = " + LONG_NAME,
            "domain-name:value = b" + LONG_NAME,
            "url:value = " + QUOTING_URL,
            "file:hashes.SHA-256 = " + SHA_256,
            "ipv4-addr:value = 198.51.100.7");
    TEXT.forEach(key -> expected.add("x-sepia-key:value = " + key));
    assertThat(fields(read, "comparisons")).containsExactlyInAnyOrderElementsOf(expected);
    // The identifier is Python's uuid5 of the documented name, and must be the same in every
    // release.
    assertThat(
            fields(
                read,
                "name",
                "documented_id",
                "markings",
                "first_seen",
                "last_seen",
                "count",
                "valid_until"))
        .contains(
            "198.51.100.7 true TLP:AMBER,TLP:AMBER+STRICT 2026-01-01T00:00 2026-01-01T02:00 2 2026-01-02T02:00",
            "192.0.2.1 true TLP:AMBER 2026-01-01T00:00 2026-01-01T01:00 1 2026-01-02T01:00");
  }

  @Test
  @Needs(PYMISP)
  void pyMispReadsTheFeedAndWouldWriteTheSameManifest() throws Exception {
    ResultActionsFixture peer = list();
    peer.conclude(events(hour(-22), 3, "192.0.2.99"));
    peer.pass(3600);
    List<JsonNode> read = python(PYMISP, "read_misp.py", "misp");
    List<String> expected =
        Lists.newArrayList(
            "ip-dst 192.0.2.1",
            "ip-dst|port 192.0.2.2|22",
            "ip-dst 192.0.2.128/25",
            "ip-dst 2001:db8::1",
            "ip-dst 2001:db8:7::/48",
            "domain bad.example.net",
            "hostname|port _x.example.net|53",
            "domain " + LONG_NAME,
            "domain b" + LONG_NAME,
            "url " + QUOTING_URL,
            "sha256 " + SHA_256,
            "ip-src 198.51.100.7",
            "ip-dst 192.0.2.99");
    TEXT.forEach(key -> expected.add("text " + key));
    assertThat(fields(read, "type", "value")).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(fields(read, "value", "tag", "first_seen", "last_seen", "deleted", "to_ids"))
        .contains(
            "198.51.100.7 tlp:amber+strict 2026-01-01T00:00 2026-01-01T02:00 false false",
            "192.0.2.99 tlp:amber 2025-12-31T02:00 2025-12-31T03:00 true false");
  }

  @Test
  @Needs(NAMED_CHECKZONE)
  void bindLoadsTheZoneWithOneRuleForEachAddressAndName() throws Exception {
    list();
    String zone =
        run(
            NAMED_CHECKZONE.command(
                "-q", "-k", "fail", "-o", "-", "sepia.rpz", folder.resolve("rpz")));
    assertThat(zone.lines().filter(line -> !line.startsWith("sepia.rpz.")))
        .map(line -> line.replaceFirst("\\.sepia\\.rpz\\.\\s+60 IN CNAME\\s+\\.$", ""))
        .containsExactlyInAnyOrder(
            "32.1.2.0.192.rpz-ip",
            "32.2.2.0.192.rpz-ip",
            "25.128.2.0.192.rpz-ip",
            "32.7.100.51.198.rpz-ip",
            "128.1.zz.db8.2001.rpz-ip",
            "48.zz.7.db8.2001.rpz-ip",
            "bad.example.net",
            "_x.example.net",
            LONG_NAME);
    assertThat(folder.resolve("rpz")).content().contains("TLP:AMBER+STRICT");
  }

  @Test
  @Needs(RSYSLOGD)
  void rsyslogParsesEachAnnouncementAsOneMessageInCef() throws Exception {
    Path port = folder.resolve("port");
    Path log = Files.createFile(folder.resolve("log"));
    Path configuration =
        Files.writeString(
            folder.resolve("rsyslog.conf"),
            """
            module(load="imtcp")
            module(load="mmnormalize")
            input(type="imtcp" address="127.0.0.1" port="0" listenPortFileName="%s")
            template(name="parsed" type="string" string="%%$!cef%%\\n")
            if $hostname == "a" and $app-name == "sepia" and $syslogfacility-text == "local0" then {
              action(type="mmnormalize" rule=["rule=:%%cef:cef%%"])
              action(type="omfile" file="%s" template="parsed")
            }
            """
                .formatted(port, log));
    Process rsyslog =
        RSYSLOGD
            .command("-n", "-f", configuration, "-i", folder.resolve("pid"))
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("rsyslog.out").toFile())
            .start();
    try {
      Waiting.await(() -> port.toFile().length() > 0 || !rsyslog.isAlive());
      ResultActionsFixture peer =
          reveal(
              "[outputs.siem]\ntype = 'syslog'\nurl = 'tcp://127.0.0.1:%s'"
                  .formatted(Files.readString(port).strip()));
      NewsTest.incident(peer, 62, hour -> 100);
      peer.await(
          () -> Assertions.contentOf(log.toFile(), UTF_8).matches("(?s).*anomaly-ended.*\n"));
    } finally {
      rsyslog.destroy();
      rsyslog.waitFor();
    }
    Map<String, List<JsonNode>> byClass =
        Files.readAllLines(log).stream()
            .map(Json::parse)
            .collect(
                Collectors.groupingBy(
                    cef -> cef.required("SignatureID").asText(),
                    Collectors.mapping(cef -> cef.required("Extensions"), Collectors.toList())));
    List<JsonNode> sightings = byClass.get("sighting");
    assertThat(fields(sightings, "cs4"))
        .containsExactlyElementsOf(Iterables.concat(TYPED, TEXT, List.of("198.51.100.7")));
    assertThat(
            fields(
                sightings.stream().filter(one -> one.has("src")).toList(),
                "src",
                "cs2",
                "cs3",
                "cn1",
                "start",
                "deviceCustomDate1"))
        .containsExactly("198.51.100.7 sources TLP:AMBER+STRICT 3 1767225600000 1767315600000");
    assertThat(fields(byClass.get("anomaly-began"), "cs4", "cs5", "cs6", "cfp1"))
        .containsExactly("position 0 aggregate up 9000.0");
    assertThat(fields(byClass.get("anomaly-ended"), "externalId"))
        .isEqualTo(fields(byClass.get("anomaly-began"), "externalId"));
  }
}
