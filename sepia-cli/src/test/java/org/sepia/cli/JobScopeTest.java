package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.Keys;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.inputpeer.internal.daemon.Asker;
import org.sepia.inputpeer.internal.daemon.Consent;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.lookback.LookBack;
import org.sepia.inputpeer.internal.summary.NeverShare;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/**
 * The terms every, over, without, benign and those of questions and replays, and the commands
 * around them.
 */
class JobScopeTest {
  private static final String KEYS = " data=alerts key-kinds=ipv4 ";

  @TempDir Path folder;
  private FederationFolder setup;

  @BeforeEach
  void setUp() {
    setup = FederationFolder.in(folder);
  }

  private Invocation as(String member, String words, Object... more) {
    return sepia(words, "--config", setup.home(member), List.of(more));
  }

  @Test
  void termsThatCannotHoldOrWouldLeakAreRefusedWithTheirCause() {
    String refusals =
        """
        correlate KEYS every=3s                          | no multiple of the window
        correlate KEYS every=1h over=90m                 | no multiple of every
        correlate KEYS over=1h weights=true              | could be subtracted
        top-k KEYS over=1h                               | could be subtracted
        union KEYS over=1h size=true                     | could be subtracted
        sum length=4 every=1h over=2h                    | could be subtracted
        sum data=counts length=4 every=1h                | periods that overlap
        sum length=4 benign=8.8.8.8                      | takes a vector
        correlate KEYS benign=8.8.8.8/40                 | no address or prefix
        correlate KEYS per-day=3                         | answers none
        ask KEYS                                         | how far back
        ask KEYS over=1d every=1h                        | when it is asked
        ask KEYS over=1d verify=false                    | unverified question
        ask KEYS over=1d max-events=10 max-keys=11       | above max-events
        sum length=4 replay-from=2020-01-01T00:00:00Z    | give replay-from, replay-until and replay-at
        sum length=4 replay-from=2020-01-01T00:00:01Z replay-until=2020-01-02T00:00:00Z replay-at=2999-01-01T00:00:00Z | no period
        sum length=4 replay-from=2998-01-01T00:00:00Z replay-until=2998-01-02T00:00:00Z replay-at=2999-01-01T00:00:00Z | reaches into this edition
        """;
    Splitter.on('\n')
        .omitEmptyStrings()
        .withKeyValueSeparator(Splitter.on('|').trimResults())
        .split(refusals)
        .forEach(
            (job, cause) ->
                setup
                    .federation("add --job x protocol=" + job.replace("KEYS", KEYS))
                    .isRefused(cause));
  }

  @Test
  void theDefaultBoundFollowsTheSpanAndTheKeys() {
    setup.federation("add --job brief protocol=correlate" + KEYS).text();
    setup.federation("add --job slow protocol=correlate every=1h over=7d" + KEYS).text();
    setup.federation("add --job names protocol=correlate every=1h key-kinds=text").text();
    setup.federation("add --job pairs protocol=correlate every=1h pairwise=true" + KEYS).text();
    assertThat(
            Stream.of("brief", "slow", "names", "pairs")
                .map(name -> setup.edition().job(name).orElseThrow().job().bounds().length()))
        .containsExactly(10_000, 100_000, 25_000, 1000);
  }

  @Test
  void checkDiffAndExplainWarnOfResultsThatCouldBeSubtracted() throws IOException {
    Path old = Files.copy(setup.file(), folder.resolve("old.toml"));
    setup
        .federation("add --job fewer protocol=sum data=counts length=4 without=c min-inputs=2")
        .text();
    setup.federation("add --job volume protocol=sum feature=volume").text();
    setup.federation("remove pp4 --next").text();
    assertThat(setup.federation("check").err()).contains("can show what c contributed");
    assertThat(as("a", "explain fewer").text().replaceAll("\\s+", " "))
        .contains("runs without c", "can show what c contributed");
    assertThat(sepia("federation diff", old, setup.file()).text())
        .contains(
            "can show what c contributed",
            "Job ports goes on.",
            "Job volume is new. It has no results until every member that takes part in ports approves it too.",
            "will survive no outage of a privacy peer, where it now survives the outage of 1 privacy peer");
  }

