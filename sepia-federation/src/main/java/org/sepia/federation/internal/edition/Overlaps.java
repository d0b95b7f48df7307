package org.sepia.federation.internal.edition;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.sepia.protocol.ResultType;
import org.sepia.protocol.WeightUse;

/**
 * Which results may cover the same traffic with different rosters, whose difference is a member's.
 */
public final class Overlaps {
  private Overlaps() {}

  /** Whether a job reveals keys and no amounts, so that its spans may overlap. */
  public static boolean revealsOnlyKeys(JobTerms job) {
    return job.isQuestion()
        || (job.layout().protocol().weightUse(job.job()) != WeightUse.REVEALED
            && job.layout()
                .protocol()
                .resultType(job.job())
                .filter(type -> type.kind() == ResultType.Kind.ROWS)
                .isPresent());
  }

  /** Whether both are sums of the same thing. A feature's data may have been renamed. */
  public static boolean areSameSum(JobTerms one, JobTerms other) {
    return isSum(one)
        && isSum(other)
        && one.summary().equals(other.summary())
        && (!one.summary().isEmpty() || one.data().equals(other.data()));
  }

  private static boolean isSum(JobTerms job) {
    return job.layout()
        .protocol()
        .resultType(job.job())
        .filter(type -> type.kind() == ResultType.Kind.VECTOR && type.isAdditive())
        .isPresent();
  }

  /**
   * What can be learnt by comparing two jobs of an edition, if they have rosters of their own or
   * only one has noise.
   */
  public static Optional<String> warning(JobTerms one, JobTerms other) {
    if (!one.data().equals(other.data())) {
      return Optional.empty();
    }
    String both = "Jobs %s and %s are over the same data".formatted(one.name(), other.name());
    if (one.layout().isNoisy() != other.layout().isNoisy()) {
      return Optional.of(
          "%s, and %s has no noise, which voids the other's promise towards the members; it still holds towards those who see only noisy results."
              .formatted(both, (one.layout().isNoisy() ? other : one).name()));
    }
    if (one.layout().isNoisy()) {
      return Optional.empty(); // the difference of noisy results is paid for in the budget
    }
    Set<String> apart =
        new TreeSet<>(
            Sets.symmetricDifference(
                Set.copyOf(one.scope().without()), Set.copyOf(other.scope().without())));
    if (!apart.isEmpty()) {
      return Optional.of(
          "%s with different members, so the difference between their results can show what %s contributed; leave the same members out of both."
              .formatted(both, String.join(" and ", apart)));
    }
    return Objects.equals(one.scope().every(), other.scope().every())
            || revealsOnlyKeys(one)
            || revealsOnlyKeys(other)
        ? Optional.empty()
        : Optional.of(
            both
                + " with different periods, so if a member is in the roster of only one, the difference between their amounts can show its share; give them one period.");
  }

  /** The warnings about one job. */
  public static List<String> warnings(Edition edition, JobTerms job) {
    return edition.jobs().stream().flatMap(other -> warning(job, other).stream()).toList();
  }

  /** The warnings about all jobs, once for each pair. */
  public static List<String> warnings(Edition edition) {
    List<JobTerms> jobs = edition.jobs();
    List<String> all = new ArrayList<>();
    for (int i = 0; i < jobs.size(); i++) {
      for (JobTerms other : jobs.subList(i + 1, jobs.size())) {
        warning(jobs.get(i), other).ifPresent(all::add);
      }
    }
    return all;
  }
}
