package org.sepia.results.internal.history;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Instant;
import java.util.List;
import org.sepia.daemon.internal.store.Database;
import org.sepia.results.internal.sightings.AnnouncementStore;
import org.sepia.results.internal.sightings.SightingStore;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.PendingOutputs;
import org.sepia.results.internal.store.ResultStore;
import org.sepia.results.internal.store.Tlp;

/** The tables of an input peer's journal that hold its results. They change together. */
public class ResultJournal {
  /** Part of the journal's first schema. */
  public static final String SCHEMA =
      ResultStore.SCHEMA + HistoryStore.SCHEMA + PendingOutputs.SCHEMA;

  /** The journal's third schema. */
  public static final String SCHEMA_3 = SightingStore.SCHEMA + AnnouncementStore.SCHEMA;

  private final Database database;
  private final ResultStore results;
  private final HistoryStore history;
  private final PendingOutputs pending;
  private final SightingStore sightings;
  private final AnnouncementStore announcements;

  /** In a database that has all three steps of the schema. */
  public ResultJournal(Database database) {
    this.database = database;
    results = new ResultStore(database);
    history = new HistoryStore(database);
    pending = new PendingOutputs(database);
    sightings = new SightingStore(database);
    announcements = new AnnouncementStore(database);
  }

  public ResultStore results() {
    return results;
  }

  public HistoryStore history() {
    return history;
  }

  public SightingStore sightings() {
    return sightings;
  }

  /** Makes the sightings of any results that an earlier release stored. */
  protected final void backfillSightings() {
    SightingBackfill.run(this);
  }

  public AnnouncementStore announcements() {
    return announcements;
  }

  public PendingOutputs pending() {
    return pending;
  }

  /** Stores a conclusion, and says whether it stands: a failure never replaces a result. */
  @CanIgnoreReturnValue
  public boolean conclude(Conclusion conclusion) {
    if (results.hasResult(conclusion.job().name(), conclusion.batch().start())) {
      return conclusion instanceof Conclusion.Computed;
    }
    database.transaction(
        () -> {
          if (results.put(conclusion)) {
            WindowValues values = history.put(conclusion);
            if (conclusion instanceof Conclusion.Computed) {
              sightings.add(
                  conclusion.job().name(),
                  conclusion.batch().start(),
                  Tlp.of(values.terms().settings()),
                  values.sightings());
            }
          }
        });
    return true;
  }

  /** Makes many changes with one write to the disk, or none of them. */
  public void transaction(Runnable changes) {
    database.transaction(changes);
  }

  /** Takes back the failures of windows that have yet to end, and returns them. */
  protected List<ResultStore.Entry> retractFailures(Instant now) {
    List<ResultStore.Entry> failures =
        results.endingAfter(now).stream().filter(entry -> entry.reason() != null).toList();
    for (ResultStore.Entry failure : failures) {
      results.delete(failure);
      history.retract(failure.job(), failure.window());
      pending.retract(failure.job(), failure.window());
    }
    return failures;
  }
}
