package org.sepia.net.internal.peers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.HashCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.net.internal.wire.MessageKind;
import org.sepia.net.internal.wire.WireException;
import org.sepia.net.internal.wire.WireMessage;

class QuotaTest {
  private static final Edition EDITION = TestMembers.edition(1, 0, 3, Map.of(), "p", "q", "r", "a");
  private static final Batch BATCH = new Batch(EDITION, "flows", TestMembers.START);

  private static WireMessage.Envelope envelope(MessageKind kind, int id, int size) {
    return new WireMessage.Envelope(kind, BATCH.id(), new UUID(0, id), size);
  }

  @Test
  void aLargeSubmissionWaitsOnceButLikeCoordinationsAllDo() {
    Outbox outbox = new Outbox();
    WireMessage.Envelope submission = envelope(MessageKind.SUBMISSION, 1, 1 << 20);
    assertThat(outbox.offer(submission)).isTrue();
    assertThat(outbox.offer(submission)).isFalse();
    outbox.written(submission);
    assertThat(outbox.offer(submission)).isTrue();
    assertThat(outbox.offer(envelope(MessageKind.COORDINATION, 0, 1 << 20))).isTrue();
    assertThat(outbox.offer(envelope(MessageKind.COORDINATION, 0, 1 << 20))).isTrue();
  }

  @Test
  void anOutboxFullOfBytesStillTakesSmallMessagesUpToTheirNumber() {
    Outbox outbox = new Outbox();
    assertThat(outbox.offer(envelope(MessageKind.SUBMISSION, 1, 1 << 30))).isTrue();
    assertThat(outbox.offer(envelope(MessageKind.SUBMISSION, 2, 1 << 20))).isFalse();
    long taken =
        IntStream.range(0, 5000)
            .filter(i -> outbox.offer(envelope(MessageKind.INQUIRY, 0, 0)))
            .count();
    assertThat(taken).isEqualTo(Outbox.MAX_MESSAGES - 1);
  }

  @Test
  void aMemberCanSaveUpTwoSecondsOfMessages() {
    ReceiveQuota allowance = new ReceiveQuota();
    allowance.refill(Duration.ofDays(1));
    allowance.spend(2 * ReceiveQuota.MESSAGES_PER_SECOND - 1);
    assertThat(allowance.isUsedUp()).isFalse();
    allowance.spend(1);
    assertThat(allowance.isUsedUp()).isTrue();
    allowance.refill(Duration.ofMillis(50));
    assertThat(allowance.isUsedUp()).isFalse();
  }

  @Test
  void bytesOnTheirWayToTheNodeUseTheAllowanceUp() {
    ReceiveQuota allowance = new ReceiveQuota();
    allowance.queued((int) ReceiveQuota.MAX_BYTES);
    assertThat(allowance.isUsedUp()).isTrue();
    allowance.handled((int) ReceiveQuota.MAX_BYTES);
    assertThat(allowance.isUsedUp()).isFalse();
  }

  @Test
  void diallingBacksOffToAFewSeconds() {
    Redial redial = new Redial();
    Duration step = Duration.ofMillis(10);
    List<Integer> waits = new ArrayList<>();
    for (int attempt = 0; attempt < 20; attempt++) {
      int millis = 10;
      for (; !redial.isDue(step, false); millis += 10) {
        assertThat(millis).isLessThan(3000);
      }
      waits.add(millis);
      assertThat(redial.isDue(Duration.ofDays(1), false)).as("while dialling").isFalse();
      assertThat(redial.ended("down", 1)).contains("down");
    }
    assertThat(waits.get(1)).isBetween(50, 100);
    assertThat(waits.subList(6, 20)).allMatch(wait -> wait >= 1500);
  }

  @Test
  void aSubmissionIsHeldToItsBatchBeforeItsBodyIsRead() {
    Editions editions = TestMembers.editions(EDITION);
    WireMessage.Envelope right = envelope(MessageKind.SUBMISSION, 1, BATCH.size());
    assertThat(EnvelopeCheck.objection(right, "a", "p", editions)).isEmpty();
    assertThat(EnvelopeCheck.objection(right, "b", "p", editions).orElseThrow())
        .startsWith("b is not an input peer in edition 1");
    assertThatThrownBy(
            () ->
                EnvelopeCheck.objection(
                    envelope(MessageKind.SUBMISSION, 1, 1 << 30), "a", "p", editions))
        .isInstanceOf(WireException.class)
        .hasMessageContaining("which takes " + BATCH.size());
  }

  @Test
  void aMemberThatKeepsClaimingOtherEditionsIsNotSentTheTermsEachTime() {
    RemoteState member = new RemoteState("a");
    Editions mine = TestMembers.editions(EDITION);
    int told = 0;
    for (int claim = 0; claim < 100; claim++) {
      member.heard(claiming(claim), TestMembers.START);
      told += member.toTell(mine).size();
    }
    assertThat(told).isEqualTo(2);
    member.heard(claiming(99), TestMembers.START.plusSeconds(10));
    assertThat(member.toTell(mine)).as("at its next introduction").containsExactly(EDITION);
  }

  private static WireMessage.Introduction claiming(int terms) {
    return new WireMessage.Introduction(
        TestMembers.START, false, Map.of(1, HashCode.fromInt(terms)));
  }
}
