package org.sepia.cli.internal.output;

import com.google.common.collect.Maps;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.daemon.internal.proposal.EditionCandidate;
import org.sepia.daemon.internal.proposal.EditionReview;
import org.sepia.daemon.internal.proposal.FetchedProposals;
import org.sepia.daemon.internal.status.Status;
import org.sepia.federation.internal.config.EditionChanges;
import org.sepia.federation.internal.config.EditionEffects;
import org.sepia.federation.internal.config.EditionWarnings;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.results.internal.explain.Explanation;
import org.sepia.results.internal.text.TextTable;

/**
 * What a member is shown of an edition before it accepts it.
 *
 * @param installed whether each of the peers has installed it
 * @param changes against the peer's edition before it, if there is one
 * @param addresses the privacy peers that a peer knows under other addresses
 * @param jobs what the new and changed jobs disclose
 * @param warnings what {@code federation check} newly warns of
 */
public record ReviewReport(
    int edition,
    String effective,
    String digest,
    @Nullable String proposedBy,
    @Nullable String proposedAt,
    List<String> heldBy,
    List<String> installedBy,
    boolean installed,
    Optional<String> refusal,
    List<EditionChanges.Change> changes,
    List<String> effects,
    List<EditionReview.Address> addresses,
    List<ShownJob> jobs,
    List<String> warnings) {

  /** A job, and a few sentences on it. */
  public record ShownJob(String name, List<String> disclosure) {}

  public static ReviewReport of(EditionCandidate candidate, Instant now) {
    // The peers of a host mostly hold the same editions, and what they have in common is said once.
    Set<EditionChanges.Change> changes = new LinkedHashSet<>();
    Set<String> effects = new LinkedHashSet<>();
    Set<EditionReview.Address> addresses = new LinkedHashSet<>();
    Set<ShownJob> jobs = new LinkedHashSet<>();
    Set<String> warnings = new LinkedHashSet<>();
    for (EditionReview review : candidate.reviews()) {
      Edition edition = review.edition();
      if (review.isNew()) {
        changes.addAll(changes(review));
        review.before().ifPresent(before -> effects.addAll(EditionEffects.of(before, edition)));
        List<String> known =
            review.before().map(before -> EditionWarnings.of(before, now)).orElse(List.of());
        EditionWarnings.of(edition, now).stream()
            .filter(caution -> !known.contains(caution) && !effects.contains(caution))
            .forEach(warnings::add);
      }
      addresses.addAll(review.addresses());
      review.changedJobs().stream()
          .filter(job -> review.isNew() || review.peer().isUndecided(job))
          .forEach(job -> jobs.add(new ShownJob(job.name(), Explanation.summary(edition, job))));
    }
    Optional<FetchedProposals.Entry> origin = Optional.ofNullable(candidate.origin());
    return new ReviewReport(
        candidate.edition(),
        candidate.effective().toString(),
        candidate.digest().toString(),
        candidate.author().orElse(null),
        origin.map(entry -> Status.time(entry.proposal().proposed())).orElse(null),
        origin.map(FetchedProposals.Entry::heldBy).orElse(List.of()),
        origin.map(FetchedProposals.Entry::installedBy).orElse(List.of()),
        candidate.refusal().isEmpty() && !candidate.isWaiting(),
        candidate.refusal(),
        List.copyOf(changes),
        List.copyOf(effects),
        List.copyOf(addresses),
        List.copyOf(jobs),
        List.copyOf(warnings));
  }

  /** Of a peer's first edition, the settings and the members. Its jobs are told in words. */
  private static List<EditionChanges.Change> changes(EditionReview review) {
    Map<String, String> terms = review.edition().terms();
    return review
        .before()
        .map(before -> EditionChanges.changes(before.terms(), terms))
        .orElseGet(
            () ->
                EditionChanges.changes(
                    Map.of(), Maps.filterKeys(terms, key -> !key.startsWith("jobs."))));
  }

  /** The lines of a difference, and then its effects. */
  public static String difference(List<EditionChanges.Change> changes, List<String> effects) {
    List<List<String>> rows = new ArrayList<>();
    for (EditionChanges.Change change : changes) {
      if (change.before() != null) {
        rows.add(List.of("-", change.key(), change.before()));
      }
      if (change.after() != null) {
        rows.add(List.of("+", change.key(), change.after()));
      }
    }
    return new TextTable(List.of(), rows).text("") + paragraph(effects);
  }

  private static String paragraph(List<String> lines) {
    return lines.isEmpty()
        ? ""
        : lines.stream()
            .map(BadInputException::escape)
            .collect(Collectors.joining("\n", "\n", "\n"));
  }

  /** For a terminal, given whether the edition's addresses are to replace the peer's own. */
  public String text(boolean newAddresses) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "edition",
            edition + ", effective " + effective + (installed ? ", installed here" : "")));
    rows.add(List.of("digest", digest));
    if (proposedBy != null) {
      rows.add(List.of("proposed by", proposedBy + ", at " + proposedAt));
      rows.add(List.of("held by", String.join(", ", heldBy)));
    }
    if (!installedBy.isEmpty()) {
      rows.add(List.of("installed by", String.join(", ", installedBy)));
    }
    refusal.ifPresent(why -> rows.add(List.of("refused", why)));
    StringBuilder text = new StringBuilder(new TextTable(List.of(), rows).text(""));
    text.append(changes.isEmpty() ? "" : "\n" + difference(changes, effects));
    String move =
        newAddresses
            ? "The address of %s changes from %s to %s."
            : "The address of %s stays %s. This edition has %s, which --addresses would take.";
    text.append(
        paragraph(
            addresses.stream()
                .map(each -> move.formatted(each.privacyPeer(), each.own(), each.proposed()))
                .toList()));
    jobs.forEach(job -> new Explanation.Part("Job " + job.name(), job.disclosure()).appendTo(text));
    return text.append(paragraph(warnings.stream().map(warning -> "Caution: " + warning).toList()))
        .toString();
  }
}