  @Test
  void aDeclinedJobStaysSoUntilItIsApproved() {
    as("a", "approve counts ports").text();
    as("a", "decline counts").text();
    assertThat(Consent.undecided(setup.edition(), "a", setup.peer("a").decisions())).isEmpty();
    setup.federation("add --replace --job counts protocol=sum length=5").text();
    assertThat(Consent.undecided(setup.edition(), "a", setup.peer("a").decisions())).isEmpty();
    assertThat(setup.edition().jobs()).filteredOn(setup.peer("a")::approves).hasSize(1);
    as("a", "approve counts").text();
    assertThat(setup.edition().jobs()).allMatch(setup.peer("a")::approves);
    as("a", "decline count").isRefused("There is no job", "counts, ports");
  }

  @Test
  void aDryRunSaysWhatIsClippedAndLeavesOutBenignKeys() throws IOException {
    setup
        .federation("add --job scanners protocol=correlate max-events=2 benign=8.8.8.0/24" + KEYS)
        .text();
    Path keys =
        Files.writeString(
            folder.resolve("keys"), "8.8.8.8\n192.0.2.1\n192.0.2.2\n192.0.2.3\n2001:db8::1\n");
    assertThat(as("a", "submit --dry-run --data alerts", keys).text())
        .contains(
            "1 of 3 keys are left out, and max-events = 3 would hold them",
            "key-kinds = [\"ipv4\", \"ipv6\"] with key-bits = 128")
        .doesNotContain("8.8.8.8");
  }

  @Test
  void aQuestionOverItsSizeOrQuotaIsRefusedBeforeAnythingIsSent() throws IOException {
    FederationFolder.edit(
        setup.file(),
        "effective = " + setup.edition().effective(),
        "effective = 2020-01-01T00:00:00Z");
    setup
        .federation("add --job seen protocol=ask over=1d max-events=10 max-keys=2 per-day=1" + KEYS)
        .text();
    List<Path> lists =
        Invocation.files(
            folder, "192.0.2.1\n", "192.0.2.1\n192.0.2.2\n192.0.2.3\n", "2001:db8::1\n");
    as("a", "ask", lists.get(0)).isRefused("sepia approve seen");
    as("a", "approve seen").text();
    as("a", "ask", lists.get(1)).isRefused("has 3 keys", "takes 2 at most");
    as("a", "ask", lists.get(2)).isRefused("can look up none");
    try (InputJournal journal = InputJournal.open(setup.peer("a").state())) {
      Batch earlier =
          new Batch(
              setup.edition(),
              JobGroup.ofQuestions("seen", "a"),
              Instant.now().truncatedTo(ChronoUnit.HOURS).minusSeconds(60));
      Asker.journal(
          journal,
          earlier,
          Input.events(Map.of(Key.ipv4(1), 1L)),
          NeverShare.NONE,
          Set.of(),
          Keys.load(setup.peer("a")).get(0),
          Instant.now());
    }
    as("a", "ask", lists.get(0)).isRefused("quota of 1 question", "ask again after");
  }

  private static String alert(Instant time, String source) {
    return "{\"timestamp\":\"%s\",\"event_type\":\"alert\",\"src_ip\":\"%s\",\"src_port\":1,\"dest_ip\":\"198.51.100.1\",\"dest_port\":22,\"proto\":\"TCP\",\"alert\":{\"signature_id\":1,\"severity\":1}}\n"
        .formatted(time.toString().replace("Z", ".000000+0000"), source);
  }

