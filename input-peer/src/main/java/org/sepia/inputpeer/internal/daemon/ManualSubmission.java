package org.sepia.inputpeer.internal.daemon;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.daemon.journal.Sharing;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.inputpeer.internal.lookback.LookBack;

/** Journals one window that the operator hands in. Any node on the same journal delivers it. */
public final class ManualSubmission {
  private ManualSubmission() {}

  /**
   * The batch that the operator means.
   *
   * @param data null if the edition has only one
   * @param window its start, or null for the last window that has ended
   */
  public static Batch batch(
      Editions editions,
      String self,
      @Nullable String data,
      @Nullable Instant window,
      Instant now) {
    Instant start = window == null ? lastEnded(editions, now) : window;
    Edition edition = governing(editions, start);
    checkArgument(
        edition.timing().windowOf(start).equals(start),
        "No window starts at %s; the one that holds it starts at %s.",
        start,
        edition.timing().windowOf(start));
    checkArgument(
        !start.isAfter(now),
        "The window %s has not begun; check the clock and the time zone.",
        start);
    checkArgument(
        edition.inputPeers().contains(self),
        "%s is no input peer of %s, which governs the window %s.",
        self,
        edition,
        start);
    checkArgument(!edition.data().isEmpty(), "There is no job in %s.", edition);
    checkArgument(
        data == null ? edition.data().size() == 1 : edition.data().contains(data),
        "Say with --data which data source this is: %s.",
        String.join(" or ", edition.data()));
    return new Batch(edition, data == null ? edition.data().get(0) : data, start);
  }

