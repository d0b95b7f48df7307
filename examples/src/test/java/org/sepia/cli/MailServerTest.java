package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.examples.MailServer;
import org.sepia.inputpeer.InputPeer;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/** Embedded input peers in a real federation. It is in this package to set that up by command. */
class MailServerTest {
  private final ExampleFederation federation;
  private final Path folder;
  private final Instant window =
      Instant.now().truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(1));

  MailServerTest(@TempDir Path folder) throws IOException {
    this.folder = folder;
    federation =
        new ExampleFederation(
            folder,
            "1d",
            window,
            "mail protocol=sum labels=delivered,spam",
            "senders protocol=union key-kinds=ipv4 max-events=2",
            "ports protocol=sum feature=dst-port",
            "unapproved protocol=sum length=1");
    for (String name : ExampleFederation.MEMBERS) {
      ExampleFederation.sepia("approve mail senders ports --config", folder.resolve(name));
    }
  }

  private InputPeer peer(String name) {
    return InputPeer.of(folder.resolve(name));
  }

  @AfterEach
  void stop() {
    federation.close();
  }

  @Test
  void anEmbeddedPeerReceivesTheJointTotalsAndCountsOnce() {
    peer("a").submit("mail", window, Input.vector(400, 350));
    peer("a").submit("mail", window, Input.vector(1, 1));
    peer("b").submit("mail", window, Input.vector(70, 5));

    assertThat(MailServer.report(folder.resolve("c"), window, 900, 100))
        .containsIgnoringWhitespaces("\"values\": [1370, 455]")
        .isEqualTo(peer("a").awaitResult("mail", window));
  }

  @Test
  void itKeepsToTheNeverShareListAndTheApprovals() {
    Input events = Input.events(Map.of(Key.parse("10.0.0.1"), 1L, Key.parse("192.0.2.1"), 1L));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> peer("a").awaitResult("senders", window))
        .withMessageContaining("was not submitted");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> peer("a").submit("unapproved", window, Input.vector(1)))
        .withMessageContaining("approve");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> peer("a").submit("flows", window, Input.vector(new long[65_536])))
        .withMessageContaining("summarises traffic");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> peer("a").submit("mail", window, events))
        .withMessageContaining("does not fit");
    List.of("a", "b", "c").forEach(name -> peer(name).submit("senders", window, events));

    assertThat(peer("a").awaitResult("senders", window))
        .contains("192.0.2.1")
        .doesNotContain("10.0.0.1");
  }
}
