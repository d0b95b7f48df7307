package org.sepia.inputpeer.internal.lookback;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.daemon.internal.store.Database;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Overlaps;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.inputpeer.internal.feed.DataSetup;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.inputpeer.internal.feed.WindowRules;
import org.sepia.inputpeer.internal.summary.NeverShare;
import org.sepia.protocol.Input;
import org.sepia.results.internal.sightings.KeyMatcher;
import org.sepia.results.internal.text.Text;

/**
 * Keeps windows' data for later jobs, and makes those jobs' inputs from it. Any thread may call.
 */
public final class LookBack implements AutoCloseable {
  /**
   * What the peer's file says now.
   *
   * @param partial the data sources of which a part of a period is shared too
   * @param limit the most bytes to keep
   */
  public record Policy(NeverShare neverShare, Set<String> partial, long limit) {
    public static final Policy NONE = new Policy(NeverShare.NONE, Set.of(), Long.MAX_VALUE);

    public static Policy of(PeerFile file) {
      return new Policy(
          new NeverShare(DataSetup.neverShare(file)),
          file.sources().keySet().stream()
              .filter(data -> WindowRules.of(file.source(data)).submitsPartial())
              .collect(Collectors.toSet()),
          file.keptBytes());
    }
  }

  /** How long it is a problem that data had to go before its time. */
  private static final Duration FULL_SHOWN = Duration.ofDays(1);

  private final Supplier<LookBackStore> opener;
  private final BooleanSupplier exists;
  private final Supplier<Policy> policy;
  private @Nullable LookBackStore store;
  private volatile Instant overflowed = Instant.MIN;
  private volatile long bytes;
  private volatile long limit;

  private LookBack(
      Supplier<LookBackStore> opener, BooleanSupplier exists, Supplier<Policy> policy) {
    this.opener = opener;
    this.exists = exists;
    this.policy = policy;
  }

  /**
   * In a peer's state folder, where it makes its file once there is something to keep. It reads the
   * peer's file afresh at each use.
   */
  public static LookBack of(PeerFile peer) {
    Path file = LookBackStore.file(peer.state());
    return new LookBack(
        () ->
            new LookBackStore(Database.open(LookBackStore.file(PrivateFiles.folder(peer.state())))),
        () -> Files.exists(file),
        () -> Policy.of(PeerFile.read(peer.path())));
  }

  /** In a database of its own, which is opened at the first use. */
  public static LookBack in(Supplier<Database> database, Supplier<Policy> policy) {
    return new LookBack(() -> new LookBackStore(database.get()), () -> false, policy);
  }

  synchronized LookBackStore store() {
    if (store == null) {
      store = opener.get();
    }
    return store;
  }

  Policy policy() {
    return policy.get();
  }

  private static Range<Instant> times(Batch batch) {
    return Range.closedOpen(batch.start(), batch.end());
  }

  /** Those of the jobs for which nothing of a batch's period is kept. */
  public List<JobTerms> lacking(Batch batch, List<JobTerms> jobs) {
    if (jobs.isEmpty()) {
      return jobs;
    }
    NeverShare neverShare = policy().neverShare();
    return jobs.stream()
        .filter(
            job ->
                !store()
                    .covered(KeptSeries.live(batch.edition(), job, neverShare).name(), times(batch))
                    .intersects(times(batch)))
        .toList();
  }

  /**
   * Keeps what a reading of a batch's period has for these jobs. What is kept already stays as it
   * is.
   */
  public void keep(Batch batch, List<JobTerms> jobs, Reading reading) {
    for (JobTerms job : jobs) {
      if (reading.has(job)) {
        KeptSeries series = KeptSeries.live(batch.edition(), job, policy().neverShare());
        var unused =
            store()
                .addNew(
                    series.name(),
                    series.stepOf(batch.start()),
                    series.chunk(ImmutableRangeSet.of(times(batch)), reading));
      }
    }
  }

  /** Whether the member has accepted that a replay covers what it shared before. */
  public boolean isAccepted(Batch replay, JobTerms job) {
    return store().isAccepted(KeptSeries.of(replay, job, policy().neverShare()).name());
  }

  /**
   * These jobs' inputs over a batch's span, less what the never-share list and the benign keys
   * cover now. Where some of the span is missing, an input of keys alone counts as clipped. A job
   * for which less is kept than for another, as it is newer, is left out and stops no other.
   *
   * @throws BadInputException if nothing is kept of the span, or only a part of one that is added
   *     up
   */
  public Reading read(Batch batch, List<JobTerms> jobs) throws BadInputException {
    Policy now = policy();
    Map<String, Input> inputs = new HashMap<>();
    Map<String, String> losses = new HashMap<>();
    List<String> warnings = new ArrayList<>();
    Map<JobTerms, Duration> kept =
        Maps.toMap(
            jobs,
            job ->
                length(
                    store()
                        .covered(KeptSeries.of(batch, job, now.neverShare()).name(), batch.span())
                        .subRangeSet(batch.span())));
    for (JobTerms job : jobs) {
      SpanTotals totals = new SpanTotals(job, now.neverShare());
      List<String> clauses;
      try {
        clauses = addUp(batch, KeptSeries.of(batch, job, now.neverShare()), totals, now);
      } catch (BadInputException e) {
        if (Collections.max(kept.values()).equals(kept.get(job))) {
          throw e;
        }
        continue;
      }
      inputs.put(job.name(), totals.finish());
      if (job.layout().isNoisy() && job.scope().keepsSameKeys()) {
        // A cut in the keyed order stays within a host's cap, so the job need not abstain.
        totals.losses().forEach(loss -> warnings.add(job.name() + ": " + loss + "."));
      } else {
        clauses.addAll(totals.losses());
      }
      if (!clauses.isEmpty()) {
        losses.put(job.name(), String.join("; ", clauses));
      }
    }
    return new Reading(inputs, 0, warnings, losses.keySet(), Map.of(), losses, Map.of());
  }

