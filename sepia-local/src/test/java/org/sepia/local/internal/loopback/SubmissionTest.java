package org.sepia.local.internal.loopback;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.local.internal.loopback.Arithmetic.SUM;
import static org.sepia.local.internal.loopback.LocalFederationTest.INPUTS;
import static org.sepia.local.internal.loopback.LocalFederationTest.NAMES;
import static org.sepia.local.internal.loopback.LocalFederationTest.three;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.inputpeer.internal.local.LinkedInputPeer;
import org.sepia.internal.window.Layout;
import org.sepia.net.internal.link.Endpoint;
import org.sepia.net.internal.link.Link;
import org.sepia.net.internal.wire.Message;
import org.sepia.net.internal.wire.WindowId;
import org.sepia.privacypeer.internal.local.WindowPlan;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Result;

/** Three input peers behave; the test speaks for a fourth, delta, message by message. */
class SubmissionTest {
  private static final Identity DELTA = Identity.generate("delta");
  private static final Job JOB = Job.of(4, Bounds.vector(3, 100));
  private static final Layout LAYOUT = new Layout(SUM, JOB);
  private static final Duration WAIT = Duration.ofMinutes(5);
  private static final UUID ID = new UUID(1, 1);

  private final ManualClock time = new ManualClock();
  private final LocalFederation local =
      three().clock(time.clock()).admit(new Member.InputPeer("delta", DELTA.certificate())).start();
  private final Endpoint delta = new Endpoint(local.peers().network, local.federation(), DELTA);
  private final Answers answers = new Answers();
  private final List<Link> links =
      local.federation().privacyPeers().stream().map(p -> delta.dial(p, answers).join()).toList();
  private final WindowId window = new WindowId(LAYOUT.digest(), local.openWindow(SUM, JOB, WAIT));
  private final List<byte[]> shares = LAYOUT.share(Input.vector(10, 10, 10));

  private static final class Answers implements Link.Listener {
    final BlockingQueue<Message> queue = new LinkedBlockingQueue<>();

    @Override
    public void opened(Link link) {}

    @Override
    public void received(Link link, Message message) {
      queue.add(message);
    }

    @Override
    public Consumer<byte[]> announced(Link link, Message.Announcement announcement) {
      return null;
    }

    @Override
    public void closed(Link link, String sentence) {
      queue.add(new Message.Goodbye(sentence));
    }
  }

  @AfterEach
  void close() {
    delta.close();
    local.close();
  }

  private Message send(int privacyPeer, WindowId to, UUID id, byte[] submission) {
    links.get(privacyPeer).send(new Message.Submit(to, id, submission.length), submission).join();
    return Uninterruptibles.takeUninterruptibly(answers.queue);
  }

  private void sendAll(List<byte[]> submissions) {
    for (int peer = 0; peer < 3; peer++) {
      assertThat(send(peer, window, ID, submissions.get(peer)))
          .isEqualTo(new Message.Accepted(window, ID));
    }
  }

  private static void assertRefused(Message answer, String reason) {
    assertThat(answer)
        .isInstanceOfSatisfying(
            Message.Refused.class, m -> assertThat(m.sentence()).contains("delta", reason));
  }

  private CompletableFuture<Result<List<Long>>> submit(List<String> names) {
    var results =
        names.stream()
            .map(name -> local.inputPeer(name).submit(SUM, JOB, window.start(), INPUTS.get(name)))
            .toList();
    return results.get(0);
  }

  private CompletableFuture<Result<List<Long>>> submitUntilDeadline(List<String> names) {
    var result = submit(names);
    for (var peer : local.peers().privacyPeers) {
      while (!peer.submitters(window).containsAll(names)) {
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
      }
    }
    assertThat(result).isNotDone();
    time.advance(WAIT);
    return result;
  }

  @Test
  void aSubmissionOfTheWrongSizeIsRefusedBeforeItsBodyIsSent() {
    links.get(0).send(new Message.Submit(window, ID, Layout.MAX_BYTES));
    assertRefused(
        Uninterruptibles.takeUninterruptibly(answers.queue), LAYOUT.size() + " bytes, not");
  }

