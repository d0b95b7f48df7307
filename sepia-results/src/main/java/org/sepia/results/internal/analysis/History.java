package org.sepia.results.internal.analysis;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What one input peer knows of the past.
 *
 * @param federation its name, or empty if no window has ended yet
 * @param self the input peer's name
 * @param jobs by name
 */
public record History(String federation, String self, List<JobHistory> jobs) {
  public History {
    jobs = List.copyOf(jobs);
  }

  public Optional<JobHistory> job(String name) {
    return jobs.stream().filter(job -> job.name().equals(name)).findAny();
  }

  /** As it was with only the windows that start before then. */
  public History before(Instant time) {
    return new History(
        federation, self, jobs.stream().flatMap(job -> job.before(time).stream()).toList());
  }

  /** Whether a job keeps up with the others, so that its latest window speaks of the present. */
  public boolean isCurrent(JobHistory job) {
    return jobs.stream().allMatch(other -> other.latest().isBefore(job.overdue()));
  }
}
