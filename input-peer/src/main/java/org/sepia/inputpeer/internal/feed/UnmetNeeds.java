package org.sepia.inputpeer.internal.feed;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.edition.JobTerms;

/**
 * The jobs of a batch that need what this peer lacks, such as its prefixes, a model or a source of
 * their records. Each is left out and stops no other, except in format 1, which shares all or none.
 */
final class UnmetNeeds {
  private final int jobs;
  private final Map<String, String> sentences = new TreeMap<>();

  UnmetNeeds(List<JobTerms> jobs) {
    this.jobs = jobs.size();
  }

  /**
   * Leaves a job out, for a cause that is fit for a log and so quotes no data.
   *
   * @throws BadInputException the cause, if no job can go on
   */
  void add(JobTerms job, BadInputException cause) throws BadInputException {
    sentences.put(
        job.name(), "The job %s is left out. %s".formatted(job.name(), cause.getMessage()));
    if (job.job().format() == 1 || sentences.size() == jobs) {
      throw cause;
    }
  }

  Map<String, String> byJob() {
    return sentences;
  }
}