  /** Returns a clause for each way in which the sum falls short. */
  private List<String> addUp(Batch batch, KeptSeries series, SpanTotals totals, Policy now)
      throws BadInputException {
    Range<Instant> span = batch.span();
    boolean asked = batch.asker().isPresent();
    RangeSet<Instant> covered = TreeRangeSet.create();
    boolean inexact = false;
    // A question also takes whatever is known of the time since its span.
    for (long id :
        store().chunks(series.name(), asked ? span.span(Range.singleton(batch.end())) : span)) {
      LookBackStore.Chunk chunk = store().chunk(id).orElse(null);
      if (chunk != null && (asked || span.encloses(chunk.covered().span()))) {
        try {
          PackedTotals.forEach(chunk.totals(), totals::add);
        } catch (ArithmeticException e) {
          throw new BadInputException(
              "Job " + series.job().name(), "a total passes 2^62", "use a coarser unit");
        }
        covered.addAll(chunk.covered());
        inexact |= chunk.inexact();
      }
    }
    List<String> clauses = new ArrayList<>();
    Duration missing = length(covered.complement().subRangeSet(span));
    if (covered.isEmpty() || !missing.isZero()) {
      String gap =
          covered.isEmpty()
              ? "nothing is kept of the time from %s to %s"
                  .formatted(span.lowerEndpoint(), span.upperEndpoint())
              : "%s of the %s from %s is not kept"
                  .formatted(
                      Timing.spell(missing),
                      Timing.spell(length(ImmutableRangeSet.of(span))),
                      span.lowerEndpoint());
      String remedy =
          "'sepia %s %s' loads old files"
              .formatted(
                  batch.kind() == JobGroup.Kind.REPLAY ? "replay" : "backfill",
                  series.job().name());
      if (covered.isEmpty()
          || !(Overlaps.revealsOnlyKeys(series.job()) || now.partial().contains(batch.data()))) {
        throw new BadInputException("Job " + series.job().name(), gap, remedy);
      }
      clauses.add(gap + ", and " + remedy);
    }
    if (inexact) {
      clauses.add("some window is not whole, or had keys or records dropped");
    }
    return clauses;
  }

  static Duration length(RangeSet<Instant> times) {
    return times.asRanges().stream()
        .map(range -> Duration.between(range.lowerEndpoint(), range.upperEndpoint()))
        .reduce(Duration.ZERO, Duration::plus);
  }

  /** Takes a key out of all that is kept, and says how many chunks had it. */
  public int erase(KeyMatcher key, Editions editions) {
    if (!isThere()) {
      return 0;
    }
    NeverShare neverShare = policy().neverShare();
    // A vector's positions are stored like keys that are numbers.
    List<String> vectors =
        editions.all().stream()
            .flatMap(edition -> edition.jobs().stream())
            .filter(job -> job.job().bounds().kind() == Input.Kind.VECTOR)
            .map(job -> KeptSeries.name(job, neverShare))
            .toList();
    return store()
        .erase(
            series -> vectors.stream().noneMatch(series::startsWith),
            each -> key.matches(each.toString()));
  }

  private synchronized boolean isThere() {
    return store != null || exists.getAsBoolean();
  }

  /** Deletes what has expired or does not fit. */
  public void expire(Instant now) {
    if (!isThere()) {
      return;
    }
    limit = policy().limit();
    if (store().shrink(now, limit)) {
      overflowed = now;
    }
    bytes = store().bytes();
  }

  /** The bytes in use at the last {@link #expire}; 0 if nothing was ever kept. */
  public long bytes() {
    return bytes;
  }

  /** The limit at that time. */
  public long limit() {
    return limit;
  }

  /**
   * Says so if data was lately deleted for want of room, and the limit has not been raised much
   * since.
   */
  public Optional<String> problem(Instant now) {
    return overflowed.isAfter(now.minus(FULL_SHOWN)) && bytes > limit / 2
        ? Optional.of(
            "The data kept of past windows reached its limit of %s, so the oldest was deleted early; raise look-back-megabytes in the peer's file."
                .formatted(Text.bytes(limit)))
        : Optional.empty();
  }

  @Override
  public synchronized void close() {
    if (store != null) {
      store.close();
    }
  }
}
