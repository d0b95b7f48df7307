package org.sepia.inputpeer.internal.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.inputpeer.internal.daemon.Rig.START;
import static org.sepia.inputpeer.internal.daemon.Rig.TOTAL;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.journal.AuditLog;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.feed.Feed;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.internal.field.Packing;
import org.sepia.mpc.Field;
import org.sepia.net.internal.letter.Letter;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocols.Sum;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.ResultStore;
import org.sepia.results.internal.store.Span;

class InputNodeTest {
  private final Rig rig = new Rig();
  private final Batch first = rig.batch(0);

  @Test
  void sendsSharesOfTheInputOnceTheWindowHasEnded() {
    rig.runTo(59);
    assertThat(rig.sent).isEmpty();
    rig.runTo(60);
    Field field = TOTAL.layout().protocol().columns(TOTAL.layout().job()).get(0).field();
    long[][] shares = new long[2][3];
    for (int i = 0; i < 2; i++) {
      byte[] submission = rig.submissions("p" + (i + 1)).get(0).shares();
      assertThat(Packing.unpack(field, submission, 0, shares[i], 0, 3)).isTrue();
    }
    // The line through the shares at 1 and 2, at 0.
    assertThat(
            IntStream.range(0, 3)
                .mapToLong(i -> Math.floorMod(2 * shares[0][i] - shares[1][i], field.modulus())))
        .containsExactly(1L, 2L, 3L);
    assertThat(rig.audit()).containsExactly("submitted: total: 3 values.");
    assertThat(rig.node.problems()).isEmpty();
  }

  @Test
  void sendsWithGrowingPausesUntilAReceiptAndAgainOnANewLink() {
    rig.runTo(60);
    UUID id = rig.submissions("p1").get(0).id();
    rig.node.received("p1", new Letter.Receipt(first.id(), id));
    rig.node.received("p2", new Letter.Receipt(first.id(), new UUID(0, 0)));
    rig.node.received("p3", new Letter.Refusal(first.id(), true, "No."));
    rig.node.received("p4", new Letter.Refusal(first.id(), false, "The disk is full."));
    rig.runTo(100);
    assertThat(Rig.PRIVACY_PEERS.stream().map(peer -> rig.submissions(peer).size()))
        .containsExactly(1, 6, 1, 6);
    assertThat(rig.journal().audit().answers(id))
        .isEqualTo(new AuditLog.Answers(List.of("p1"), Map.of("p3", "No.")));
    assertThat(rig.node.problems()).anyMatch(problem -> problem.endsWith("The disk is full."));
    rig.node.unlinked("p1", "Gone.");
    rig.node.linked("p1");
    rig.runTo(100);
    assertThat(rig.submissions("p1")).hasSize(2);
  }

  @Test
  void resendsTheSameSharesAfterARestartAndAfterTheDeadline() {
    rig.runTo(60);
    Letter.Submission before = rig.submissions("p3").get(0);
    rig.feed = batch -> Optional.of(Reading.of(Map.of("total", Input.vector(9, 9, 9))));
    rig.restartAt(110);
    assertThat(rig.submissions("p3")).singleElement().usingRecursiveComparison().isEqualTo(before);
  }

  @Test
  void doesNotShareAfreshWhenTheSharesAreLost() {
    rig.runTo(60);
    rig.journal().shares().delete(first);
    rig.restartAt(61);
    rig.runTo(100);
    assertThat(rig.submissions("p1")).isEmpty();
  }

  @Test
  void sharesNoOverlappingWindowUnderAnotherEdition() {
    rig.runTo(60);
    rig.sent.clear();
    rig.editions = new Editions(List.of(first.edition(), Rig.edition(2, START, 30, TOTAL)));
    rig.runTo(90);
    assertThat(rig.submissions("p1"))
        .extracting(letter -> letter.batch().start())
        .containsExactly(START.plusSeconds(60));
    assertThat(rig.audit()).filteredOn(entry -> entry.contains("was shared already")).hasSize(2);
  }

  @Test
  void dataOverlapsItselfUnderANewNameButNotOtherDataOfItsEdition() {
    JobTerms other = Rig.job("other", "alerts", new Sum(), Bounds.vector(3, 100), Map.of());
    rig.editions = new Editions(List.of(Rig.edition(1, START, 60, TOTAL, other)));
    rig.runTo(60);
    assertThat(rig.journal().overlap(new Batch(rig.editions.latest(), "alerts", START))).isEmpty();
    assertThat(rig.journal().overlap(new Batch(Rig.edition(2, START, 60, other), "alerts", START)))
        .isPresent();
  }

  @Test
  void waitsForALateFeedAndAbstainsForADeadOne() {
    Feed working = rig.feed;
    rig.feed =
        batch ->
            batch.equals(first) && rig.now.isAfter(START.plusSeconds(70))
                ? working.read(batch)
                : Optional.empty();
    rig.runTo(135);
    assertThat(rig.sentTo("p1", Letter.Abstention.class)).isEmpty();
    rig.runTo(139);
    assertThat(rig.sentTo("p1", Letter.Abstention.class))
        .extracting(Letter::batch)
        .containsOnly(rig.batch(60).id());
    assertThat(rig.submissions("p1")).extracting(Letter::batch).containsOnly(first.id());
    assertThat(rig.node.problems()).singleElement().asString().contains("abstained");
  }

