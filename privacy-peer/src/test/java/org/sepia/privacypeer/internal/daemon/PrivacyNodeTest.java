package org.sepia.privacypeer.internal.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.primitives.Bytes;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.daemon.internal.store.Database;
import org.sepia.daemon.internal.store.ShareFiles;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.privacypeer.internal.Fixtures;
import org.sepia.privacypeer.internal.agreement.Ledger;
import org.sepia.privacypeer.internal.agreement.PeerStatus;
import org.sepia.privacypeer.internal.consensus.RaftMessage;
import org.sepia.protocol.Input;

/** One privacy peer on a real disk, with no other to talk to. The simulation covers the rest. */
class PrivacyNodeTest {
  private static final Edition EDITION = Fixtures.edition(1, Duration.ofMinutes(1));
  private static final Batch BATCH = new Batch(EDITION, "flows", Fixtures.START);
  private static final UUID ID = new UUID(1, 1);

  @TempDir Path state;
  @TempDir Path backup;
  private final List<PeerMessage> sent = new ArrayList<>();
  private Editions editions = new Editions(List.of(EDITION));
  private Instant now = Fixtures.START;
  private AssignmentExecutor executor =
      (assignment, done) -> fail("Nothing can be computed alone.");
  private Database database;
  private PrivacyNode node;

  @BeforeEach
  void startBeforeTheWindowEnds() {
    start(false);
    now = BATCH.end();
  }

  private void start(boolean restored) {
    InstantSource time = () -> now;
    database = Database.open(state.resolve("privacy-peer.sqlite"));
    node =
        new PrivacyNode(
            new NodeEnvironment(
                "p1",
                () -> editions,
                time.withZone(ZoneOffset.UTC),
                (to, message) -> sent.add(message),
                Runnable::run,
                Runnable::run,
                new PrometheusRegistry()),
            database,
            state,
            (assignment, done) -> executor.start(assignment, done),
            restored);
  }

  @AfterEach
  void stop() {
    node.close();
  }

  private PeerMessage answer(String member, PeerMessage message) {
    sent.clear();
    node.received(member, message);
    return sent.get(0);
  }

  private PeerMessage submit(String member, Batch batch, UUID id) {
    return answer(member, new PeerMessage.Submission(batch.id(), id, new byte[batch.size()]));
  }

  private void assertRefused(PeerMessage message, boolean lasting, String words) {
    assertThat(message)
        .isInstanceOfSatisfying(
            PeerMessage.Refusal.class,
            refusal -> {
              assertThat(refusal.lasting()).isEqualTo(lasting);
              assertThat(refusal.sentence()).contains(words);
            });
  }

  @Test
  void sharesThatWereKeptButNotJournalledAreNeverReplaced() {
    byte[] first =
        BATCH.jobs().stream()
            .map(job -> job.layout().share(Input.vector(1, 2)).get(0))
            .reduce(new byte[0], Bytes::concat);
    new ShareFiles(state).write(BATCH, "a", ID, first);
    assertThat(submit("a", BATCH, ID)).isEqualTo(new PeerMessage.Receipt(BATCH.id(), ID));
    assertThat(new ShareFiles(state).read(BATCH, "a", ID)).hasValue(first);
  }

  @Test
  void itKeepsOneSubmissionOfAMemberAcrossARestart() {
    assertThat(submit("a", BATCH, ID)).isEqualTo(new PeerMessage.Receipt(BATCH.id(), ID));
    long stored = new ShareFiles(state).bytes();
    stop();
    start(false);
    assertRefused(submit("a", BATCH, new UUID(2, 2)), false, "another submission");
    assertThat(submit("a", BATCH, ID)).isInstanceOf(PeerMessage.Receipt.class);
    assertThat(new ShareFiles(state).bytes()).isEqualTo(stored).isPositive();
  }

  @Test
  void itStoresNothingFromStrangersForTheFutureOrMalformed() {
    assertRefused(submit("p2", BATCH, ID), true, "no such part");
    assertRefused(
        submit("a", new Batch(EDITION, "flows", BATCH.end().plusSeconds(60)), ID),
        false,
        "has not begun");
    assertRefused(
        answer("a", new PeerMessage.Submission(BATCH.id(), ID, new byte[3])), true, "bytes");
    byte[] ones = new byte[BATCH.size()];
    Arrays.fill(ones, (byte) -1);
    assertRefused(
        answer("a", new PeerMessage.Submission(BATCH.id(), ID, ones)), true, "not an element");
    assertThat(new ShareFiles(state).bytes()).isZero();
  }

