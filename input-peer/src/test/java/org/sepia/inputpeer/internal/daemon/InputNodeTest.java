package org.sepia.inputpeer.internal.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.inputpeer.internal.daemon.InputNodeFixture.START;
import static org.sepia.inputpeer.internal.daemon.InputNodeFixture.TOTAL;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.daemon.internal.store.Database;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.inputpeer.internal.daemon.journal.AuditLog;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.feed.Feed;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.internal.field.Packing;
import org.sepia.mpc.Field;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocols.Sum;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.ResultStore;
import org.sepia.results.internal.store.Span;

class InputNodeTest {
  private final InputNodeFixture inputNodeFixture = new InputNodeFixture();
  private final Batch first = inputNodeFixture.batch(0);

  @Test
  void sendsSharesOfTheInputOnceTheWindowHasEnded() {
    inputNodeFixture.runTo(59);
    assertThat(inputNodeFixture.sent).isEmpty();
    inputNodeFixture.runTo(60);
    Field field = TOTAL.layout().protocol().columns(TOTAL.layout().job()).get(0).field();
    long[][] shares = new long[2][3];
    for (int i = 0; i < 2; i++) {
      byte[] submission = inputNodeFixture.submissions("p" + (i + 1)).get(0).shares();
      assertThat(Packing.unpack(field, submission, 0, shares[i], 0, 3)).isTrue();
    }
    // The line through the shares at 1 and 2, at 0.
    assertThat(
            IntStream.range(0, 3)
                .mapToLong(i -> Math.floorMod(2 * shares[0][i] - shares[1][i], field.modulus())))
        .containsExactly(1L, 2L, 3L);
    assertThat(inputNodeFixture.audit()).containsExactly("submitted: total: 3 values.");
    assertThat(inputNodeFixture.node.problems()).isEmpty();
  }

  @Test
  void sharesThatTheJournalDoesNotKnowGoWhenTheirWindowEnds() {
    inputNodeFixture.journal().shares().write(first, "p1", new UUID(1, 1), new byte[10]);
    inputNodeFixture.feed = batch -> Optional.empty();
    inputNodeFixture.runTo(61);
    assertThat(inputNodeFixture.journal().shares().bytes()).isPositive();
    InputNodeFixture.PRIVACY_PEERS.forEach(peer -> inputNodeFixture.report(peer, first, 1, 2, 3));
    assertThat(inputNodeFixture.journal().shares().bytes()).isZero();
  }

  @Test
  void aWindowThatRunsOutOfMemoryIsAbstainedFromBeforeThePeerStops() {
    inputNodeFixture.feed =
        batch -> {
          throw new OutOfMemoryError();
        };
    assertThatThrownBy(() -> inputNodeFixture.runTo(60)).isInstanceOf(OutOfMemoryError.class);
    inputNodeFixture.restartAt(61);
    assertThat(inputNodeFixture.audit()).singleElement().asString().contains("ran out of memory");
  }

  @Test
  void sendsWithGrowingPausesUntilAReceiptAndAgainOnANewLink() {
    inputNodeFixture.runTo(60);
    UUID id = inputNodeFixture.submissions("p1").get(0).id();
    inputNodeFixture.node.received("p1", new PeerMessage.Receipt(first.id(), id));
    inputNodeFixture.node.received("p2", new PeerMessage.Receipt(first.id(), new UUID(0, 0)));
    inputNodeFixture.node.received("p3", new PeerMessage.Refusal(first.id(), true, "No."));
    inputNodeFixture.node.received(
        "p4", new PeerMessage.Refusal(first.id(), false, "The disk is full."));
    inputNodeFixture.runTo(100);
    assertThat(
            InputNodeFixture.PRIVACY_PEERS.stream()
                .map(peer -> inputNodeFixture.submissions(peer).size()))
        .containsExactly(1, 6, 1, 6);
    assertThat(inputNodeFixture.journal().audit().answers(id))
        .isEqualTo(new AuditLog.Answers(List.of("p1"), Map.of("p3", "No.")));
    assertThat(inputNodeFixture.node.problems())
        .anyMatch(problem -> problem.endsWith("The disk is full."));
    inputNodeFixture.node.unlinked("p1", "Gone.");
    inputNodeFixture.node.linked("p1");
    inputNodeFixture.runTo(100);
    assertThat(inputNodeFixture.submissions("p1")).hasSize(2);
  }

