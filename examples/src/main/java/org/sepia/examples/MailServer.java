package org.sepia.examples;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.sepia.inputpeer.InputPeer;
import org.sepia.local.LocalFederation;
import org.sepia.net.Federation;
import org.sepia.net.Identity;
import org.sepia.net.Member;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocols.Sum;

/** An input peer inside another program: a mail server adds its counters to a joint total. */
public final class MailServer {
  private MailServer() {}

  /** Every member declares the same job. */
  static final Job JOB = Job.of(3, Bounds.vector(List.of("delivered", "spam"), 1_000_000));

  static Sum.Totals report(
      Federation federation, Identity identity, Instant window, long... counters) {
    try (InputPeer peer = InputPeer.connect(federation, identity)) {
      return peer.submit(new Sum(), JOB, window, Input.vector(counters)).join().value();
    }
  }

  /** Tries it with a local federation standing in for the privacy peers and two other members. */
  static Sum.Totals rehearse(long[] own, Input second, Input third) {
    Identity identity = Identity.generate("mail");
    try (LocalFederation others =
        LocalFederation.builder()
            .inputPeers(List.of("second", "third"))
            .admit(new Member.InputPeer("mail", identity.certificate()))
            .start()) {
      Instant window = others.openWindow(new Sum(), JOB, Duration.ofMinutes(1));
      var secondResult = others.inputPeer("second").submit(new Sum(), JOB, window, second);
      var thirdResult = others.inputPeer("third").submit(new Sum(), JOB, window, third);
      Sum.Totals totals = report(others.federation(), identity, window, own);
      secondResult.join();
      thirdResult.join();
      return totals;
    }
  }

  /** Prints the totals of three mail servers. */
  public static void main(String[] args) {
    System.out.println(
        rehearse(new long[] {900, 100}, Input.vector(400, 350), Input.vector(70, 5)));
  }
}
