package org.sepia.privacypeer.internal.mesh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.internal.engine.Inbox;
import org.sepia.internal.sharing.Committee;
import org.sepia.net.internal.wire.Message;

class SwitchboardTest {
  private final Switchboard switchboard = new Switchboard();

  /** Connects a session, and returns the trouble it hears of. */
  private List<String> connect(long session) {
    List<String> heard = new ArrayList<>();
    Inbox inbox = new Inbox(Committee.ofAll(List.of("p", "q", "r"), 1, 0));
    switchboard.connect(session, inbox, heard::add);
    return heard;
  }

  @Test
  void whatComesEarlyReachesItsOwnSessionInOrder() {
    switchboard.deliver("q", new Message.Abort(7, "first"));
    switchboard.deliver("q", new Message.Abort(8, "other"));
    switchboard.deliver("q", new Message.Abort(7, "second"));
    List<String> heard = connect(7);
    switchboard.deliver("q", new Message.Abort(7, "third"));
    assertThat(heard).containsExactly("first", "second", "third");
    assertThat(connect(8)).containsExactly("other");
  }

  @Test
  void aMemberThatSendsTooMuchEarlyLosesOnlyItsOwnOldest() {
    switchboard.deliver("r", new Message.Abort(7, "kept"));
    for (int i = 0; i < 10 * Switchboard.MAX_EARLY; i++) {
      switchboard.deliver("q", new Message.Abort(7, "flood"));
    }
    assertThat(connect(7)).hasSize(Switchboard.MAX_EARLY + 1).contains("kept");
  }

  @Test
  void whatComesLateDoesNotCrowdOutWhatComesEarly() {
    List<String> heard = connect(7);
    switchboard.disconnect(7);
    switchboard.deliver("q", new Message.Abort(8, "early"));
    for (int i = 0; i < Switchboard.MAX_EARLY; i++) {
      switchboard.deliver("q", new Message.Abort(7, "late"));
    }
    assertThat(heard).isEmpty();
    assertThat(connect(8)).containsExactly("early");
    assertThatIllegalStateException().isThrownBy(() -> connect(7));
  }

  @Test
  void aLostMemberFailsRunningAndNewSessionsUntilItIsBack() {
    List<String> running = connect(1);
    switchboard.lost("r", "r is gone.");
    assertThat(running).containsExactly("r is gone.");
    assertThat(connect(2)).containsExactly("r is gone.");
    switchboard.found("r");
    assertThat(connect(3)).isEmpty();
  }

  @Test
  void aPeerOutsideTheCommitteeCannotEndASession() {
    List<String> heard = connect(1);
    switchboard.deliver("s", new Message.Abort(1, "meddling"));
    switchboard.lost("s", "s is gone.");
    assertThat(heard).isEmpty();
    assertThat(connect(2)).isEmpty();
  }
}
