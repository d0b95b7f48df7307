package org.sepia.privacypeer.internal.mesh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.internal.engine.Inbox;
import org.sepia.internal.sharing.Committee;
import org.sepia.net.internal.wire.Message;

class SessionRouterTest {
  private final SessionRouter router = new SessionRouter();

  /** Connects a session, and returns the trouble it hears of. */
  private List<String> connect(long session) {
    List<String> heard = new ArrayList<>();
    Inbox inbox = new Inbox(Committee.ofAll(List.of("p", "q", "r"), 1, 0));
    router.connect(session, inbox, heard::add);
    return heard;
  }

  @Test
  void whatComesEarlyReachesItsOwnSessionInOrder() {
    router.deliver("q", new Message.Abort(7, "first"));
    router.deliver("q", new Message.Abort(8, "other"));
    router.deliver("q", new Message.Abort(7, "second"));
    List<String> heard = connect(7);
    router.deliver("q", new Message.Abort(7, "third"));
    assertThat(heard).containsExactly("first", "second", "third");
    assertThat(connect(8)).containsExactly("other");
  }

  @Test
  void aMemberThatSendsTooMuchEarlyLosesOnlyItsOwnOldest() {
    router.deliver("r", new Message.Abort(7, "kept"));
    for (int i = 0; i < 10 * SessionRouter.MAX_EARLY; i++) {
      router.deliver("q", new Message.Abort(7, "flood"));
    }
    assertThat(connect(7)).hasSize(SessionRouter.MAX_EARLY + 1).contains("kept");
  }

  @Test
  void whatComesLateDoesNotCrowdOutWhatComesEarly() {
    List<String> heard = connect(7);
    router.disconnect(7);
    router.deliver("q", new Message.Abort(8, "early"));
    for (int i = 0; i < SessionRouter.MAX_EARLY; i++) {
      router.deliver("q", new Message.Abort(7, "late"));
    }
    assertThat(heard).isEmpty();
    assertThat(connect(8)).containsExactly("early");
    assertThatIllegalStateException().isThrownBy(() -> connect(7));
  }

  @Test
  void aLostMemberFailsRunningAndNewSessionsUntilItIsBack() {
    List<String> running = connect(1);
    router.lost("r", "r is gone.");
    assertThat(running).containsExactly("r is gone.");
    assertThat(connect(2)).containsExactly("r is gone.");
    router.found("r");
    assertThat(connect(3)).isEmpty();
  }

  @Test
  void aPeerOutsideTheCommitteeCannotEndASession() {
    List<String> heard = connect(1);
    router.deliver("s", new Message.Abort(1, "meddling"));
    router.lost("s", "s is gone.");
    assertThat(heard).isEmpty();
    assertThat(connect(2)).isEmpty();
  }
}
