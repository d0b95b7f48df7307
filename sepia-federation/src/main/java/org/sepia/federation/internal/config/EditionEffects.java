package org.sepia.federation.internal.config;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Overlaps;

/** What an edition will do to the jobs that are running, and to the outages that are survived. */
public final class EditionEffects {
  private EditionEffects() {}

  /** A sentence for each effect. */
  public static List<String> of(Edition before, Edition after) {
    List<String> effects = new ArrayList<>();
    before.jobs().stream()
        .filter(job -> after.job(job.name()).isEmpty())
        .forEach(job -> effects.add("Job " + job.name() + " ends."));
    after.jobs().forEach(job -> effects.addAll(onJob(before, after, job)));
    Set<String> known = Set.copyOf(Overlaps.warnings(before));
    Overlaps.warnings(after).stream()
        .filter(warning -> !known.contains(warning))
        .forEach(effects::add);
    if (before.isActive() != after.isActive()) {
      effects.add(
          after.isActive()
              ? "Security becomes active: privacy peers that cheat can make a job fail, but no more."
              : "Security becomes passive: one privacy peer that cheats could change results and learn inputs.");
    }
    int was = before.outagesSurvived();
    int is = after.outagesSurvived();
    effects.add(
        was == is
            ? "The federation still survives %s.".formatted(outages(is))
            : "The federation will survive %s, where it now survives %s."
                .formatted(outages(is), outages(was)));
    return effects;
  }

  private static String outages(int count) {
    return count == 0
        ? "no outage of a privacy peer"
        : count == 1 ? "the outage of 1 privacy peer" : "the outage of " + count + " privacy peers";
  }

  private static List<String> onJob(Edition before, Edition after, JobTerms job) {
    List<JobTerms> group =
        after.groups().stream()
            .map(JobGroup::jobs)
            .filter(jobs -> jobs.contains(job))
            .findFirst()
            .orElse(List.of(job));
    List<String> pending =
        group.stream().filter(other -> !before.hasTermsOf(other)).map(JobTerms::name).toList();
    List<String> others =
        group.stream().map(JobTerms::name).filter(name -> !name.equals(job.name())).toList();
    List<String> effects = new ArrayList<>();
    String name = "Job " + job.name();
    if (!before.hasTermsOf(job)) {
      effects.add(
          name
              + (before.job(job.name()).isEmpty() ? " is new. " : " has new terms. ")
              + (others.isEmpty() || after.format() == 1
                  ? "It runs among the members that approve it, once they are %s."
                      .formatted(job.job().minInputs())
                  : "It has no results until every member that takes part in %s approves it too."
                      .formatted(String.join(" or ", others))));
    } else if (after.format() == 1 && !pending.isEmpty()) {
      effects.add(
          "%s loses each member that has not approved %s, since in format 1 they go together."
              .formatted(name, String.join(" and ", pending)));
    } else {
      Set<String> joining =
          Sets.difference(Set.copyOf(after.inputPeers()), Set.copyOf(before.inputPeers()));
      effects.add(
          name
              + " goes on"
              + (joining.isEmpty() || others.isEmpty() || after.format() == 1
                  ? "."
                  : ", unless a new member approves %s and not it."
                      .formatted(String.join(" or ", others))));
    }
    int members = after.inputPeers(job).size();
    if (members < job.job().minInputs()) {
      effects.add(
          "%s will have no results: it needs %s input peers, and has %s."
              .formatted(name, job.job().minInputs(), members));
    }
    return effects;
  }
}