  @Test
  void resendsTheSameSharesAfterARestartAndAfterTheDeadline() {
    inputNodeFixture.runTo(60);
    PeerMessage.Submission before = inputNodeFixture.submissions("p3").get(0);
    inputNodeFixture.feed =
        batch -> Optional.of(Reading.of(Map.of("total", Input.vector(9, 9, 9))));
    inputNodeFixture.restartAt(110);
    assertThat(inputNodeFixture.submissions("p3"))
        .singleElement()
        .usingRecursiveComparison()
        .isEqualTo(before);
  }

  @Test
  void doesNotShareAfreshWhenTheSharesAreLost() {
    inputNodeFixture.runTo(60);
    inputNodeFixture.journal().shares().delete(first);
    inputNodeFixture.restartAt(61);
    inputNodeFixture.runTo(100);
    assertThat(inputNodeFixture.submissions("p1")).isEmpty();
  }

  @Test
  void sharesNoOverlappingWindowUnderAnotherEdition() {
    inputNodeFixture.runTo(60);
    inputNodeFixture.sent.clear();
    inputNodeFixture.editions =
        new Editions(List.of(first.edition(), InputNodeFixture.edition(2, START, 30, TOTAL)));
    inputNodeFixture.runTo(90);
    assertThat(inputNodeFixture.submissions("p1"))
        .extracting(message -> message.batch().start())
        .containsExactly(START.plusSeconds(60));
    assertThat(inputNodeFixture.audit())
        .filteredOn(entry -> entry.contains("was shared already"))
        .hasSize(2);
  }

  @Test
  void dataOverlapsItselfUnderANewNameButNotOtherDataOfItsEdition() {
    JobTerms other =
        InputNodeFixture.job("other", "alerts", new Sum(), Bounds.vector(3, 100), Map.of());
    inputNodeFixture.editions =
        new Editions(List.of(InputNodeFixture.edition(1, START, 60, TOTAL, other)));
    inputNodeFixture.runTo(60);
    assertThat(
            inputNodeFixture
                .journal()
                .overlap(new Batch(inputNodeFixture.editions.latest(), "alerts", START)))
        .isEmpty();
    assertThat(
            inputNodeFixture
                .journal()
                .overlap(new Batch(InputNodeFixture.edition(2, START, 60, other), "alerts", START)))
        .isPresent();
  }

  @Test
  void waitsForALateFeedAndAbstainsForADeadOne() {
    Feed working = inputNodeFixture.feed;
    inputNodeFixture.feed =
        batch ->
            batch.equals(first) && inputNodeFixture.now.isAfter(START.plusSeconds(70))
                ? working.read(batch)
                : Optional.empty();
    inputNodeFixture.runTo(135);
    assertThat(inputNodeFixture.sentTo("p1", PeerMessage.Abstention.class)).isEmpty();
    inputNodeFixture.runTo(139);
    assertThat(inputNodeFixture.sentTo("p1", PeerMessage.Abstention.class))
        .extracting(PeerMessage::batch)
        .containsOnly(inputNodeFixture.batch(60).id());
    assertThat(inputNodeFixture.submissions("p1"))
        .extracting(PeerMessage::batch)
        .containsOnly(first.id());
    assertThat(inputNodeFixture.node.problems()).singleElement().asString().contains("abstained");
  }

  @Test
  void aMissedWindowIsAProblemUntilALaterOneIsHandedIn() {
    Reading reading = Reading.of(Map.of("total", Input.vector(1, 2, 3)));
    inputNodeFixture.feed = batch -> Optional.empty();
    inputNodeFixture.journal().submit(reading.share(first), inputNodeFixture.now);
    inputNodeFixture.runTo(150);
    assertThat(inputNodeFixture.node.problems()).singleElement().asString().contains("abstained");
    inputNodeFixture
        .journal()
        .submit(reading.share(inputNodeFixture.batch(120)), inputNodeFixture.now);
    inputNodeFixture.runTo(181);
    assertThat(inputNodeFixture.node.problems()).isEmpty();
  }

