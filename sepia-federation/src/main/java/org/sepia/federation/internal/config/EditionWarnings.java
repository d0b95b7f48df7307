package org.sepia.federation.internal.config;

import com.google.common.collect.Comparators;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobScope;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.edition.Overlaps;
import org.sepia.federation.internal.member.Member;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;

/** What is allowed in an edition but probably not meant. */
public final class EditionWarnings {
  private static final Duration NOTICE = Duration.ofDays(30);

  /** About half of what a verified correlation of IPv4 addresses manages. */
  private static final long EVENTS_PER_SECOND = 100_000;

  private EditionWarnings() {}

  /** A sentence for each, with its remedy. */
  public static List<String> of(Edition edition, Instant now) {
    List<String> warnings = new ArrayList<>();
    int privacyPeers = edition.privacyPeers().size();
    if (privacyPeers == edition.quorum()) {
      warnings.add(
          "All %s privacy peers are needed for a result, so the federation survives no outage; add one more."
              .formatted(privacyPeers));
    }
    for (Member member : Membership.members(edition)) {
      X509Certificate certificate = member.certificate();
      Instant end = certificate.getNotAfter().toInstant();
      if (end.isBefore(Comparators.max(now, edition.effective()).plus(NOTICE))) {
        warnings.add(
            "The certificate of %s %s at %s; have it run 'sepia keygen --rotate'."
                .formatted(member.name(), end.isBefore(now) ? "expired" : "expires", end));
      }
    }
    if (edition.hashKey().filter(key -> !key.written()).isPresent()) {
      warnings.add(
          "There is no hash-key, so whoever has every member's card can choose keys that collide in a sketch; 'sepia federation next' writes one.");
    }
    if (edition.jobs().isEmpty()) {
      warnings.add("There is no job; add one with 'sepia federation add --job'.");
    }
    edition.jobs().forEach(job -> warnings.addAll(ofJob(edition, job)));
    warnings.addAll(Overlaps.warnings(edition));
    return warnings;
  }

  private static List<String> ofJob(Edition edition, JobTerms terms) {
    List<String> warnings = new ArrayList<>();
    Job job = terms.layout().job();
    List<String> inputPeers = edition.inputPeers(terms);
    JobScope.Replay replay = terms.scope().replay();
    if (replay != null && replay.at().isBefore(edition.effective())) {
      warnings.add(
          "The replay of job %s begins before this edition takes effect; unless an earlier edition has it, give a later replay-at."
              .formatted(terms.name()));
    }
    long events =
        job.bounds().kind() == Input.Kind.EVENTS
            ? (long) job.bounds().length() * inputPeers.size()
            : 0;
    if (replay != null && events > EVENTS_PER_SECOND * replay.pace().toSeconds()) {
      warnings.add(
          "The replay of job %s may not keep its pace on two cores; lower max-events, or set replay-pace = \"%ss\"."
              .formatted(terms.name(), events / EVENTS_PER_SECOND + 1));
    }
    terms.scope().without().stream()
        .filter(name -> !edition.inputPeers().contains(name))
        .forEach(
            name ->
                warnings.add(
                    "Job %s runs without %s, which is no input peer; correct the name."
                        .formatted(terms.name(), Spelling.quote(name))));
    Multiset<String> organisations = HashMultiset.create();
    inputPeers.forEach(
        peer -> organisations.add(edition.organisation(peer).toLowerCase(Locale.ROOT)));
    int most =
        organisations.entrySet().stream().mapToInt(Multiset.Entry::getCount).reduce(0, Math::max);
    if (inputPeers.size() < job.minInputs()) {
      warnings.add(
          "Job %s needs %s input peers and there are %s, so it will have no results; add more."
              .formatted(terms.name(), job.minInputs(), inputPeers.size()));
    } else if (most >= job.minInputs() - 1) {
      warnings.add(
          "In job %s one organisation can supply all inputs but one, and subtract them from the result; raise min-inputs to %s."
              .formatted(terms.name(), most + 2));
    }
    if (!job.isVerified()) {
      warnings.add(
          "Job %s does not verify inputs, so one faulty input peer can spoil its results; remove verify = false."
              .formatted(terms.name()));
    }
    return warnings;
  }
}