  @Test
  void aMissedWindowIsAProblemUntilALaterOneIsHandedIn() {
    Reading reading = Reading.of(Map.of("total", Input.vector(1, 2, 3)));
    rig.feed = batch -> Optional.empty();
    rig.journal().submit(reading.share(first), rig.now);
    rig.runTo(150);
    assertThat(rig.node.problems()).singleElement().asString().contains("abstained");
    rig.journal().submit(reading.share(rig.batch(120)), rig.now);
    rig.runTo(181);
    assertThat(rig.node.problems()).isEmpty();
  }

  @Test
  void whatABadFeedQuotesReachesOnlyTheAuditLog() {
    rig.feed =
        batch -> {
          throw new BadInputException("f", "192.0.2.7 is wrong", "mend it");
        };
    rig.runTo(80);
    assertThat(rig.audit()).singleElement().asString().contains("192.0.2.7");
    assertThat(rig.node.problems()).singleElement().asString().doesNotContain("192.0.2.7");
  }

  @Test
  void abstainsUnlessEveryJobOfTheBatchIsApproved() {
    JobTerms wider = Rig.job("wider", "flows", new Sum(), Bounds.vector(3, 1000), Map.of());
    rig.editions = new Editions(List.of(Rig.edition(1, START, 60, TOTAL, wider)));
    rig.approvals.put("wider", TOTAL.approval());
    rig.runTo(60);
    assertThat(rig.submissions("p1")).isEmpty();
    assertThat(rig.sentTo("p1", Letter.Abstention.class)).hasSize(1);
    assertThat(rig.node.problems()).singleElement().asString().contains("sepia explain wider");
  }

  @Test
  void acceptsWhatTwoPrivacyPeersAgreeOnAndDeletesTheShares() {
    rig.runTo(60);
    rig.report("p1", first, 7, 7, 7);
    rig.report("p1", first, 7, 7, 7);
    rig.report("stranger", first, 7, 7, 7);
    rig.report("p2", first, 4, 5, 6);
    assertThat(rig.conclusions).isEmpty();
    assertThat(rig.journal().shares().bytes()).isPositive();
    rig.report("p3", first, 4, 5, 6);
    rig.report("p4", first, 4, 5, 6);
    assertThat(rig.conclusions)
        .singleElement()
        .isInstanceOfSatisfying(
            Conclusion.Computed.class,
            computed -> assertThat(computed.outcome().opened().toArray()).containsExactly(4, 5, 6));
    assertThat(rig.journal().shares().bytes()).isZero();
    rig.restartAt(70);
    assertThat(rig.sent).isEmpty();
  }

  @Test
  void oneFailureIsProvisionalAndAResultReplacesIt() {
    rig.runTo(60);
    rig.fail("p1", first, "p2, p3 and p4 were missing.");
    assertThat(rig.conclusions)
        .containsExactly(new Conclusion.Failed(first, TOTAL, "p2, p3 and p4 were missing.", true));
    assertThat(rig.journal().shares().bytes()).isPositive();
    rig.report("p2", first, 4, 5, 6);
    rig.report("p3", first, 4, 5, 6);
    assertThat(rig.journal().results().find("total", START))
        .contains(new ResultStore.Entry("total", START, 3, List.of("d"), null, false));
  }

  @Test
  void aResultReplacesEvenAFailureThatSeemedFinal() {
    rig.runTo(60);
    List.of("p1", "p2", "p3").forEach(peer -> rig.fail(peer, first, "b and c were missing."));
    assertThat(rig.conclusions)
        .last()
        .isEqualTo(new Conclusion.Failed(first, TOTAL, "b and c were missing.", false));
    assertThat(rig.journal().shares().bytes()).isZero();
    rig.report("p4", first, 4, 5, 6);
    rig.report("p1", first, 4, 5, 6);
    assertThat(rig.conclusions).last().isInstanceOf(Conclusion.Computed.class);
  }

  @Test
  void silenceEndsInAReasonThatNamesTheSilentAndTheSharesGoOnTime() {
    rig.runTo(60);
    rig.feed = batch -> Optional.empty();
    rig.report("p1", first, 4, 5, 6);
    rig.runTo(259);
    assertThat(rig.journal().shares().bytes()).isPositive();
    rig.runTo(260);
    assertThat(rig.journal().shares().bytes()).isZero();
    rig.runTo(300);
    assertThat(rig.conclusions)
        .singleElement()
        .asString()
        .contains("only p1", "no answer from p2, p3, p4");
  }

