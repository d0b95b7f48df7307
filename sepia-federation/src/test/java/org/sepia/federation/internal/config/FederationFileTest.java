package org.sepia.federation.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.federation.internal.config.TestFederation.edit;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;

class FederationFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          threshold = 1        | treshold = 1                | did you mean 'threshold'?
          threshold = 1        | threshold = "1"             | a whole number without quotes
          threshold = 1        | threshold = 2               | needs 5 privacy peers, and the file has 4
          format = 2           | format = 3                  | upgrade SEPIA
          window = "2s"        | window = "500ms"            | not a duration
          window = "2s"        | window = 2                  | a duration such as
          window = "2s"        | window = 2s                 | not TOML
          window = "2s"        | keep-shares = "2d"          | more than 300 windows
          window = "2s"        | keep-shares = "1m"          | make deadline shorter
          window = "2s"        | keep-results = "1m"         | before the shares
          name = "exchange"    | name = "../x"               | cannot be a name
          [jobs.ports]         | [job.ports]                 | did you mean 'jobs'?
          [jobs.ports]         | [jobs."a/b"]                | cannot be a name
          [input-peers.a]      | [input-peers.pp1]           | both a privacy peer and an input peer
          "Org pp2"            | "org  PP1"                  | holds the privacy peers pp1 and pp2
          127.0.0.1:7442       | 127.0.0.1                   | pp1 and pp2 have one address
          127.0.0.1:7442       | https://pp2.example.org     | not a host
          127.0.0.1:7442       | pp2.example.org:70000       | not a host
          protocol = "entropy" | protocol = "entorpy"        | did you mean 'entropy'?
          protocol = "entropy" | protokol = "entropy"        | did you mean 'protocol'?
          feature = "dst-port" | feature = "dst_port"        | did you mean 'dst-port'?
          feature = "dst-port" | q = 0\\nfeature = "dst-port" | q must be from 1 to 32
          max-value = 1000     | max_value = 1000            | did you mean 'max-value'?
          max-value = 1000     | max-events = 1000           | is for events
          max-value = 1000     | min-inputs = 1              | too low
          length = 4           | length = 4\\nlength = 5      | previously defined
          """)
  void aMistakeIsRefusedWithItsLine(String old, String mistake, String complaint)
      throws IOException {
    TestFederation setup = TestFederation.in(folder);
    int line = edit(setup.file(), old, mistake.replace("\\n", "\n"));
    assertThatThrownBy(setup::edition)
        .isInstanceOf(ConfigException.class)
        .hasMessageStartingWith(setup.file() + ", line ")
        .hasMessageContaining("line " + line)
        .hasMessageContaining(complaint);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void howAnEditorSavesTheFileChangesNothing(String charset) throws IOException {
    TestFederation setup = TestFederation.in(folder);
    Edition edition = setup.edition();
    String text = Files.readString(setup.file()).replace("\n", "  \r\n  ");
    for (String mark : List.of("", Character.toString(0xFEFF))) {
      Files.writeString(setup.file(), mark + text, Charset.forName(charset));
      assertThat(setup.edition()).isEqualTo(edition);
    }
  }

  @Test
  void whatIsNoFederationFileIsRefusedWithoutBeingQuoted() throws IOException {
    TestFederation setup = TestFederation.in(folder);
    Map<Path, String> complaints =
        Map.of(
            setup.home("a").resolve("a.key"), "this holds a private key",
            setup.home("a").resolve("a.card"), "a peer's file or card",
            Files.write(folder.resolve("huge"), new byte[(16 << 20) + 1]), "larger than 16 MiB",
            Files.write(folder.resolve("latin"), new byte[] {'#', '\n', '#', (byte) 0xFC, '\n'}),
                "line 2: this is not UTF-8",
            Files.write(folder.resolve("deep"), ("a = " + "[".repeat(50_000)).getBytes(UTF_8)),
                "not TOML",
            folder.resolve("absent"), "no such file");
    complaints.forEach(
        (file, complaint) ->
            assertThatThrownBy(() -> FederationFile.read(file))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(complaint));
  }

  @Test
  void aJobIsPrivateAndCheckedUnlessItSaysOtherwise() {
    TestFederation setup = TestFederation.in(folder);
    setup.addJob("scanners", "protocol=correlate feature=src-ip");
    List<JobTerms> jobs = setup.edition().jobs();
    assertThat(jobs).extracting(JobTerms::data).containsExactly("counts", "flows", "flows");
    assertThat(jobs.get(2).terms())
        .containsAllEntriesOf(
            Map.of(
                "min-inputs",
                "3",
                "verify",
                "true",
                "clip",
                "true",
                "options.min-peers",
                "3",
                "options.weights",
                "0",
                "options.reporters",
                "0"));
  }

  @ParameterizedTest
  @CsvSource({
    "1s, 2, 60, 3600",
    "5s, 5, 60, 18000",
    "5m, 60, 3600, 604800",
    "1d, 17280, 1036800, 1036800"
  })
  void theOtherTimesFollowFromTheWindow(String window, long deadline, long shares, long results)
      throws IOException {
    TestFederation setup = TestFederation.in(folder);
    edit(setup.file(), "\"2s\"", "'" + window + "'");
    Timing timing = setup.edition().timing();
    assertThat(
            Stream.of(timing.deadline(), timing.keepShares(), timing.keepResults())
                .map(Duration::toSeconds))
        .containsExactly(deadline, shares, results);
  }

  @Test
  void anOrganisationIsTheSameHoweverItsAccentsAreEncoded() throws IOException {
    TestFederation setup = TestFederation.in(folder);
    edit(setup.file(), "Org pp1", "Zürich");
    edit(setup.file(), "Org pp2", "Zu" + Character.toString(0x308) + "rich");
    assertThatThrownBy(setup::edition).hasMessageContaining("holds the privacy peers pp1 and pp2");
  }
}