  /** The answers to bytes of a submission of zeros. */
  @CanIgnoreReturnValue
  private List<PeerMessage> piece(String member, int from, int to) {
    sent.clear();
    node.received(
        member,
        new PeerMessage.Submission(BATCH.id(), ID, BATCH.size(), from, new byte[to - from]));
    return sent.stream().filter(PeerMessage.ToInputPeer.class::isInstance).toList();
  }

  @Test
  void piecesAreAnsweredOnceAndAStalledSenderHoldsUpNobody() {
    assertThat(piece("a", 0, 1)).isEmpty();
    for (int repeat = 0; repeat < 2; repeat++) {
      assertThat(piece("b", 0, 2)).isEmpty();
      assertThat(piece("b", 2, BATCH.size()))
          .containsExactly(new PeerMessage.Receipt(BATCH.id(), ID));
    }
    assertThat(new ShareFiles(state).read(BATCH, "b", ID).orElseThrow())
        .isEqualTo(new byte[BATCH.size()]);
    assertThat(new ShareFiles(state).read(BATCH, "a", ID)).isEmpty();
  }

  @Test
  void anUnfinishedSubmissionGoesWithItsLinkARefusalOrACrash() {
    ShareFiles files = new ShareFiles(state);
    piece("a", 0, 1);
    assertThat(files.bytes()).isPositive();
    node.unlinked("a", "Gone.");
    assertThat(files.bytes()).isZero();

    piece("a", 0, 1);
    database.close();
    start(false);
    assertThat(files.bytes()).isZero();

    piece("a", 0, 1);
    now = BATCH.deadline().plusSeconds(30);
    node.tick();
    assertThat(piece("a", 1, 2)).isEmpty();
    assertThat(files.bytes()).isZero();
    assertRefused(piece("a", 2, BATCH.size()).get(0), false, "has closed");
  }

  @Test
  void aPieceThatCannotBeWrittenRefusesTheSubmissionForNow() {
    piece("a", 0, 1);
    new ShareFiles(state).delete(BATCH);
    assertThat(piece("a", 1, 2)).isEmpty();
    assertRefused(piece("a", 2, BATCH.size()).get(0), false, "disk");
    assertThat(node.problems()).singleElement().asString().contains("free space");
    assertThat(submit("a", BATCH, ID)).isInstanceOf(PeerMessage.Receipt.class);
  }

  @Test
  void verifiedSharesThatAreLostCannotBeReplacedByUnverifiedOnes() {
    List<Consumer<Assignment.Product>> attempts = new ArrayList<>();
    executor =
        (assignment, done) -> {
          attempts.add(done);
          return () -> {};
        };
    submit("a", BATCH, ID);
    node.linked("p2");
    node.linked("p3");
    long run = Fixtures.START.toEpochMilli();
    Ledger computing =
        new Ledger(
            2,
            ImmutableSortedMap.of("a", ID),
            new Ledger.Verdict(ImmutableSortedMap.of(), List.of("p1", "p2", "p3")),
            new Ledger.Attempt(
                ImmutableSortedMap.of("p1", run, "p2", run, "p3", run), List.of("few"), null),
            ImmutableSortedMap.of(),
            0,
            0);
    PeerStatus status =
        new PeerStatus(
            run,
            ImmutableSortedSet.of("p1", "p3"),
            true,
            ImmutableSortedMap.of("a", ID),
            computing,
            null,
            null,
            null);
    node.received("p2", new CoordinationBody.Update(1, status).about(BATCH.id()));
    attempts
        .get(0)
        .accept(new Assignment.Product(null, Map.of(), Map.of(), Set.of("a"), null, false));

    assertRefused(submit("a", BATCH, ID), true, "has lost your shares");
  }

  @Test
  void whatCannotBeJournalledIsNotAcknowledged() {
    database.execute("PRAGMA query_only = true");
    assertRefused(submit("a", BATCH, ID), false, "disk");
    assertThat(node.problems()).anyMatch(problem -> problem.contains("free space"));
    database.execute("PRAGMA query_only = false");
    assertThat(submit("a", BATCH, ID)).isInstanceOf(PeerMessage.Receipt.class);
  }

