package org.sepia.federation.internal.edition;

import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One period of a {@link JobGroup}, or one question. An input peer makes one submission to all its
 * jobs, and they have one roster and one verdict: results over different rosters would give away
 * the difference.
 *
 * @param group the group's name, which for each window's jobs is that of their data source
 */
public record Batch(Edition edition, String group, Instant start) {
  /**
   * What is added to the deadline where members read their data from disk, and for each so many
   * keys a second more.
   */
  private static final Duration READING = Duration.ofSeconds(10);

  private static final int KEYS_PER_SECOND = 10_000;

  public BatchId id() {
    return new BatchId(start, group, edition.digest());
  }

  public JobGroup terms() {
    return edition.group(group).orElseThrow();
  }

  public JobGroup.Kind kind() {
    return terms().kind();
  }

  public String data() {
    return terms().data();
  }

  public Optional<String> asker() {
    return Optional.ofNullable(terms().asker());
  }

  /** Those that may take part, in their order in a roster, where an asker comes first. */
  public List<String> inputPeers() {
    JobGroup terms = terms();
    return terms.without().isEmpty() && terms.asker() == null
        ? edition.inputPeers()
        : Stream.concat(asker().stream(), edition.inputPeers().stream())
            .distinct()
            .filter(name -> !terms.without().contains(name))
            .toList();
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
    return terms().jobs().stream();
  }

  /** The jobs for which a window's data is kept, to be shared later. Other batches have none. */
  public List<JobTerms> laterJobs() {
    return edition.jobs().stream()
        .filter(job -> job.data().equals(group) && !job.scope().isEachWindow())
        .toList();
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
    return start.plus(terms().timetable().every());
  }

  /**
   * The time that its data covers. A question's ends with the last window whose deadline has
   * passed.
   */
  public Range<Instant> span() {
    JobGroup terms = terms();
    Instant until = edition.timing().windowOf(end());
    long since =
        Math.max(
            until.minus(terms.over()).getEpochSecond(), terms.timetable().from().getEpochSecond());
    Instant from = Instant.ofEpochSecond(since + Math.floorMod(-since, terms.step().toSeconds()));
    Instant read = edition.timing().windowOf(start.minus(edition.timing().deadline()));
    return Range.closedOpen(from, terms.asker() == null ? until : Comparators.max(from, read));
  }

  /** When it is shared and computed: at its end, unless it is replayed. */
  public Instant due() {
    return terms().timetable().due(start);
  }

  /** The instant whose edition governs it. */
  Instant governed() {
    return kind() == JobGroup.Kind.WINDOW ? start : due().minusSeconds(1);
  }

  /** From when privacy peers take submissions. */
  public Instant opening() {
    return kind() == JobGroup.Kind.WINDOW ? start : due().minus(READING);
  }

  /** When the privacy peers stop waiting for submissions. */
  public Instant deadline() {
    return due().plus(reading()).plus(edition.timing().deadline());
  }

  /** When every peer gives up and deletes the shares. */
  public Instant expiry() {
    return due().plus(reading()).plus(edition.timing().keepShares());
  }

  /** When the privacy peers no longer hand out its results. */
  public Instant forgotten() {
    return due().plus(reading()).plus(edition.timing().keepResults());
  }

  /** How much later than a window's its deadline and expiry are. */
  public Duration reading() {
    return kind() == JobGroup.Kind.WINDOW
        ? Duration.ZERO
        : READING.plusSeconds(
            inAnyWindow().mapToLong(job -> job.job().bounds().length()).sum() / KEYS_PER_SECOND);
  }

  @Override
  public String toString() {
    return asker()
        .map(
            asker ->
                "question of %s to %s at %s".formatted(asker, terms().jobs().get(0).name(), start))
        .orElseGet(() -> id().toString());
  }
}
