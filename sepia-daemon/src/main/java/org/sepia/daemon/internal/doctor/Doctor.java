package org.sepia.daemon.internal.doctor;

import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.sepia.daemon.internal.status.StateLock;
import org.sepia.daemon.internal.status.Status;
import org.sepia.daemon.internal.status.StatusFile;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.Keys;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.member.Identity;
import org.sepia.net.internal.peers.Comparison;
import org.sepia.net.internal.peers.Probe;

/** Examines one peer. It changes nothing, and works whether or not the daemon is running. */
public final class Doctor {
  private final PeerFile peer;
  private final Clock clock;
  private final List<Finding> found = new ArrayList<>();

  private Doctor(PeerFile peer, Clock clock) {
    this.peer = peer;
    this.clock = clock;
  }

  /** Makes every check that the earlier ones leave possible. */
  public static List<Finding> examine(PeerFile peer, Clock clock) {
    Doctor doctor = new Doctor(peer, clock);
    doctor.examine();
    return List.copyOf(doctor.found);
  }

  private void examine() {
    Optional<Editions> editions = attempt("edition", () -> EditionArchive.view(peer));
    Optional<List<Identity>> identities = attempt("key", () -> Keys.load(peer));
    Optional<Membership> trust = editions.map(held -> new Membership(held, clock.instant()));
    List<Edition> ahead = List.of();
    if (trust.isPresent()) {
      EditionChecks checks = new EditionChecks(peer, trust.get(), clock.instant());
      ahead = checks.ahead();
      found.addAll(checks.editions());
      identities.map(checks::keys).ifPresent(found::addAll);
      found.addAll(checks.expiries());
      if (peer.role() == Role.INPUT_PEER) {
        found.addAll(checks.approvals());
      }
    }
    found.addAll(FileChecks.modes(peer));
    found.add(FileChecks.disk(peer, ahead));
    attempt("journal", () -> FileChecks.journal(peer)).ifPresent(found::add);
    Optional<Status> running = attempt("daemon", this::daemon).flatMap(status -> status);
    if (trust.isPresent()
        && identities.isPresent()
        && !trust.get().entries(peer.name()).isEmpty()) {
      probe(trust.get(), identities.get(), running.isPresent());
    }
    running.ifPresent(this::inputPeers);
  }

  private <T> Optional<T> attempt(String check, Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (IllegalArgumentException | UncheckedIOException e) {
      found.add(Finding.problem(check, String.valueOf(e.getMessage())));
      return Optional.empty();
    }
  }

  private Optional<Status> daemon() {
    if (!StateLock.isHeld(peer.state())) {
      found.add(
          Finding.warning(
              "daemon", "It is not running; start it with 'sepia %s'.".formatted(peer.role())));
      return Optional.empty();
    }
    Optional<Status> status = StatusFile.read(peer.state());
    if (status.isEmpty()) {
      found.add(Finding.warning("daemon", "It is starting; ask again in a moment."));
    } else {
      found.add(
          Finding.ok(
              "daemon",
              "It is running since %s, as process %d."
                  .formatted(status.get().started(), status.get().pid())));
      status.get().problemsAt(clock.instant()).stream()
          .filter(sentence -> found.stream().noneMatch(other -> other.sentence().equals(sentence)))
          .forEachOrdered(sentence -> found.add(Finding.problem("daemon", sentence)));
      for (Status.Proposed proposal : status.get().proposals()) {
        found.add(Finding.warning("edition", proposal.sentence()));
      }
    }
    return status;
  }

  /** A running privacy peer is dialled too, at the address that the others use. */
  private void probe(Membership trust, List<Identity> identities, boolean running) {
    List<String> privacyPeers =
        trust.privacyPeers().stream().filter(name -> running || !name.equals(peer.name())).toList();
    Probe.visit(peer.name(), identities, trust, clock, privacyPeers, null).forEach(this::report);
  }

  private void report(String name, Probe.Finding visit) {
    Comparison comparison = visit.comparison();
    String trouble = String.valueOf(visit.trouble());
    if (name.equals(peer.name())) {
      // Only a warning: many routers do not let a host reach its own outer address.
      found.add(
          comparison == null
              ? Finding.warning("link", "Dialling itself failed: " + trouble)
              : Finding.ok("link", "This peer answers at its own address."));
    } else if (comparison == null) {
      found.add(Finding.problem("link", trouble));
    } else {
      double skew = comparison.skewMillis() / 1000.0;
      found.add(
          Finding.ok(
              "link", "%s accepts this peer, and its clock is %s.".formatted(name, apart(skew))));
      skew(name, skew, Finding.Level.PROBLEM);
      comparison.conflicts().forEach(sentence -> found.add(Finding.problem("edition", sentence)));
      comparison.gaps().forEach(sentence -> found.add(Finding.warning("edition", sentence)));
    }
  }

  /** Input peers cannot be dialled, so this is what the daemon knows of them. */
  private void inputPeers(Status status) {
    for (Status.Link link : status.links()) {
      if (link.role().equals(Role.INPUT_PEER.toString())) {
        if (link.skewSeconds() != null) {
          found.add(
              Finding.ok(
                  "link",
                  "%s is linked, and its clock is %s."
                      .formatted(link.member(), apart(link.skewSeconds()))));
          skew(link.member(), link.skewSeconds(), Finding.Level.WARNING);
        }
        link.notes()
            .forEach(note -> found.add(Finding.warning(link.linked() ? "edition" : "link", note)));
      }
    }
  }

  private void skew(String name, double seconds, Finding.Level level) {
    if (Math.abs(seconds) > Comparison.TOLERANCE.toSeconds()) {
      found.add(
          new Finding(
              "clock",
              level,
              "The clock of %s is %s, so windows close at different times; synchronise both hosts with NTP."
                  .formatted(name, apart(seconds))));
    }
  }

  private static String apart(double seconds) {
    return Math.abs(seconds) < 1
        ? "within a second"
        : String.format(
            Locale.ROOT, "%.1f s %s", Math.abs(seconds), seconds > 0 ? "ahead" : "behind");
  }
}
