package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.files;
import static org.sepia.cli.Invocation.sepia;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.flow.NetworkContext;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.feed.JobInputs;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.inputpeer.internal.summary.NeverShare;

class AlertsTest {
  private static final String V6 = "2001:db8:1111:2222:3333:4444:5555:6666";
  private static final String EVE =
      """
      {"timestamp":"2026-01-31T12:00:00Z","event_type":"alert",ENDS,"alert":{"signature_id":7,"severity":1},"flow":{"bytes_toserver":60}}
      {"timestamp":"2026-01-31T12:00:00Z","event_type":"netflow",ENDS,"netflow":{"bytes":100}}
      {"timestamp":"2026-01-31T12:00:00Z","event_type":"flow",ENDS,"flow":{"bytes_toserver":100,"bytes_toclient":11}}
      """
          .replace(
              "ENDS",
              "\"src_ip\":\"192.0.2.1\",\"dest_ip\":\"198.51.100.1\",\"proto\":\"TCP\",\"dest_port\":22");
  private static final String FAST =
      "01/31-12:00:00.000000 [**] [1:7:2] Scan [**] [Priority: 3] {TCP} 192.0.2.1:999 -> 203.0.113.1:22\n";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "signature,1:7,3",
    "signature --count severity,1:7,10",
    "src-ip/24 --count alerts,192.0.2.0/24,3",
    "src-ip+dst-port --count alerts,192.0.2.1:22,3",
    "src-ip+signature,192.0.2.1+1:7,3",
    "signature+protocol+dst-port,1:7+6+22,3"
  })
  void aJobChoosesTheKeyAndTheWeight(String choice, String key, long weight) throws IOException {
    JsonNode event = only(choice, files(folder, EVE, FAST, EVE));
    assertThat(event.get("key").asText()).isEqualTo(key);
    assertThat(event.get("weight").asLong()).isEqualTo(weight);
  }

  @Test
  void theBytesOfAConnectionCountOnceWhateverElseEveSaysOfIt() throws IOException {
    assertThat(only("src-ip --count bytes", files(folder, EVE, EVE, EVE)).get("weight").asLong())
        .isEqualTo(333);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--feature src-ip --count alerts|Jan  1 00:00:01 h sshd[1]: Invalid user x from 192.0.2.9 from 192.0.2.1 port 1|192.0.2.1|3",
        "--pattern to=(?<key>\\S+).n=(?<weight>\\d+)|mail to=Bad.Example.COM n=2|bad.example.com|6",
        "--feature src-ip/24 --count alerts --pattern =(?<key>\\S+)|denied a=192.0.2.1|192.0.2.0/24|3",
        "--key-column c.ip --weight-column n|{\"c\":{\"ip\":\"192.0.2.1\"},\"n\":5}|192.0.2.1|15",
        "--feature domain --key-column q|{\"q\":\"A.example.\"}|a.example|3",
        "--feature domain|{\"ts\":1,\"trans_id\":1,\"query\":\"A.example\"}|a.example|3"
      })
  void anyLogGivesItsKeys(String options, String line, String key, long weight) throws IOException {
    JsonNode result =
        sepia("run correlate --min-peers 3 --json " + options, files(folder, line, line, line))
            .json();
    JsonNode event = Iterables.getOnlyElement(result.get("result").findParents("key"));
    assertThat(event.get("key").asText()).isEqualTo(key);
    assertThat(event.get("weight").asLong()).isEqualTo(weight);
  }

  private static JsonNode only(String choice, List<Path> files) throws IOException {
    JsonNode result = sepia("run correlate --min-peers 3 --json --feature " + choice, files).json();
    return Iterables.getOnlyElement(result.get("result").findParents("key"));
  }

  @Test
  void aCountThatAFileCannotHoldIsRefused() throws IOException {
    List<Path> files = files(folder, FAST, FAST, FAST);
    sepia("run correlate --feature src-ip", files).isRefused("holds alerts only");
    sepia("run correlate --feature signature --count bytes", files)
        .isRefused("no bytes of their own");
    sepia("run sum --feature volume --count alerts", files).isRefused("of flows, not of alerts");
    sepia("run correlate --feature volume+src-ip", files).isRefused("volume is not one");
  }

  @Test
  void inspectShowsTheTimesThatZoneAndYearGive() throws IOException {
    JsonNode seen =
        sepia("inspect --json --time-zone Asia/Tokyo --year 2020", files(folder, FAST)).json();
    assertThat(seen.get("first").asText()).isEqualTo("2020-01-31T03:00:00Z");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "signature",
        "src-ip+dst-port",
        "src-ip+signature",
        "dst-port+src-ip/32/128+src-as"
      })
  void aFederationsDefaultBoundsAdmitTheKeysAndExplainNamesThem(String feature) throws Exception {
    FederationFolder setup = FederationFolder.in(folder);
    setup
        .federation(
            "add --job alarms protocol=correlate min-peers=2 count=severity data=alerts feature="
                + feature)
        .text();
    JobTerms job =
        setup.edition().jobs().stream()
            .filter(each -> each.name().equals("alarms"))
            .findAny()
            .orElseThrow();
    Path log =
        Files.writeString(
            folder.resolve("log"), FAST + FAST.replace("192.0.2.1", V6).replace("203.0.113.1", V6));
    JobInputs inputs =
        new JobInputs(
            List.of(job),
            List.of(),
            new NeverShare(List.of()),
            NetworkContext.NONE,
            List.of(),
            TableOptions.DEFAULT);
    inputs.summaries().addFiles(log, null);
    Reading reading = inputs.finish("log");
    assertThat(reading.fits(job)).isTrue();
    assertThat(reading.shared(job).events().values().stream().mapToLong(n -> n).sum()).isEqualTo(4);
    assertThat(sepia("explain alarms -c", setup.home("a")).text().replaceAll("\\s+", " "))
        .contains("Records are grouped by", "for priority 1, 2 or 3");
  }
}
