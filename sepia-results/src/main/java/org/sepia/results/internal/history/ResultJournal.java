package org.sepia.results.internal.history;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Instant;
import java.util.List;
import org.sepia.daemon.internal.store.Database;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.PendingOutputs;
import org.sepia.results.internal.store.ResultStore;

/** The tables of an input peer's journal that hold its results. They change together. */
public class ResultJournal {
  /** Part of the journal's first schema. */
  public static final String SCHEMA =
      ResultStore.SCHEMA + HistoryStore.SCHEMA + PendingOutputs.SCHEMA;

  private final Database database;
  private final ResultStore results;
  private final HistoryStore history;
  private final PendingOutputs pending;

  /** In a database that has the {@link #SCHEMA} and {@link HistoryStore#SCHEMA_2}. */
  public ResultJournal(Database database) {
    this.database = database;
    results = new ResultStore(database);
    history = new HistoryStore(database);
    pending = new PendingOutputs(database);
  }

  public ResultStore results() {
    return results;
  }

  public HistoryStore history() {
    return history;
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
            history.put(conclusion);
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
