package org.sepia.privacypeer.internal.mesh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.internal.engine.Inbox;
import org.sepia.internal.engine.Session;
import org.sepia.internal.sharing.Committee;
import org.sepia.mpc.ComputationException;
import org.sepia.net.internal.wire.WireMessage;

class SessionRouterTest {
  private final SessionRouter router = new SessionRouter();

  private Inbox connect(long session) {
    Inbox inbox = new Inbox(Committee.ofAll(List.of("p", "q", "r"), 1, 0));
    router.connect(session, inbox);
    return inbox;
  }

  /** Why the session fails: for what it was told, or else because q does not greet it. */
  private static String failure(Inbox inbox) {
    return assertThrows(
            ComputationException.class,
            () ->
                new Session(
                    inbox.committee(),
                    new byte[1],
                    (to, frame, length) -> {},
                    inbox,
                    Duration.ofMillis(1)))
        .getMessage();
  }

  @Test
  void whatComesEarlyReachesItsOwnSessionInOrder() {
    router.deliver("q", new WireMessage.Abort(7, "first"));
    router.deliver("q", new WireMessage.Abort(8, "other"));
    router.deliver("q", new WireMessage.Abort(7, "second"));
    Inbox inbox = connect(7);
    router.deliver("q", new WireMessage.Abort(7, "third"));
    assertThat(failure(inbox)).startsWith("first");
    assertThat(failure(connect(8))).startsWith("other");
  }

  @Test
  void aMemberThatSendsTooMuchEarlyLosesOnlyItsOwnOldest() {
    router.deliver("r", new WireMessage.Abort(7, "kept"));
    for (int i = 0; i < 10 * SessionRouter.MAX_EARLY; i++) {
      router.deliver("q", new WireMessage.Abort(8, "flood " + i));
    }
    assertThat(failure(connect(7))).startsWith("kept");
    assertThat(failure(connect(8))).startsWith("flood " + 9 * SessionRouter.MAX_EARLY);
  }

  @Test
  void whatComesLateDoesNotCrowdOutWhatComesEarly() {
    Inbox ended = connect(7);
    router.disconnect(7);
    router.deliver("q", new WireMessage.Abort(8, "early"));
    for (int i = 0; i < SessionRouter.MAX_EARLY; i++) {
      router.deliver("q", new WireMessage.Abort(7, "too late"));
    }
    assertThat(failure(ended)).doesNotContain("too late");
    assertThat(failure(connect(8))).startsWith("early");
    assertThatIllegalStateException().isThrownBy(() -> connect(7));
  }

  @Test
  void aLostMemberFailsRunningAndNewSessionsUntilItIsBack() {
    Inbox running = connect(1);
    router.lost("q", "q is gone.");
    assertThat(failure(running)).startsWith("q is gone.");
    assertThat(failure(connect(2))).startsWith("q is gone.");
    router.found("q");
    assertThat(failure(connect(3))).doesNotContain("gone");
  }

  @Test
  void aPeerOutsideTheCommitteeCannotEndASession() {
    Inbox running = connect(1);
    router.deliver("s", new WireMessage.Abort(1, "meddling"));
    router.lost("s", "s is gone.");
    assertThat(failure(running)).doesNotContain("meddling", "gone");
    assertThat(failure(connect(2))).doesNotContain("gone");
  }
}
