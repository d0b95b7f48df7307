package org.sepia.results.internal.outputs;

import java.time.Instant;
import java.util.Optional;
import org.sepia.results.internal.history.ResultJournal;
import org.sepia.results.internal.store.ResultStore;

/** The conclusions themselves, one at a time. */
record ResultBacklog(String output, ResultJournal journal) implements Backlog {
  @Override
  public void add(String job, Instant window, Instant now) {
    journal.pending().add(output, job, window);
  }

  @Override
  public Optional<Delivery> first() {
    ResultStore results = journal.results();
    return journal
        .pending()
        .first(output)
        .map(
            item ->
                new Delivery(
                    item.job(),
                    item.window(),
                    1,
                    results.find(item.job(), item.window()).map(results::document).orElse(null),
                    () -> journal.pending().remove(item)));
  }

  @Override
  public int size() {
    return journal.pending().size(output);
  }
}
