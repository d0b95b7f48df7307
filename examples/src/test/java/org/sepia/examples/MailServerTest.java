package org.sepia.examples;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.sepia.protocol.Input;
import org.sepia.protocols.Sum;

class MailServerTest {
  @Test
  void anEmbeddedPeerReceivesTheJointTotals() {
    Sum.Totals totals =
        MailServer.rehearse(new long[] {900, 100}, Input.vector(400, 350), Input.vector(70, 5));
    assertThat(totals.labels()).containsExactly("delivered", "spam");
    assertThat(totals.values()).containsExactly(1370L, 455L);
  }
}