  @Test
  void atExpiryTheSharesGoAndTheReasonNamesWhoWasMissing() {
    submit("a", BATCH, ID);
    now = BATCH.deadline();
    node.tick();
    now = BATCH.expiry();
    node.tick();
    assertThat(new ShareFiles(state).bytes()).isZero();
    PeerMessage.Ending ending =
        (PeerMessage.Ending) answer("b", new PeerMessage.Inquiry(BATCH.id()));
    assertThat(ending.failures().get("few")).endsWith("Missing: p2, p3, p4.");
    now = now.plus(EDITION.timing().keepResults());
    node.tick();
    assertThat(answer("b", new PeerMessage.Inquiry(BATCH.id())))
        .isInstanceOf(PeerMessage.NoRecord.class);
    now = BATCH.end(); // the clock is set back
    assertRefused(submit("a", BATCH, ID), true, "remembers nothing");
  }

  @Test
  void anOverlappingWindowOfAnotherEditionIsRefused() {
    submit("a", BATCH, ID);
    Edition shorter = Fixtures.edition(2, Duration.ofSeconds(30));
    editions = new Editions(List.of(EDITION, shorter));
    node.tick();
    assertRefused(
        submit("b", new Batch(shorter, "flows", Fixtures.START.plusSeconds(30)), ID),
        true,
        "under another edition");
  }

  @Test
  void aJournalCopiedBackIsNoticedAndOpenWindowsAreSatOut() throws IOException {
    stop();
    Files.copy(state.resolve("privacy-peer.sqlite"), backup.resolve("privacy-peer.sqlite"));
    start(false);
    node.received(
        "p2",
        new CoordinationBody.Raft(new RaftMessage(RaftMessage.Kind.VOTE, 1, 0, 0, 0, 0, List.of()))
            .about(BATCH.id()));
    assertThat(CoordinationBody.in((PeerMessage.Coordination) sent.get(0)))
        .isEqualTo(
            new CoordinationBody.Raft(
                new RaftMessage(RaftMessage.Kind.VOTE_YES, 1, 0, 0, 0, 0, List.of())));
    stop();
    Files.write(
        state.resolve("privacy-peer.sqlite"),
        Files.readAllBytes(backup.resolve("privacy-peer.sqlite")));
    start(false);
    assertRefused(submit("a", BATCH, ID), true, "restored");
    Batch next = new Batch(EDITION, "flows", BATCH.end());
    now = next.end();
    assertThat(submit("a", next, ID)).isInstanceOf(PeerMessage.Receipt.class);
  }

  @Test
  void theSharesThatALostJournalKnewOfAreDeletedAtTheStart() throws IOException {
    submit("a", BATCH, ID);
    stop();
    start(false);
    assertThat(new ShareFiles(state).bytes()).isPositive();
    stop();
    Files.delete(state.resolve("privacy-peer.sqlite"));
    start(false);
    assertThat(new ShareFiles(state).bytes()).isZero();
  }

  @Test
  void theOperatorCanDeclareARestore() {
    stop();
    start(true);
    assertRefused(submit("a", BATCH, ID), true, "restored");
  }

  @Test
  void aMalformedCoordinationChangesNothing() {
    for (String body :
        List.of(
            "",
            "null",
            "[]",
            "{\"note\":\"raft-9\"}",
            "{\"note\":\"standing-1\"}",
            "{\"note\":\"concluded-1\",\"ledger\":null}",
            "{\"note\":\"raft-1\",\"motion\":null}",
            "{\"note\":\"standing-1\",\"sequence\":1,\"standing\":{\"incarnation\":1,\"links\":null,\"closed\":true,\"held\":{},\"ledger\":null,\"finding\":null}}")) {
      node.received("p2", new PeerMessage.Coordination(BATCH.id(), body.getBytes(UTF_8)));
    }
    assertThat(submit("a", BATCH, ID)).isInstanceOf(PeerMessage.Receipt.class);
  }

  @Test
  void windowsGivenUpWhileTheClockWasAheadAreTakenWhenTheyCome() {
    Batch later = new Batch(EDITION, "flows", Fixtures.START.plusSeconds(1200));
    for (Instant wrong : List.of(later.deadline(), later.expiry())) {
      now = wrong;
      node.tick();
    }
    now = BATCH.end();
    node.tick();
    now = later.end();
    assertThat(submit("a", later, ID)).isInstanceOf(PeerMessage.Receipt.class);
  }
}