  @Test
  void aSubmissionForAnUnknownJobOrWindowIsRefusedAndTheLinkGoesOn() {
    WindowId otherJob =
        new WindowId(new Layout(SUM, JOB.withMinInputs(2)).digest(), window.start());
    WindowId otherTime = new WindowId(window.job(), Instant.EPOCH);
    assertRefused(send(0, otherJob, ID, shares.get(0)), "No such window");
    assertRefused(send(0, otherTime, ID, shares.get(0)), "No such window");
    sendAll(shares);
  }

  @Test
  void aNumberThatIsNotBelowPIsRefusedAndItsSenderLeftOut() {
    byte[] bad = shares.get(2).clone();
    Arrays.fill(bad, 0, 4, (byte) 0xff);
    bad[3] = 0x7f; // p itself
    assertThat(send(0, window, ID, shares.get(0))).isInstanceOf(Message.Accepted.class);
    assertThat(send(1, window, ID, shares.get(1))).isInstanceOf(Message.Accepted.class);
    assertRefused(send(2, window, ID, bad), "not an element");
    Result<List<Long>> result = submitUntilDeadline(NAMES).join();
    assertThat(result.inputs()).isEqualTo(NAMES);
    assertThat(result.value()).containsExactly(6L, 0L, 300L);
  }

  @Test
  void aResendCountsOnceAndAnotherSharingIsRefused() {
    sendAll(shares);
    sendAll(shares);
    byte[] other = LAYOUT.share(Input.vector(1, 1, 1)).get(0);
    assertRefused(send(0, window, new UUID(2, 2), other), "another submission");
    assertThat(submit(NAMES).join().value()).containsExactly(16L, 10L, 310L);
  }

  @Test
  void sharesOfTwoSharingsAreNeverCombined() {
    send(0, window, ID, shares.get(0));
    send(1, window, ID, shares.get(1));
    send(2, window, new UUID(2, 2), LAYOUT.share(Input.vector(10, 10, 10)).get(2));
    Result<List<Long>> result = submit(NAMES).join();
    assertThat(result.inputs()).isEqualTo(NAMES);
    assertThat(result.disqualified()).isEmpty();
  }

  @Test
  void anInputPeerThatFailsVerificationIsNamedAndLeftOut() {
    List<long[]> values = LAYOUT.encode(Input.vector(10, 10, 10));
    values.get(0)[1] = 101;
    sendAll(LAYOUT.share(values));
    Result<List<Long>> result = submit(NAMES).join();
    assertThat(result.disqualified()).containsOnlyKeys("delta");
    assertThat(result.value()).containsExactly(6L, 0L, 300L);
  }

  @Test
  void aSubmissionAfterTheDeadlineIsRefused() {
    submitUntilDeadline(NAMES).join();
    assertRefused(send(0, window, ID, shares.get(0)), "The window has closed.");
  }

  @Test
  void tooFewSubmissionsAtTheDeadlineNameWhoIsMissing() {
    assertThatThrownBy(submitUntilDeadline(List.of("alpha", "gamma"))::join)
        .hasMessageEndingWith("The window needs 3 input peers, and has 2. Missing: beta, delta.");
  }

  @Test
  void anInputPeerOfAnUnknownJobIsToldSo() {
    LinkedInputPeer alpha = local.inputPeer("alpha");
    assertThatThrownBy(
            alpha.submit(SUM, JOB.withMinInputs(2), window.start(), INPUTS.get("alpha"))::join)
        .hasMessageContaining("No such window is open. Check that both have the same job.");
  }

  @Test
  void aWindowIsNeverOpenedTwice() {
    WindowPlan again = new WindowPlan(LAYOUT, window.start(), Instant.MAX, NAMES, false);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> local.peers().privacyPeers.get(0).open(again).join())
        .withMessageContaining("not later than the last");
  }
}
