package org.sepia.results.internal.analysis;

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
}