  @Test
  void whatABadFeedQuotesReachesOnlyTheAuditLog() {
    inputNodeFixture.feed =
        batch -> {
          throw new BadInputException("f", "192.0.2.7 is wrong", "mend it");
        };
    inputNodeFixture.runTo(80);
    assertThat(inputNodeFixture.audit()).singleElement().asString().contains("192.0.2.7");
    assertThat(inputNodeFixture.node.problems())
        .singleElement()
        .asString()
        .doesNotContain("192.0.2.7");
  }

  @Test
  void aJobThatIsNotApprovedGetsNoSharesAndStopsNoOther() {
    JobTerms wider =
        InputNodeFixture.job("wider", "flows", new Sum(), Bounds.vector(3, 1000), Map.of());
    inputNodeFixture.editions =
        new Editions(List.of(InputNodeFixture.edition(1, START, 60, TOTAL, wider)));
    inputNodeFixture.approvals.put("wider", TOTAL.approval());
    inputNodeFixture.feed =
        batch ->
            Optional.of(
                Reading.of(Map.of("total", Input.vector(1, 2, 3), "wider", Input.vector(1, 2, 3))));
    inputNodeFixture.runTo(60);
    Batch batch = inputNodeFixture.batch(0);
    PeerMessage.Submission sent = inputNodeFixture.submissions("p1").get(0);
    assertThat(batch.jobs())
        .filteredOn(job -> SubmissionId.covers(sent.id(), batch, job))
        .extracting(JobTerms::name)
        .containsExactly("total");
    assertThat(Arrays.copyOfRange(sent.shares(), batch.offset(wider, "p1"), sent.size()))
        .containsOnly(0);
    assertThat(inputNodeFixture.node.problems())
        .singleElement()
        .asString()
        .contains("sepia explain wider");
  }

  @Test
  void acceptsWhatTwoPrivacyPeersAgreeOnAndDeletesTheShares() {
    inputNodeFixture.runTo(60);
    inputNodeFixture.report("p1", first, 7, 7, 7);
    inputNodeFixture.report("p1", first, 7, 7, 7);
    inputNodeFixture.report("stranger", first, 7, 7, 7);
    inputNodeFixture.report("p2", first, 4, 5, 6);
    assertThat(inputNodeFixture.conclusions).isEmpty();
    assertThat(inputNodeFixture.journal().shares().bytes()).isPositive();
    inputNodeFixture.report("p3", first, 4, 5, 6);
    inputNodeFixture.report("p4", first, 4, 5, 6);
    assertThat(inputNodeFixture.conclusions)
        .singleElement()
        .isInstanceOfSatisfying(
            Conclusion.Computed.class,
            computed -> assertThat(computed.outcome().opened().toArray()).containsExactly(4, 5, 6));
    assertThat(inputNodeFixture.journal().shares().bytes()).isZero();
    inputNodeFixture.restartAt(70);
    assertThat(inputNodeFixture.sent).isEmpty();
  }

  @Test
  void oneFailureIsProvisionalAndAResultReplacesIt() {
    inputNodeFixture.runTo(60);
    inputNodeFixture.fail("p1", first, "p2, p3 and p4 were missing.");
    assertThat(inputNodeFixture.conclusions)
        .containsExactly(new Conclusion.Failed(first, TOTAL, "p2, p3 and p4 were missing.", true));
    assertThat(inputNodeFixture.journal().shares().bytes()).isPositive();
    inputNodeFixture.report("p2", first, 4, 5, 6);
    inputNodeFixture.report("p3", first, 4, 5, 6);
    assertThat(inputNodeFixture.journal().results().find("total", START))
        .contains(new ResultStore.Entry("total", START, 3, List.of("d"), null, false));
  }

