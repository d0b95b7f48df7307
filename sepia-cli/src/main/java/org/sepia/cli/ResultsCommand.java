package org.sepia.cli;

import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.results.internal.store.ResultStore;
import org.sepia.results.internal.store.Span;
import org.sepia.results.internal.text.StoredResults;
import org.sepia.results.internal.text.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code sepia results}. */
@Command(
    name = "results",
    description = "List how each job ended in each window, or show one result.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  sepia results",
      "  sepia results --job ports --last 1",
      "  sepia results --since 2026-01-31 --json"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class ResultsCommand implements Callable<Void> {
  @ParentCommand Sepia sepia;
  @Mixin PeerOptions peer = new PeerOptions();

  @Option(names = "--job", paramLabel = "JOB", description = "Only this job.")
  @Nullable String job;

  @Mixin SpanOptions windows = new SpanOptions();

  @Option(names = "--json", description = "Print one JSON object, with the results in full.")
  boolean json;

  @Override
  public @Nullable Void call() throws BadInputException {
    PeerFile file = peer.read();
    try (InputJournal journal = SpanOptions.journal(file)) {
      ResultStore store = journal.results();
      List<ResultStore.Entry> entries = store.list(job, windows.span(), windows.limit());
      if (job != null && store.list(job, Span.ALWAYS, 1).isEmpty()) {
        SpanOptions.checkJob(file, job);
      }
      if (json) {
        sepia.terminal.print("{\"results\":[");
        for (int i = 0; i < entries.size(); i++) { // one by one: a year's would not fit the heap
          sepia.terminal.print((i == 0 ? "" : ",") + store.document(entries.get(i)));
        }
        sepia.terminal.print("]}\n");
      } else if (entries.isEmpty()) {
        sepia.terminal.print("No such window has ended.\n");
      } else if (windows.window != null || (job != null && windows.limit() == 1)) {
        sepia.terminal.print(StoredResults.inFull(store, entries));
      } else {
        List<List<String>> rows =
            entries.stream()
                .map(entry -> List.of(entry.window().toString(), entry.job(), entry.summary()))
                .toList();
        sepia.terminal.print(new TextTable(List.of("window", "job", "ending"), rows).text(""));
      }
    }
    return null;
  }
}
