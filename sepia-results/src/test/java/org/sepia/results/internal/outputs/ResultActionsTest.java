package org.sepia.results.internal.outputs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.results.internal.outputs.ResultActionsFixture.hour;
import static org.sepia.results.internal.store.SampleConclusions.TOTAL;
import static org.sepia.results.internal.store.SampleConclusions.events;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.protocol.Input;
import org.sepia.results.internal.history.LocalValue;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.ResultStore;
import org.sepia.results.internal.store.SampleConclusions;
import org.sepia.results.internal.store.Span;

class ResultActionsTest {
  private static final String LIST =
      """
      own-prefixes = ["203.0.113.0/24"]
      [outputs.firewall]
      type = "address-list"
      jobs = ["scanners"]
      path = "list.txt"
      """;

  private final Path folder;

  ResultActionsTest(@TempDir Path folder) {
    this.folder = folder;
  }

  @Test
  void jsonLinesHoldTheChosenJobsFinalConclusionsAndMayBeRotated() throws IOException {
    ResultActionsFixture fixture =
        new ResultActionsFixture(
            folder, "[outputs.log]\ntype = 'json-lines'\npath = 'out/log'\njobs = 'total'");
    fixture.conclude(new Conclusion.Failed(hour(0), TOTAL, "Not yet.", true));
    fixture.sum(0, 1, 2, 3);
    fixture.conclude(events(hour(0), 3, "192.0.2.1"));
    fixture.conclude(new Conclusion.Failed(hour(1), TOTAL, "Too few.", false));
    assertThat(fixture.lines("out/log"))
        .containsExactly(
            fixture.lines("results/total/20260101T000000Z.json").get(0),
            fixture.lines("results/total/20260101T010000Z.json").get(0));
    assertThat(
            PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("out/log"))))
        .isEqualTo("rw-------");
    Files.move(folder.resolve("out/log"), folder.resolve("out/log.1"));
    fixture.sum(2, 4, 5, 6);
    assertThat(fixture.lines("out/log")).singleElement().asString().contains("[4,5,6]");
  }

  @Test
  void oneTableHoldsEveryJobAndNoFormula() throws IOException {
    ResultActionsFixture fixture =
        new ResultActionsFixture(folder, "[outputs.sheet]\ntype = 'csv'\npath = 'all.csv'");
    fixture.sum(0, 4, 0, 6);
    fixture.conclude(events(hour(0), 3, "=1+1", "a;@b"));
    fixture.conclude(events(hour(1), 3));
    fixture.conclude(new Conclusion.Failed(hour(1), TOTAL, "-1 peers", false));
    long[] ports = new long[100];
    ports[53] = 9;
    fixture.conclude(SampleConclusions.value(hour(2), TOTAL, Map.of("values", ports)));
    fixture.conclude(SampleConclusions.value(hour(3), TOTAL, Map.of("entropy", 0.5)));
    assertThat(folder.resolve("all.csv"))
        .hasContent(
            """
            "window","job","inputs","field","item","value","peers","reporters","version"
            "2026-01-01T00:00:00Z","total",4,"values",0,4,"","",1
            "2026-01-01T00:00:00Z","total",4,"values",1,0,"","",1
            "2026-01-01T00:00:00Z","total",4,"values",2,6,"","",1
            "2026-01-01T00:00:00Z","scanners",4,"events","'=1+1",7,3,"",1
            "2026-01-01T00:00:00Z","scanners",4,"events","a;'@b",7,3,"",1
            "2026-01-01T01:00:00Z","scanners",4,"","","","","",1
            "2026-01-01T01:00:00Z","total",0,"reason","","'-1 peers","","",1
            "2026-01-01T02:00:00Z","total",4,"values",53,9,"","",1
            "2026-01-01T03:00:00Z","total",4,"entropy","",0.5,"","",1
            """);
  }

  @Test
  void anOutputThatCannotBeWrittenHoldsUpNoOtherAndCatchesUpAfterARestart() throws IOException {
    Path obstacle = Files.createDirectory(folder.resolve("one"));
    ResultActionsFixture fixture =
        new ResultActionsFixture(
            folder,
            "[outputs.one]\ntype = 'json-lines'\npath = 'one'\n[outputs.two]\ntype = 'json-lines'\npath = 'two'");
    fixture.sum(0, 1, 1, 1);
    fixture.sum(1, 2, 2, 2);
    fixture.pass(1);
    assertThat(fixture.lines("two")).hasSize(2);
    assertThat(fixture.problems())
        .singleElement()
        .asString()
        .contains("output one will be tried again");
    assertThat(fixture.metrics()).contains("sepia_input_output_pending{output=\"one\"} 2.0");
    Files.delete(obstacle);
    fixture.restart();
    fixture.pass(1);
    assertThat(fixture.lines("one")).isEqualTo(fixture.lines("two"));
    assertThat(fixture.problems()).isEmpty();
  }

  @Test
  void metricsShowTheLatestAggregateAndNeitherKeysNorOurValues() throws IOException {
    ResultActionsFixture fixture =
        new ResultActionsFixture(folder, "[outputs.graphs]\ntype = 'metrics'");
    fixture.journal.history().keep(hour(1), TOTAL, LocalValue.of(TOTAL, Input.vector(77, 0, 0)));
    fixture.sum(1, 90, 2, 3);
    fixture.sum(0, 1, 1, 1);
    fixture.conclude(new Conclusion.Failed(hour(2), TOTAL, "Too few.", false));
    fixture.conclude(events(hour(1), 3, "192.0.2.1", "192.0.2.2"));
    String before = fixture.metrics();
    assertThat(before)
        .contains(
            "sepia_aggregate{job_name=\"total\",series=\"position 0\"} 90.0",
            "sepia_aggregate{job_name=\"scanners\",series=\"events\"} 2.0",
            "sepia_aggregate_inputs{job_name=\"total\"} 4.0",
            "sepia_aggregate_timestamp_seconds{job_name=\"total\"} 1.7672328E9")
        .doesNotContain("192.0.2", "77");
    fixture.restart();
    fixture.pass(1);
    assertThat(fixture.metrics()).isEqualTo(before);
  }

  @Test
  void noAggregateIsServedUnasked() throws IOException {
    ResultActionsFixture fixture = new ResultActionsFixture(folder, "");
    fixture.sum(0, 1, 2, 3);
    fixture.pass(1);
    assertThat(fixture.metrics()).doesNotContain("sepia_aggregate{");
  }

  @Test
  void aListHoldsOnlyPublicAddressesThatAreNotSpared() throws IOException {
    ResultActionsFixture fixture =
        new ResultActionsFixture(folder, LIST + "allow = ['198.51.100.53/32']");
    fixture.conclude(
        events(
            hour(0),
            3,
            "192.0.2.1",
            "192.0.2.2:22",
            "[2001:db8::1]:443",
            "192.0.2.128/25",
            "198.51.100.53",
            "198.51.100.53:53",
            "::ffff:198.51.100.53",
            "198.51.100.0/24",
            "203.0.113.9",
            "10.1.2.3",
            "127.0.0.1",
            "fe80::1",
            "224.0.0.1",
            "0.0.0.0/0",
            "198.18.0.0/15",
            "2000::/3",
            "80",
            "host.example.org",
            "192.0.2.7\nflush ruleset"));
    assertThat(fixture.lines("list.txt"))
        .containsExactlyInAnyOrder("192.0.2.1", "192.0.2.2", "2001:db8::1", "192.0.2.128/25");
  }

  @Test
  void anAddressExpiresUnlessItIsRevealedAgainAlsoAcrossARestart() throws IOException {
    ResultActionsFixture fixture = new ResultActionsFixture(folder, LIST + "expiry = '90m'");
    fixture.pass(1);
    assertThat(fixture.lines("list.txt")).isEmpty();
    fixture.conclude(events(hour(0), 3, "192.0.2.1", "192.0.2.2"));
    fixture.conclude(events(hour(1), 3, "192.0.2.2"));
    fixture.restart();
    fixture.pass(30 * 60 - 1);
    assertThat(fixture.lines("list.txt")).containsExactly("192.0.2.1", "192.0.2.2");
    fixture.pass(1);
    assertThat(fixture.lines("list.txt")).containsExactly("192.0.2.2");
    fixture.restart();
    fixture.pass(3600);
    assertThat(fixture.lines("list.txt")).isEmpty();
  }

  @Test
  void aListKeepsTheNewestOfThoseThatEnoughPeersReported() throws IOException {
    ResultActionsFixture fixture =
        new ResultActionsFixture(folder, LIST + "expiry = '1d'\nmin-peers = 4\nmax-entries = 2");
    fixture.conclude(events(hour(0), 4, "192.0.2.9"));
    fixture.conclude(events(hour(1), 4, "192.0.2.2", "192.0.2.3"));
    fixture.conclude(events(hour(2), 3, "192.0.2.4"));
    assertThat(fixture.lines("list.txt")).containsExactly("192.0.2.2", "192.0.2.3");
  }

  @Test
  void retentionCountsBackFromTheLatestResultAndNotFromTheClock() throws IOException {
    ResultActionsFixture fixture = new ResultActionsFixture(folder, "retention = '1d'");
    for (int hour : List.of(0, 175, 176, 200)) {
      fixture.sum(hour, 1, 2, 3);
    }
    fixture.pass(1);
    fixture.pass(Duration.ofDays(3650).toSeconds());
    assertThat(fixture.journal.results().list(null, Span.ALWAYS, 9))
        .extracting(ResultStore.Entry::window)
        .containsExactly(hour(176).start(), hour(200).start());
    assertThat(folder.resolve("results/total").toFile().list()).hasSize(4);
    assertThat(fixture.journal.history().snapshots("total", Span.ALWAYS)).hasSize(2);
    assertThat(fixture.journal.history().job("total", Span.of(SampleConclusions.START))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          retention = '1h'                                                  | 4 | within a day
          [outputs.x]; path = 'a'                                           | 4 | has no type
          [outputs.x]; type = 'mail'                                        | 5 | cannot be 'mail'
          [outputs.x]; type = 'csv'                                         | 4 | has no path
          [outputs.x]; type = 'csv'; file = 'a'                             | 6 | there is no key
          [outputs.x]; type = 'csv'; path = 'peer.toml'                     | 6 | own files
          [outputs.x]; type = 'csv'; path = 'state/input-peer.sqlite'       | 6 | own files
          [outputs.x]; type = 'csv'; path = 'a'; jobs = 'totl'              | 7 | no job "totl"
          [outputs.x]; type = 'csv'; path = 'a'; [outputs.y]; type = 'csv'; path = './a' | 9 | another output
          [outputs.x]; type = 'webhook'; url = 'http://host.invalid/secret' | 6 | use https://
          [outputs.x]; type = 'webhook'; url = 'https://a:secret@host.invalid' | 6 | token-file
          [outputs.x]; type = 'webhook'; url = 'a secret'                   | 6 | no URL
          monitor = 'off'; [outputs.x]; type = 'metrics'                    | 6 | monitor
          [outputs.x]; type = 'address-list'; path = 'a'                    | 4 | has no jobs
          [outputs.x]; type = 'address-list'; path = 'a'; jobs = 'scanners' | 5 | own-prefixes
          own-prefixes = '192.0.2.0/24'; [outputs.x]; type = 'address-list'; path = 'a'; jobs = 'total' | 8 | reveals no addresses
          [outputs.x]; type = 'csv'; path = 'a'; jobs = 'answers'           | 7 | gives answers
          [outputs.x]; type = 'csv'; path = 'a'; carry = 'sightings'        | 7 | there is no key
          [outputs.x]; type = 'json-lines'; path = 'a'; expiry = '1h'       | 7 | no effect
          [outputs.x]; type = 'json-lines'; path = 'a'; carry = ['results', 'anomalies'] | 7 | alone
          [outputs.x]; type = 'json-lines'; path = 'a'; carry = 'sightings'; jobs = 'total' | 8 | reveals no
          [outputs.x]; type = 'syslog'; url = 'tcp://host.invalid:514'      | 6 | use tls://
          [outputs.x]; type = 'syslog'; url = 'localhost'                   | 6 | use tls://
          [outputs.x]; type = 'syslog'; url = 'tcp://localhost'             | 6 | no port
          [outputs.x]; type = 'syslog'; url = 'tls://localhost:1'; carry = 'results' | 7 | cannot carry
          [outputs.x]; type = 'webhook'; url = 'https://host.invalid'; ca-file = 'peer.toml' | 7 | no certificate
          [outputs.x]; type = 'stix'; path = 'a'; jobs = 'scanners'         | 5 | own-prefixes
          own-prefixes = '192.0.2.0/24'; [outputs.x]; type = 'misp'; jobs = 'scanners'; path = '.' | 8 | own files
          own-prefixes = '192.0.2.0/24'; [outputs.x]; type = 'misp'; jobs = 'scanners'; path = 'a'; allow = '*.a.org' | 9 | neither
          own-prefixes = '192.0.2.0/24'; [outputs.x]; type = 'rpz'; jobs = 'scanners'; path = 'a'; zone = 'a b' | 9 | no name
          own-prefixes = '192.0.2.0/24'; [outputs.x]; type = 'rpz'; jobs = 'scanners'; path = 'a'; zone = 'a' | 5 | your own names
          """)
  void aMistakeIsRefusedWithItsLine(String lines, int line, String cause) {
    assertThatThrownBy(() -> new ResultActionsFixture(folder, lines.replace("; ", "\n")))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("line " + line, cause)
        .hasMessageNotContaining("/secret")
        .hasMessageNotContaining("secret@");
  }
}