  @Test
  void aPeerThatWasAwayAsksForWhatItMissedAndSubmitsWhatItStillCan() {
    rig.runTo(0);
    rig.restartAt(200 * 60);
    assertThat(rig.sentTo("p1", Letter.Inquiry.class)).hasSize(SubmissionSender.MAX_INQUIRIES);
    for (int round = 0; round < 4; round++) {
      for (Letter.Inquiry inquiry : rig.sentTo("p1", Letter.Inquiry.class)) {
        Batch batch = rig.editions.find(inquiry.batch()).orElseThrow();
        if (!batch.expiry().isAfter(rig.now)) {
          Rig.PRIVACY_PEERS.forEach(peer -> rig.report(peer, batch, 4, 5, 6));
        }
      }
      rig.runTo(200 * 60);
    }
    assertThat(rig.conclusions).hasSize(196).allMatch(Conclusion.Computed.class::isInstance);
    assertThat(rig.submissions("p1")).extracting(Letter::batch).doesNotHaveDuplicates().hasSize(4);
  }

  @Test
  void sendsNothingWhileTheJournalCannotBeWrittenAndRecovers() {
    rig.database.execute("PRAGMA query_only = ON");
    rig.runTo(90);
    assertThat(rig.sent).allMatch(one -> one.letter() instanceof Letter.Inquiry);
    assertThat(rig.node.problems()).singleElement().asString().contains("free space");
    rig.database.execute("PRAGMA query_only = OFF");
    rig.runTo(92);
    assertThat(rig.submissions("p1")).isNotEmpty();
    assertThat(rig.node.problems()).isEmpty();
  }

  @Test
  void offersAResultAgainToASinkThatFailed() {
    rig.runTo(60);
    rig.sink =
        conclusion -> {
          throw new StorageException("results", new IOException("No space left"));
        };
    rig.report("p1", first, 4, 5, 6);
    rig.report("p2", first, 4, 5, 6);
    assertThat(rig.node.problems()).singleElement().asString().contains("No space left");
    assertThat(rig.journal().shares().bytes()).isZero();
    rig.sink = rig.conclusions::add;
    rig.runTo(62);
    assertThat(rig.conclusions).hasSize(1);
    assertThat(rig.node.problems()).isEmpty();
  }

  @Test
  void aWindowThatTooFewRememberEndsInTheirWords() {
    rig.runTo(60);
    for (String peer : List.of("p1", "p2", "p3")) {
      assertThat(rig.conclusions).isEmpty();
      rig.node.received(peer, new Letter.NoRecord(first.id(), peer + " was away."));
    }
    assertThat(rig.conclusions)
        .singleElement()
        .asString()
        .contains("one. p1 was away. p2 was away. p3 was away.", "provisional=false");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void takesPartInTheWindowsThatItGaveUpWhileItsClockWasAhead(boolean restart) {
    Feed working = rig.feed;
    rig.runTo(1);
    rig.feed = batch -> Optional.empty();
    rig.now = START.plusSeconds(900);
    rig.runTo(935);
    for (int start = 0; start < 600; start += 60) {
      for (String peer : Rig.PRIVACY_PEERS) {
        rig.node.received(peer, new Letter.NoRecord(rig.batch(start).id(), "It has not begun."));
      }
    }
    assertThat(rig.journal().part(first)).contains(new InputJournal.Part(null, true));
    assertThat(rig.journal().history().series("a").jobs()).isNotEmpty();

    rig.feed = working;
    rig.sent.clear();
    if (restart) {
      rig.restartAt(40);
    } else {
      rig.now = START.plusSeconds(40);
    }
    rig.runTo(59);
    assertThat(rig.sent).isEmpty();
    assertThat(rig.journal().results().list(null, Span.ALWAYS, 99)).isEmpty();
    assertThat(rig.journal().history().series("a").jobs()).isEmpty();
    rig.runTo(900);
    assertThat(rig.submissions("p1").stream().map(letter -> letter.batch().start()).distinct())
        .hasSize(15);
  }

  @Test
  void takesPartAlthoughItsClockWasAheadWhenItFirstStarted() {
    rig.feed = batch -> Optional.empty();
    rig.restartAt(9000);
    rig.feed = batch -> Optional.of(Reading.of(Map.of("total", Input.vector(1, 2, 3))));
    rig.restartAt(60);
    assertThat(rig.submissions("p1")).hasSize(1);
  }

  @Test
  void aClockThatIsSetBackBringsNoSecondSharing() {
    rig.runTo(60);
    UUID id = rig.submissions("p1").get(0).id();
    rig.now = START.plusSeconds(30);
    rig.sent.clear();
    rig.runTo(70);
    assertThat(rig.submissions("p1")).extracting(Letter.Submission::id).containsOnly(id);
    assertThat(rig.audit()).hasSize(1);
  }

  @Test
  void aFreshPeerReachesBackOnlyAsFarAsSharesAreTaken() {
    rig.restartAt(60_000);
    assertThat(rig.node.status()).containsEntry("open_windows", 4);
    rig.restartAt(66_000);
    assertThat(rig.node.status()).containsEntry("open_windows", 104);
  }
}