  @Test
  void aResultReplacesEvenAFailureThatSeemedFinal() {
    inputNodeFixture.runTo(60);
    List.of("p1", "p2", "p3")
        .forEach(peer -> inputNodeFixture.fail(peer, first, "b and c were missing."));
    assertThat(inputNodeFixture.conclusions)
        .last()
        .isEqualTo(new Conclusion.Failed(first, TOTAL, "b and c were missing.", false));
    assertThat(inputNodeFixture.journal().shares().bytes()).isZero();
    inputNodeFixture.report("p4", first, 4, 5, 6);
    inputNodeFixture.report("p1", first, 4, 5, 6);
    assertThat(inputNodeFixture.conclusions).last().isInstanceOf(Conclusion.Computed.class);
  }

  @Test
  void silenceEndsInAReasonThatNamesTheSilentAndTheSharesGoOnTime() {
    inputNodeFixture.runTo(60);
    inputNodeFixture.feed = batch -> Optional.empty();
    inputNodeFixture.report("p1", first, 4, 5, 6);
    inputNodeFixture.runTo(259);
    assertThat(inputNodeFixture.journal().shares().bytes()).isPositive();
    inputNodeFixture.runTo(260);
    assertThat(inputNodeFixture.journal().shares().bytes()).isZero();
    inputNodeFixture.runTo(300);
    assertThat(inputNodeFixture.conclusions)
        .singleElement()
        .asString()
        .contains("only p1", "no answer from p2, p3, p4");
  }

  @Test
  void aPeerThatWasAwayAsksForWhatItMissedAndSubmitsWhatItStillCan() {
    inputNodeFixture.runTo(0);
    inputNodeFixture.restartAt(200 * 60);
    assertThat(inputNodeFixture.sentTo("p1", PeerMessage.Inquiry.class))
        .hasSize(SubmissionSender.MAX_INQUIRIES);
    for (int round = 0; round < 4; round++) {
      for (PeerMessage.Inquiry inquiry : inputNodeFixture.sentTo("p1", PeerMessage.Inquiry.class)) {
        Batch batch = inputNodeFixture.editions.find(inquiry.batch()).orElseThrow();
        if (!batch.expiry().isAfter(inputNodeFixture.now)) {
          InputNodeFixture.PRIVACY_PEERS.forEach(
              peer -> inputNodeFixture.report(peer, batch, 4, 5, 6));
        }
      }
      inputNodeFixture.runTo(200 * 60);
    }
    assertThat(inputNodeFixture.conclusions)
        .hasSize(196)
        .allMatch(Conclusion.Computed.class::isInstance);
    assertThat(inputNodeFixture.submissions("p1"))
        .extracting(PeerMessage::batch)
        .doesNotHaveDuplicates()
        .hasSize(4);
  }

  @Test
  void sendsNothingWhileTheJournalCannotBeWrittenAndRecovers() {
    inputNodeFixture.database.execute("PRAGMA query_only = ON");
    inputNodeFixture.runTo(90);
    assertThat(inputNodeFixture.sent).allMatch(one -> one.message() instanceof PeerMessage.Inquiry);
    assertThat(inputNodeFixture.node.problems()).singleElement().asString().contains("free space");
    inputNodeFixture.database.execute("PRAGMA query_only = OFF");
    inputNodeFixture.runTo(92);
    assertThat(inputNodeFixture.submissions("p1")).isNotEmpty();
    assertThat(inputNodeFixture.node.problems()).isEmpty();
  }

  @Test
  void offersAResultAgainToASinkThatFailed() {
    inputNodeFixture.runTo(60);
    inputNodeFixture.sink =
        conclusion -> {
          throw new StorageException("results", new IOException("No space left"));
        };
    inputNodeFixture.report("p1", first, 4, 5, 6);
    inputNodeFixture.report("p2", first, 4, 5, 6);
    assertThat(inputNodeFixture.node.problems())
        .singleElement()
        .asString()
        .contains("No space left");
    assertThat(inputNodeFixture.journal().shares().bytes()).isZero();
    inputNodeFixture.sink = inputNodeFixture.conclusions::add;
    inputNodeFixture.runTo(62);
    assertThat(inputNodeFixture.conclusions).hasSize(1);
    assertThat(inputNodeFixture.node.problems()).isEmpty();
  }

