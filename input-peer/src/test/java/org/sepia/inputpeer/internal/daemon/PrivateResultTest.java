package org.sepia.inputpeer.internal.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.inputpeer.internal.daemon.InputNodeFixture.START;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.internal.engine.MemoryNetwork;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.internal.window.StoredShares;
import org.sepia.internal.window.WindowRun;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.net.internal.wire.Outcomes;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocols.Rank;
import org.sepia.results.internal.store.ResultStore;

/** The peer a submits 5 and 9 to a ranking among peers with 4, 6 and 8 at both positions. */
class PrivateResultTest {
  private static final JobTerms RANK =
      InputNodeFixture.job("place", "flows", new Rank(), Bounds.vector(2, 9), Map.of());
  private static final Layout LAYOUT = RANK.layout();
  private static final int DAY = 86_400;

  private final InputNodeFixture peer = new InputNodeFixture();
  private final Map<String, List<byte[]>> roster = new TreeMap<>();
  private final Batch first;
  private final PeerMessage.Submission submission;

  PrivateResultTest() {
    peer.editions = new Editions(List.of(InputNodeFixture.edition(1, START, 60, RANK)));
    peer.approvals.put("place", RANK.approval());
    first = peer.batch(0);
    peer.feed =
        batch ->
            Optional.of(Reading.of(Map.of("place", Input.vector(5, 9))))
                .filter(reading -> batch.equals(first));
    peer.runTo(60);
    submission = peer.submissions("p1").get(0);
    roster.put(
        "a",
        InputNodeFixture.PRIVACY_PEERS.stream()
            .map(name -> peer.submissions(name).get(0).shares())
            .toList());
    Map.of("b", 4, "c", 6, "d", 8)
        .forEach((name, value) -> roster.put(name, LAYOUT.share(Input.vector(value, value))));
  }

  /** Computes over the roster, and returns what the peer stores of it. */
  private String conclude() {
    Outcome outcome =
        new MemoryNetwork(new int[] {1, 2, 3}, 1, Duration.ofMinutes(1), (from, to, frame) -> {})
            .run(
                session ->
                    new WindowRun(LAYOUT, session)
                        .compute(
                            Maps.transformValues(
                                roster,
                                all -> StoredShares.of(all.get(session.committee().self()))),
                            Map.of()))
            .values()
            .get(0);
    PeerMessage.Report report = new PeerMessage.Report(Outcomes.encode(outcome), Cost.NONE);
    for (String name : InputNodeFixture.PRIVACY_PEERS) {
      peer.node.received(
          name, new PeerMessage.Ending(first.id(), Map.of("place", report), Map.of()));
    }
    ResultStore results = peer.journal().results();
    return results.document(results.find("place", START).orElseThrow());
  }

  @Test
  void aPeerThatWasDownUntilItsSharesExpiredStillReadsItsResult() {
    peer.restartAt(1000);
    assertThat(peer.journal().shares().bytes()).isZero();
    assertThat(conclude()).contains("\"result\":{\"values\":[3,1]}");
  }

  @Test
  void thePadGoesWhenThePrivacyPeersForgetTheResult() {
    peer.journal().expire(START.plusSeconds(60 + DAY - 1));
    assertThat(peer.journal().pads().of(submission.id())).containsOnlyKeys("place");
    peer.restartAt(60 + DAY);
    assertThat(peer.journal().pads().of(submission.id())).isEmpty();
  }

  @Test
  void aPeerThatIsNotInTheResultHasNoValues() {
    roster.remove("a");
    assertThat(conclude()).contains("\"missing\":[\"a\"]", "\"result\":{\"values\":[]}");
  }

  @Test
  void aResultOverASubmissionThatTheJournalHasLostIsAFailureAndNotNoise() {
    roster.put("a", LAYOUT.share(Input.vector(5, 9)));
    assertThat(conclude()).contains("\"status\":\"failed\"", "the pad that reads it");
  }
}
