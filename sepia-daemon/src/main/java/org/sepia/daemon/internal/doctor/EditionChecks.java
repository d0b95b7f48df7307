package org.sepia.daemon.internal.doctor;

import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.sepia.daemon.internal.status.Health;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Fingerprint;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;

/** A peer's keys and approvals against the editions, now and to come. */
final class EditionChecks {
  private static final Duration NOTICE = Duration.ofDays(30);

  private final PeerFile peer;
  private final Membership trust;
  private final Instant now;

  EditionChecks(PeerFile peer, Membership trust, Instant now) {
    this.peer = peer;
    this.trust = trust;
    this.now = now;
  }

  /** The edition in effect and those to come, of which this peer is a member. */
  List<Edition> ahead() {
    return trust.editions().all().stream()
        .filter(edition -> edition.number() >= trust.current().number())
        .filter(edition -> entry(edition).isPresent())
        .toList();
  }

  private Optional<Member> entry(Edition edition) {
    return Membership.members(edition).stream().filter(m -> m.name().equals(peer.name())).findAny();
  }

  List<Finding> editions() {
    List<Finding> found = new ArrayList<>();
    for (Edition edition : trust.editions().all()) {
      if (edition.number() >= trust.current().number()) {
        String when =
            "Edition %d of %s %s %s"
                .formatted(
                    edition.number(),
                    edition.name(),
                    edition.effective().isAfter(now) ? "takes effect at" : "is in effect since",
                    edition.effective());
        found.add(
            entry(edition).isPresent()
                ? Finding.ok("edition", when + ".")
                : Finding.warning(
                    "edition",
                    when
                        + ", without "
                        + peer.name()
                        + "; ask the federation if that is not meant."));
      }
    }
    return found;
  }

  List<Finding> keys(List<Identity> identities) {
    Optional<String> problem = Health.ofKeys(peer, identities, trust);
    if (problem.isPresent()) {
      return List.of(Finding.problem("key", problem.get()));
    }
    List<Finding> found = new ArrayList<>();
    for (Edition edition : ahead()) {
      X509Certificate listed = entry(edition).orElseThrow().certificate();
      String print = Fingerprint.of(listed);
      found.add(
          identities.stream().anyMatch(key -> key.certificate().equals(listed))
              ? Finding.ok(
                  "key",
                  "This peer has the key that edition %d lists (%s)."
                      .formatted(edition.number(), print))
              : Finding.problem(
                  "key",
                  "Edition %d lists a certificate (%s) whose key this peer lacks; add it to 'keys' in %s and restart before %s."
                      .formatted(edition.number(), print, peer.path(), edition.effective())));
    }
    return found;
  }

  /** Links go by the pin and not the dates, so an expiry only ever is a warning. */
  List<Finding> expiries() {
    List<Finding> found = new ArrayList<>();
    for (Member member : Membership.members(trust.editions().latest())) {
      Instant end = member.certificate().getNotAfter().toInstant();
      LocalDate day = LocalDate.ofInstant(end, ZoneOffset.UTC);
      String whose = "The certificate of " + member.name();
      if (end.isBefore(now.plus(NOTICE))) {
        found.add(
            Finding.warning(
                "certificate",
                "%s %s on %s; links go on working, but a new edition should replace it."
                    .formatted(whose, end.isBefore(now) ? "expired" : "expires", day)));
      } else if (member.name().equals(peer.name())) {
        found.add(
            Finding.ok(
                "certificate",
                whose
                    + (day.getYear() == 9999
                        ? " does not expire."
                        : " is valid until " + day + ".")));
      }
    }
    return found;
  }

  /** Each job once for each of its terms. */
  List<Finding> approvals() {
    List<Finding> found = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (Edition edition : ahead()) {
      for (JobTerms job : edition.jobs()) {
        String given = peer.approved().get(job.name());
        String what = "Job %s of edition %d".formatted(job.name(), edition.number());
        if (!seen.add(job.name() + " " + job.approval())) {
          continue;
        }
        found.add(
            !peer.isUndecided(job)
                ? Finding.ok(
                    "job",
                    what
                        + (job.scope().without().contains(peer.name())
                            ? " runs without this member."
                            : peer.approves(job) ? " is approved." : " is declined."))
                : Finding.warning(
                    "job",
                    "%s %s, so this peer stays out; read 'sepia explain %s', then run 'sepia approve %s' or 'sepia decline %<s'."
                        .formatted(
                            what,
                            given == null
                                ? "is not approved"
                                : "has other terms than were approved",
                            job.name(),
                            job.name())));
      }
    }
    return found;
  }
}
