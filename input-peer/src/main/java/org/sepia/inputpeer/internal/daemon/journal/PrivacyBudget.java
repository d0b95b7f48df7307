package org.sepia.inputpeer.internal.daemon.journal;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.config.BudgetLimit;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.protocol.Noise;
import org.sepia.results.internal.store.Conclusion;

/**
 * The epsilon of each noisy result that this member's data may have gone into, whatever the job or
 * the edition. A result is charged to the time at which it falls due.
 *
 * <p>A journal that was restored has forgotten its latest charges, and cannot tell that from having
 * been stopped. So a daemon that starts <em>presumes</em> that it shared whatever fell due
 * meanwhile, until that result's roster says otherwise.
 */
public final class PrivacyBudget {
  /** Part of the journal's fourth schema. An amount is in billionths, so that sums are exact. */
  static final String SCHEMA =
      """
      CREATE TABLE charges (
        data TEXT, starts INTEGER, job TEXT, due INTEGER NOT NULL, amount INTEGER NOT NULL,
        presumed INTEGER NOT NULL, PRIMARY KEY (data, starts, job)) WITHOUT ROWID;
      CREATE INDEX charges_by_time ON charges (due);
      """;

  private static final int PLACES = 9;

  private final Database database;
  private Supplier<BudgetLimit> limit = () -> BudgetLimit.NONE;

  PrivacyBudget(Database database) {
    this.database = database;
  }

  /** Holds later submissions to a limit, which may change. */
  public void limitBy(Supplier<BudgetLimit> present) {
    limit = present;
  }

  private static long units(double epsilon) {
    return new BigDecimal(epsilon, new MathContext(15))
        .setScale(PLACES, RoundingMode.CEILING)
        .unscaledValue()
        .longValueExact();
  }

  private static long cost(JobTerms job) {
    return Noise.of(job.job()).map(noise -> units(noise.epsilon())).orElse(0L);
  }

  /**
   * The jobs without noise, and in their order as many of the others as there is budget for. Later
   * charges count too, so that a late submission overfills no period.
   */
  public List<JobTerms> affordable(Batch batch, List<JobTerms> jobs) {
    BudgetLimit present = limit.get();
    if (present.epsilon() == null || jobs.stream().allMatch(job -> cost(job) == 0)) {
      return jobs;
    }
    long left = units(present.epsilon()) - chargedAfter(batch.due().minus(present.period()));
    List<JobTerms> affordable = new ArrayList<>();
    for (JobTerms job : jobs) {
      long more = Math.max(0, cost(job) - charged(batch, job));
      if (cost(job) == 0 || more <= left) {
        affordable.add(job);
        left -= more;
      }
    }
    return affordable;
  }

  /** Why none of some jobs is shared, if the budget is the reason. */
  public Optional<String> obstacle(Batch batch, List<JobTerms> jobs) {
    return jobs.isEmpty() || !affordable(batch, jobs).isEmpty()
        ? Optional.empty()
        : Optional.of(
            "The privacy budget for %s is spent; it comes back as time passes, or raise budget in the peer's file."
                .formatted(Timing.spell(limit.get().period())));
  }

  /** Charges a sharing, unless that would pass the limit. Call it in the sharing's transaction. */
  boolean spend(Sharing sharing) {
    Batch batch = sharing.batch();
    List<JobTerms> jobs =
        batch.terms().jobs().stream()
            .filter(job -> cost(job) > 0 && SubmissionId.covers(sharing.id(), batch, job))
            .toList();
    if (affordable(batch, jobs).size() < jobs.size()) {
      return false;
    }
    jobs.forEach(job -> charge(batch, job, false));
    return true;
  }

  /** Whether a daemon that starts has anything to {@link #presume}. */
  public boolean isLimited() {
    return limit.get().epsilon() != null;
  }

  /** The start of the period that ends then. */
  Instant periodBefore(Instant now) {
    return now.minus(limit.get().period());
  }

  /** Charges jobs that this peer may have shared without the journal knowing. */
  public void presume(Batch batch, List<JobTerms> jobs) {
    jobs.stream().filter(job -> cost(job) > 0).forEach(job -> charge(batch, job, true));
  }

  /**
   * Corrects the charge for a result by its roster. A failure proves nothing: a peer may have seen
   * it.
   */
  public void settle(Conclusion conclusion, String self) {
    Batch batch = conclusion.batch();
    JobTerms job = conclusion.job();
    if (!(conclusion instanceof Conclusion.Computed computed) || cost(job) == 0) {
      return;
    }
    if (computed.outcome().inputs().contains(self)) {
      charge(batch, job, false);
    } else {
      database.update(
          "DELETE FROM charges WHERE data = ? AND starts = ? AND job = ? AND presumed",
          batch.group(),
          batch.start().getEpochSecond(),
          job.name());
    }
  }

  private void charge(Batch batch, JobTerms job, boolean presumed) {
    long due = batch.due().getEpochSecond();
    database.update(
        """
        INSERT INTO charges VALUES (?1, ?2, ?3, ?4, ?5, ?6)
        ON CONFLICT DO UPDATE SET due = max(due, ?4), amount = max(amount, ?5), presumed = min(presumed, ?6)""",
        batch.group(),
        batch.start().getEpochSecond(),
        job.name(),
        due,
        cost(job),
        presumed);
  }

  private long charged(Batch batch, JobTerms job) {
    return database
        .query(
            "SELECT sum(amount) FROM charges WHERE data = ? AND starts = ? AND job = ?",
            row -> row.getLong(1),
            batch.group(),
            batch.start().getEpochSecond(),
            job.name())
        .get(0);
  }

  private long chargedAfter(Instant time) {
    return database
        .query(
            "SELECT sum(amount) FROM charges WHERE due > ?",
            row -> row.getLong(1),
            time.getEpochSecond())
        .get(0);
  }

  /** The total of the period that ends now. */
  public double spent(Instant now) {
    return BigDecimal.valueOf(chargedAfter(periodBefore(now)), PLACES).doubleValue();
  }

  /** For {@code sepia status}, unless there is neither a limit nor a charge. */
  public Optional<Map<String, Object>> status(Instant now) {
    BudgetLimit present = limit.get();
    Map<String, Object> status = new LinkedHashMap<>();
    double spent = spent(now);
    status.put("spent", spent);
    Optional.ofNullable(present.epsilon()).ifPresent(epsilon -> status.put("limit", epsilon));
    status.put("period", Timing.spell(present.period()));
    return present.epsilon() == null && spent == 0 ? Optional.empty() : Optional.of(status);
  }
}