  @Test
  void oldLogsAreLoadedByTheirRecordsTimesOnceAndWhollyOrNotAtAll()
      throws IOException, BadInputException {
    setup
        .federation(
            "add --job slow protocol=correlate data=alerts feature=src-ip count=alerts every=1h over=1d")
        .text();
    Instant hour = Instant.now().truncatedTo(ChronoUnit.HOURS);
    Path log =
        Files.writeString(
            folder.resolve("eve.json"),
            alert(hour.minusSeconds(7200), "192.0.2.1")
                + alert(hour.minusSeconds(200_000), "192.0.2.2")
                + alert(hour.minusSeconds(60), "192.0.2.1")
                + alert(hour.minusSeconds(7190), "192.0.2.3"));
    Path list = Files.writeString(folder.resolve("list"), "192.0.2.4\n");
    as("a", "backfill slow", log).isRefused("not approved");
    as("a", "approve slow").text();
    as("a", "backfill slow", log, list).isRefused("rows have no times");
    JsonNode first = as("a", "backfill slow --json", log).json();
    assertThat(List.of(first.get("loaded_seconds").asInt(), first.get("outside").asInt()))
        .containsExactly(6, 1);
    assertThat(first.get("warnings")).as("of the window in which the log ends").hasSize(1);
    assertThat(as("a", "backfill slow --json", log).json().get("repeated").asInt()).isEqualTo(3);
    as("a", "backfill slow --at " + hour.minusSeconds(500), list).text();
    Batch period = new Batch(setup.edition(), "alerts@1h-over-1d", hour.minusSeconds(3600));
    try (LookBack kept = LookBack.of(setup.peer("a"))) {
      assertThat(kept.read(period, period.jobs()).input(period.jobs().get(0)).events())
          .isEqualTo(
              Map.of(
                  Key.parse("192.0.2.1"),
                  2L,
                  Key.parse("192.0.2.3"),
                  1L,
                  Key.parse("192.0.2.4"),
                  1L));
    }
    as("b", "approve slow").text();
    assertThat(as("b", "backfill slow --whole --json", log).json().get("missing_seconds").asInt())
        .isZero();
  }

  @Test
  void aBackfillReadsLocalTimesInTheZoneOfItsDataSource() throws IOException {
    setup
        .federation(
            "add --job slow protocol=correlate feature=src-ip count=alerts every=1h over=1d" + KEYS)
        .text();
    as("a", "approve slow").text();
    // As the zone is 14 hours ahead, nearly any other would put the alert in the future.
    ZoneId zone = ZoneId.of("Pacific/Kiritimati");
    Files.writeString(
        setup.home("a").resolve(PeerFile.NAME),
        "\n[data.alerts]\nfollow = 'log'\ntime-zone = '" + zone + "'\n",
        StandardOpenOption.APPEND);
    String time =
        DateTimeFormatter.ofPattern("MM/dd/uuuu-HH:mm:ss", Locale.ROOT)
            .format(Instant.now().minusSeconds(600).atZone(zone));
    Path log =
        Files.writeString(
            folder.resolve("fast.log"),
            time + "  [**] [1:7:1] x [**] [Priority: 1] {TCP} 192.0.2.1:1 -> 192.0.2.2:2\n");
    JsonNode loaded = as("a", "backfill slow --json", log).json();
    assertThat(loaded.get("outside").asInt()).isZero();
    assertThat(loaded.get("loaded_seconds").asInt()).isPositive();
  }

  @Test
  void aReplayOfWhatWasSharedBeforeMustBeAccepted() throws IOException, BadInputException {
    FederationFolder.edit(
        setup.file(),
        "effective = " + setup.edition().effective(),
        "effective = 2020-01-01T00:00:00Z");
    Path counts = Files.writeString(folder.resolve("counts.1577836800"), "1\n2\n3\n4\n");
    as("a", "approve counts").text();
    Batch shared =
        new Batch(
            new EditionArchive(setup.peer("a")).held().latest(),
            "counts",
            Instant.parse("2020-01-01T00:00:00Z"));
    try (InputJournal journal = InputJournal.open(setup.peer("a").state())) {
      journal.submit(
          new PeerSetup(setup.peer("a")).read(shared, counts).share(shared), shared.end());
    }
    setup
        .federation(
            "add --replace --next --job counts protocol=sum length=4 replay-from=2020-01-01T00:00:00Z replay-until=2020-01-01T00:00:04Z replay-at=2999-01-01T00:00:00Z")
        .text();
    Path pattern = folder.resolve("counts.%s");
    Stream.of("a", "b").forEach(member -> as(member, "approve counts").text());
    as("a", "replay counts", pattern).isRefused("1 submission", "--accept-overlap");
    assertThat(
            as("a", "replay counts --accept-overlap --json", pattern)
                .json()
                .get("missing_seconds")
                .asInt())
        .isEqualTo(2);
    assertThat(as("b", "replay counts", pattern).text()).contains("2: 0 with a result");
  }
}