  @Test
  void aWindowThatTooFewRememberEndsInTheirWords() {
    inputNodeFixture.runTo(60);
    for (String peer : List.of("p1", "p2", "p3")) {
      assertThat(inputNodeFixture.conclusions).isEmpty();
      inputNodeFixture.node.received(
          peer, new PeerMessage.NoRecord(first.id(), peer + " was away."));
    }
    assertThat(inputNodeFixture.conclusions)
        .singleElement()
        .asString()
        .contains("one. p1 was away. p2 was away. p3 was away.", "provisional=false");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void takesPartInTheWindowsThatItGaveUpWhileItsClockWasAhead(boolean restart) {
    Feed working = inputNodeFixture.feed;
    inputNodeFixture.runTo(1);
    inputNodeFixture.feed = batch -> Optional.empty();
    inputNodeFixture.now = START.plusSeconds(900);
    inputNodeFixture.runTo(935);
    for (int start = 0; start < 600; start += 60) {
      for (String peer : InputNodeFixture.PRIVACY_PEERS) {
        inputNodeFixture.node.received(
            peer,
            new PeerMessage.NoRecord(inputNodeFixture.batch(start).id(), "It has not begun."));
      }
    }
    assertThat(inputNodeFixture.journal().part(first)).contains(new InputJournal.Part(null, true));
    assertThat(inputNodeFixture.journal().history().series("a").jobs()).isNotEmpty();

    inputNodeFixture.feed = working;
    inputNodeFixture.sent.clear();
    if (restart) {
      inputNodeFixture.restartAt(40);
    } else {
      inputNodeFixture.now = START.plusSeconds(40);
    }
    inputNodeFixture.runTo(59);
    assertThat(inputNodeFixture.sent).isEmpty();
    assertThat(inputNodeFixture.journal().results().list(null, Span.ALWAYS, 99)).isEmpty();
    assertThat(inputNodeFixture.journal().history().series("a").jobs()).isEmpty();
    inputNodeFixture.runTo(900);
    assertThat(
            inputNodeFixture.submissions("p1").stream()
                .map(message -> message.batch().start())
                .distinct())
        .hasSize(15);
  }

  @Test
  void takesPartAlthoughItsClockWasAheadWhenItFirstStarted() {
    inputNodeFixture.feed = batch -> Optional.empty();
    inputNodeFixture.restartAt(9000);
    inputNodeFixture.feed =
        batch -> Optional.of(Reading.of(Map.of("total", Input.vector(1, 2, 3))));
    inputNodeFixture.restartAt(60);
    assertThat(inputNodeFixture.submissions("p1")).hasSize(1);
  }

  @Test
  void aClockThatIsSetBackBringsNoSecondSharing() {
    inputNodeFixture.runTo(60);
    UUID id = inputNodeFixture.submissions("p1").get(0).id();
    inputNodeFixture.now = START.plusSeconds(30);
    inputNodeFixture.sent.clear();
    inputNodeFixture.runTo(70);
    assertThat(inputNodeFixture.submissions("p1"))
        .extracting(PeerMessage.Submission::id)
        .containsOnly(id);
    assertThat(inputNodeFixture.audit()).hasSize(1);
  }

  @Test
  void aFreshPeerReachesBackOnlyAsFarAsSharesAreTaken() {
    inputNodeFixture.restartAt(60_000);
    assertThat(inputNodeFixture.node.status()).containsEntry("open_windows", 4);
    inputNodeFixture.restartAt(66_000);
    assertThat(inputNodeFixture.node.status()).containsEntry("open_windows", 104);
  }

  @Test
  void aJournalOfALaterReleaseIsRefused(@TempDir Path folder) {
    Database database = Database.inMemory();
    assertThat(new InputJournal(database, folder).unended()).isEmpty();
    database.execute("PRAGMA user_version = 99");
    assertThatThrownBy(() -> new InputJournal(database, folder))
        .hasMessageContaining("upgrade SEPIA");
  }
}