  /**
   * A whole period of a job, for data that comes no more often than that.
   *
   * @param start null for the last period that has ended
   */
  public static Batch period(
      Editions editions, String self, String job, @Nullable Instant start, Instant now) {
    Edition present = governing(editions, now);
    JobGroup group =
        present.groups().stream()
            .filter(
                each -> each.kind() == JobGroup.Kind.PERIOD || each.kind() == JobGroup.Kind.WINDOW)
            .filter(each -> each.jobs().stream().anyMatch(terms -> terms.name().equals(job)))
            .findAny()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "No job "
                            + BadInputException.quote(job)
                            + " is computed by the clock in "
                            + present
                            + "."));
    if (group.kind() == JobGroup.Kind.WINDOW) {
      return batch(editions, self, group.data(), start, now);
    }
    long every = group.timetable().every().toSeconds();
    Instant first =
        start != null ? start : Instant.ofEpochSecond((now.getEpochSecond() / every - 1) * every);
    checkArgument(
        !first.isAfter(now),
        "The period %s has not begun; check the clock and the time zone.",
        first);
    return editions.all().stream()
        .flatMap(
            edition -> editions.find(new BatchId(first, group.name(), edition.digest())).stream())
        .filter(batch -> batch.inputPeers().contains(self))
        .findAny()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "No period of %s in which %s takes part starts at %s; it has one every %s."
                        .formatted(job, self, first, Timing.spell(group.timetable().every()))));
  }

  /** The same for a dry run, which may come before the federation's first window has ended. */
  public static Batch rehearsal(
      Editions editions,
      String self,
      @Nullable String data,
      @Nullable Instant window,
      Instant now) {
    Edition first = editions.all().get(0);
    Instant firstEnd = first.effective().plus(first.timing().window());
    return batch(editions, self, data, window, now.isBefore(firstEnd) ? firstEnd : now);
  }

  private static Instant lastEnded(Editions editions, Instant now) {
    Instant before = governing(editions, now).timing().windowOf(now).minusSeconds(1);
    return governing(editions, before).timing().windowOf(before);
  }

  private static Edition governing(Editions editions, Instant time) {
    return editions
        .at(time)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "The federation's first window starts at %s; submit it once it has ended."
                        .formatted(editions.all().get(0).effective())));
  }

  /** Says that a batch is past its deadline. It still counts if no roster has been fixed. */
  public static Optional<String> lateness(Batch batch, Instant now) {
    Timing timing = batch.edition().timing();
    return now.isAfter(batch.deadline())
        ? Optional.of(
            "This came after the deadline, %s. Submit within %s of a window's end, or beforehand with --window %s."
                .formatted(batch.deadline(), Timing.spell(timing.deadline()), timing.windowOf(now)))
        : Optional.empty();
  }

  /** Why the member would not share a batch, whatever its journal says. */
  public static Optional<String> objection(Batch batch, PeerFile peer, Instant now) {
    return now.isBefore(batch.expiry())
        ? Consent.lacking(
            Stream.concat(batch.jobs().stream(), batch.laterJobs().stream()).toList(),
            peer.decisions())
        : Optional.of(
            "The %s expired at %s, and nobody takes its shares any more."
                .formatted(batch, batch.expiry()));
  }

  /** Whether the member takes part in any of a batch's own jobs. If not, its data is only kept. */
  public static boolean isShared(Batch batch, PeerFile peer) {
    return batch.jobs().stream().anyMatch(peer::approves);
  }

  /**
   * The approved jobs for which a batch's data is kept, and of which nothing is kept for its time
   * yet.
   */
  public static List<JobTerms> unkept(PeerFile peer, Batch batch) {
    try (LookBack lookBack = LookBack.of(peer)) {
      return lookBack.lacking(
          batch,
          Consent.approved(
              batch.kind() == JobGroup.Kind.WINDOW ? batch.laterJobs() : batch.jobs(),
              peer.decisions()));
    }
  }

  /**
   * Keeps a reading for later jobs, and if the batch {@link #isShared}, shares it and journals
   * that.
   *
   * @return false if the batch had a submission already, which then stays as it is
   * @throws IllegalArgumentException if the batch may not be shared
   */
  @CanIgnoreReturnValue
  public static boolean submit(
      InputJournal journal, PeerFile peer, Batch batch, Reading given, Instant now) {
    Optional<String> objection = objection(batch, peer, now);
    checkArgument(objection.isEmpty(), "%s", objection.orElse(""));
    Reading reading = keep(peer, batch, given);
    if (!isShared(batch, peer)) {
      return true;
    }
    journal.budget().limitBy(peer::budget);
    List<JobTerms> wanted =
        batch.jobs().stream()
            .filter(
                job ->
                    peer.approves(job)
                        && (batch.kind() == JobGroup.Kind.WINDOW || reading.has(job)))
            .toList();
    Optional<String> obstacle =
        Consent.obstacle(batch, peer.decisions(), journal, EditionArchive.view(peer))
            .or(() -> journal.budget().obstacle(batch, wanted));
    UUID id = null;
    if (obstacle.isEmpty()) {
      List<String> names =
          Lists.transform(journal.budget().affordable(batch, wanted), JobTerms::name);
      Sharing sharing =
          reading.share(batch, job -> names.contains(job.name())).withheldFrom(peer.distrusted());
      id = sharing.id();
      journal.submit(sharing, now);
    }
    Optional<UUID> submitted = journal.part(batch).map(InputJournal.Part::submission);
    checkArgument(
        submitted.isPresent(),
        "%s",
        obstacle.orElse(
            "The " + batch + " has ended without this peer; 'sepia results' shows how."));
    return submitted.get().equals(id);
  }

  /** Returns what is shared: for a longer period, all that is kept of its span. */
  private static Reading keep(PeerFile peer, Batch batch, Reading reading) {
    try (LookBack lookBack = LookBack.of(peer)) {
      List<JobTerms> unkept = unkept(peer, batch);
      checkArgument(
          batch.kind() == JobGroup.Kind.WINDOW
              || unkept.size() == Consent.approved(batch.jobs(), peer.decisions()).size(),
          "Some of this period is kept already, and would count twice; 'sepia input-peer' shares what is kept.");
      lookBack.keep(batch, unkept, reading);
      return batch.kind() == JobGroup.Kind.WINDOW
          ? reading
          : lookBack.read(batch, Consent.approved(batch.jobs(), peer.decisions()));
    } catch (BadInputException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
