package org.sepia.federation.internal.edition;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * One window of one data, with all the jobs over it. An input peer makes one submission to them
 * all, and they have one roster and one verdict: results over different rosters would give away the
 * difference.
 */
public record Batch(Edition edition, String data, Instant start) {
  public BatchId id() {
    return new BatchId(start, data, edition.digest());
  }

  /**
   * The jobs, in the order in which their shares follow each other in a submission, with this
   * window's hash key. The {@link #id} fixes that key, so peers that differ on it do not meet.
   */
  public List<JobTerms> jobs() {
    return edition
        .hashKey()
        .map(key -> key.ofWindow(start))
        .map(key -> inAnyWindow().map(job -> job.withHashKey(key)))
        .orElseGet(this::inAnyWindow)
        .toList();
  }

  private Stream<JobTerms> inAnyWindow() {
    return edition.jobs().stream().filter(job -> job.data().equals(data));
  }

  /** The most bytes of a submission to one privacy peer. */
  public int size() {
    return inAnyWindow().mapToInt(job -> job.layout().size()).reduce(0, Math::addExact);
  }

  /** The bytes of a submission to this privacy peer. */
  public int size(String privacyPeer) {
    return bytes(inAnyWindow(), privacyPeer);
  }

  /** Where a job's shares begin in a submission to this privacy peer. */
  public int offset(JobTerms job, String privacyPeer) {
    return bytes(inAnyWindow().takeWhile(other -> !other.name().equals(job.name())), privacyPeer);
  }

  private int bytes(Stream<JobTerms> jobs, String privacyPeer) {
    int point = edition.privacyPeers().indexOf(privacyPeer) + 1;
    return jobs.mapToInt(job -> job.layout().size(point)).sum();
  }

  public Instant end() {
    return start.plus(edition.timing().window());
  }

  /** When the privacy peers stop waiting for submissions. */
  public Instant deadline() {
    return end().plus(edition.timing().deadline());
  }

  /** When every peer gives up and deletes the shares. */
  public Instant expiry() {
    return end().plus(edition.timing().keepShares());
  }

  @Override
  public String toString() {
    return id().toString();
  }
}
