package org.sepia.inputpeer.internal.lookback;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.hash.Hashing;
import com.google.common.math.LongMath;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.feed.JobSettings;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.inputpeer.internal.summary.NeverShare;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;

/**
 * Where and how long a job's data is kept. Jobs that summarise one data source alike share a
 * series, so it outlives a change of their other terms.
 *
 * @param name in the {@link LookBackStore}
 * @param step no chunk reaches across a multiple of this
 * @param expiry until when the data up to some time is needed
 */
record KeptSeries(String name, JobTerms job, Duration step, UnaryOperator<Instant> expiry) {
  /** For the windows as they come, and for those that are filled in from old logs. */
  static KeptSeries live(Edition edition, JobTerms job, NeverShare neverShare) {
    String name = name(job, neverShare);
    long step = 0;
    Duration needed = Duration.ZERO;
    for (JobGroup group : edition.groups()) {
      boolean reads =
          group.kind() == JobGroup.Kind.PERIOD || group.kind() == JobGroup.Kind.QUESTION;
      if (reads
          && group.data().equals(job.data())
          && group.jobs().stream().anyMatch(other -> name(other, neverShare).equals(name))) {
        Batch batch = new Batch(edition, group.name(), edition.effective());
        step = LongMath.gcd(step, group.step().toSeconds());
        needed =
            Comparators.max(
                needed, group.over().plus(Duration.between(batch.due(), batch.expiry())));
      }
    }
    Duration kept = needed;
    return new KeptSeries(name, job, Duration.ofSeconds(step), end -> end.plus(kept));
  }

  /** A replay has one of its own, so that it shares only what the member has loaded for it. */
  static KeptSeries replayed(
      Edition edition, JobGroup replay, JobTerms job, NeverShare neverShare) {
    Instant expiry = new Batch(edition, replay.name(), replay.timetable().until()).expiry();
    return new KeptSeries(
        name(job, neverShare) + " " + replay.name(), job, replay.step(), end -> expiry);
  }

  static KeptSeries of(Batch batch, JobTerms job, NeverShare neverShare) {
    return batch.kind() == JobGroup.Kind.REPLAY
        ? replayed(batch.edition(), batch.terms(), job, neverShare)
        : live(batch.edition(), job, neverShare);
  }

  /**
   * The never-share list cannot be applied afterwards to totals by port, say. So those are kept
   * under the list that they were made with, and are not found under another.
   */
  static String name(JobTerms job, NeverShare neverShare) {
    Bounds bounds = job.job().bounds();
    List<Object> terms =
        List.of(
            job.summary(),
            JobSettings.hasExactKeys(job),
            bounds.kind() == Input.Kind.VECTOR
                ? List.of(bounds.length(), bounds.decimals(), bounds.labels())
                : "events",
            JobSettings.hostPrefixes(job),
            JobSettings.hasListableKeys(job)
                ? List.of()
                : neverShare.prefixes().stream().map(Prefix::toString).sorted().toList());
    // Totals that were capped for another period or sensitivity, or not at all, must not be found.
    String cap =
        JobSettings.cap(job)
            .map(
                limit ->
                    List.of(
                            limit.most(),
                            limit.ofKeys(),
                            job.scope().windows(),
                            String.valueOf(job.scope().every()))
                        .toString())
            .orElse("");
    return job.data()
        + " "
        + Hashing.sha256().hashString(terms + cap, UTF_8).toString().substring(0, 32);
  }

  /** The step that holds an instant. */
  Range<Instant> stepOf(Instant time) {
    Instant start =
        Instant.ofEpochSecond(
            time.getEpochSecond() - Math.floorMod(time.getEpochSecond(), step.toSeconds()));
    return Range.closedOpen(start, start.plus(step));
  }

  /** What a reading has for the job, as the totals of these times. */
  LookBackStore.Chunk chunk(RangeSet<Instant> covered, Reading reading) {
    Input input = reading.input(job);
    boolean inexact = reading.shed().contains(job.name());
    if (input.kind() == Input.Kind.VECTOR) {
      Bounds bounds = job.job().bounds();
      Bounds any =
          Bounds.vector(bounds.length(), Long.MAX_VALUE)
              .withMin(1 - (1L << 62))
              .withDecimals(bounds.decimals());
      inexact |= !any.admits(input);
      input = any.clip(input);
    }
    return new LookBackStore.Chunk(
        covered, inexact, expiry.apply(covered.span().upperEndpoint()), PackedTotals.of(input));
  }
}
