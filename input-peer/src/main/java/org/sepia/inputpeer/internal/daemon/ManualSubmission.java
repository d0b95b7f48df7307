package org.sepia.inputpeer.internal.daemon;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Values;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.daemon.journal.Sharing;
import org.sepia.inputpeer.internal.feed.Reading;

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
        "Say with --data which data this is: %s.",
        String.join(" or ", edition.data()));
    return new Batch(edition, data == null ? edition.data().get(0) : data, start);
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
                .formatted(batch.deadline(), Values.spell(timing.deadline()), timing.windowOf(now)))
        : Optional.empty();
  }

  /** Why the member would not share a batch, whatever its journal says. */
  public static Optional<String> objection(Batch batch, PeerFile peer, Instant now) {
    return now.isBefore(batch.expiry())
        ? Consent.lacking(batch.jobs(), peer.approved())
        : Optional.of(
            "The %s expired at %s, and nobody takes its shares any more."
                .formatted(batch, batch.expiry()));
  }

  /**
   * Shares a reading and journals it.
   *
   * @return false if the batch had a submission already, which then stays as it is
   * @throws IllegalArgumentException if the batch may not be shared
   */
  public static boolean submit(
      InputJournal journal, PeerFile peer, Batch batch, Reading reading, Instant now) {
    Optional<String> objection = objection(batch, peer, now);
    checkArgument(objection.isEmpty(), "%s", objection.orElse(""));
    Sharing sharing = reading.share(batch);
    journal.submit(sharing, now);
    Optional<UUID> submitted = journal.part(batch).map(InputJournal.Part::submission);
    checkArgument(
        submitted.isPresent(),
        "%s",
        Consent.obstacle(batch, peer.approved(), journal)
            .orElse("The " + batch + " has ended without this peer; 'sepia results' shows how."));
    return submitted.get().equals(sharing.id());
  }
}
