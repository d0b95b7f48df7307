package org.sepia.examples;

import java.nio.file.Path;
import java.time.Instant;
import org.sepia.inputpeer.InputPeer;
import org.sepia.protocol.Input;

/** An input peer inside another program: a mail server adds its counters to a joint total. */
public final class MailServer {
  private MailServer() {}

  /** Returns the federation's totals for the window, as JSON. */
  public static String report(Path peerFile, Instant window, long delivered, long spam) {
    InputPeer peer = InputPeer.of(peerFile);
    peer.submit("mail", window, Input.vector(delivered, spam));
    return peer.awaitResult("mail", window);
  }
}
