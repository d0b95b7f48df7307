package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;

import com.google.common.net.InetAddresses;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.daemon.internal.Daemon;
import org.sepia.daemon.internal.monitor.Requester;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.InputNodes;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.inputpeer.internal.daemon.journal.AuditAccounts;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.net.internal.link.SessionListener;
import org.sepia.results.internal.report.LiveReport;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.testfederation.PeerFolders;

/** Where the page goes, and who may have it. {@link SubmitTest} has one with a result. */
class ReportTest {
  private final PeerFolders folders;
  private final PeerFile peer;
  private final Path page;

  ReportTest(@TempDir Path folder) throws Exception {
    folders = new PeerFolders(folder);
    peer = PeerFile.read(folders.folder("a"));
    page = folder.resolve("report.html");
  }

  @AfterEach
  void close() throws Exception {
    folders.close();
  }

  private Invocation report(String options, Path out) {
    return sepia("report " + options, "--config", peer.path(), "--out", out);
  }

  @Test
  void theFileIsPrivateAndSaysWhatEachJobReveals() throws Exception {
    InputJournal.open(peer.state()).close();
    Files.writeString(page, "an older report");
    assertThat(report("--json", page).json().path("report").asText()).isEqualTo(page.toString());
    assertThat(page).content().contains("No window has ended", "Who learns what");
    assertThat(Files.getPosixFilePermissions(page))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void ourAbsenceHasTheReasonThatTheAuditLogGivesForThatJob() throws Exception {
    List<String> scopes =
        List.of("", "every=1h", "every=1h over=2h", "every=1h over=2h without=a", "over=1h");
    FederationFolder setup =
        FederationFolder.in(Files.createDirectory(page.resolveSibling("scopes")));
    for (int i = 0; i < scopes.size(); i++) {
      sepia(
              "federation add --job job"
                  + i
                  + " protocol=correlate data=logins key-kinds=ipv4 "
                  + scopes.get(i),
              "--federation",
              setup.file())
          .text();
    }
    Edition edition = setup.edition();
    Instant start = edition.effective().plus(Duration.ofHours(1)).truncatedTo(ChronoUnit.HOURS);
    try (InputJournal journal = InputJournal.open(setup.peer("b").state())) {
      for (JobGroup group : edition.groups()) {
        Batch batch = new Batch(edition, group.name(), start);
        for (JobTerms job : group.jobs()) {
          journal.abstain(batch, "No data for " + job.name() + ".", batch.end());
          journal.conclude(new Conclusion.Failed(batch, job, "Too few.", false));
        }
      }
    }

    String summary = sepia("report", "--config", setup.home("b"), "--out", page).text();

    for (int i = 0; i < scopes.size(); i++) {
      assertThat(summary)
          .contains(
              "job%s: Too few. Our audit log says: abstained. No data for job%s.\n"
                  .formatted(i, i));
    }
  }

  @Test
  void aBrokenFederationFileCostsOnlyTheExplanations() throws Exception {
    InputJournal.open(peer.state()).close();
    folders.install("a", "format = 1", "format = ");
    Invocation run = report("", page);
    assertThat(run.text()).contains(page.toString());
    assertThat(run.err()).contains("warning", "federation.toml");
    assertThat(page).content().doesNotContain("Who learns what");
  }

  @Test
  void mistakesAreRefusedAndNothingIsWritten() {
    report("", page).isRefused("no input peer has run");
    report("", peer.path()).isRefused("ends in .html");
    report("", page.resolve("below.html")).isRefused("folder does not exist");
    report("--since 2026-02-01 --until 2026-01-01", page).isRefused("--since must be before");
    report("--detector hourly", page).isRefused("daily or paper");
    assertThat(page).doesNotExist();
  }

  @Test
  void theDaemonServesThePageUnderALocalNameOnly() throws Exception {
    folders.release("a");
    Daemon daemon =
        Daemon.start(
            peer,
            Clock.systemUTC(),
            SessionListener.NONE,
            world -> InputNodes.daemon(new PeerSetup(peer), world),
            world ->
                LiveReport.serve(peer, InputJournal.file(peer.state()), AuditAccounts::in, world));
    try (daemon) {
      assertThat(folders.get("a", "/"))
          .startsWith("HTTP/1.1 200")
          .contains(
              "text/html",
              "no-store",
              "frame-ancestors 'none'",
              "\"live\":true",
              "Who learns what");
      assertThat(folders.get("a", "/report.json"))
          .startsWith("HTTP/1.1 200")
          .contains("application/json", "no-store", "Who learns what");
      assertThat(folders.http("a", "GET /report.json HTTP/1.1\r\nHost: rebound.example:9742"))
          .startsWith("HTTP/1.1 403");
      assertThat(folders.get("a", "/report")).startsWith("HTTP/1.1 404");
      assertThat(folders.http("a", "GET / HTTP/1.1\r\nHost: rebound.example:9742"))
          .startsWith("HTTP/1.1 403")
          .doesNotContain("Who learns what");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0.0.0.0,   127.0.0.1, localhost:9742,  /,        true",
    "::,        ::1,       [::1]:9742,      /,        true",
    "0.0.0.0,   127.0.0.1, rebound.example, /,        false",
    "0.0.0.0,   192.0.2.7, localhost,       /,        false",
    "192.0.2.1, 192.0.2.7, 192.0.2.1,       /,        false",
    "0.0.0.0,   192.0.2.7, peer.example,    /metrics, true",
    "192.0.2.1, 192.0.2.7, peer.example,    /health,  true",
    "127.0.0.1, 127.0.0.1, rebound.example, /health,  false"
  })
  void aMonitorBeyondLoopbackKeepsThePageToThisHost(
      String monitor, String from, String host, String path, boolean served) {
    Requester visitor = new Requester(InetAddresses.forString(from), host);
    assertThat(visitor.refusal(InetAddresses.forString(monitor), path).isEmpty()).isEqualTo(served);
  }
}
