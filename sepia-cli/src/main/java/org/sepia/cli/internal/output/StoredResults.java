package org.sepia.cli.internal.output;

import static com.google.common.base.Preconditions.checkArgument;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.inputpeer.internal.daemon.journal.Journal;
import org.sepia.inputpeer.internal.daemon.results.Json;
import org.sepia.inputpeer.internal.daemon.results.ResultStore;
import org.sepia.inputpeer.internal.daemon.results.Span;
import org.sepia.net.internal.config.EditionArchive;
import org.sepia.net.internal.config.PeerFile;
import org.sepia.net.internal.edition.JobTerms;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** The endings in an input peer's journal, as text. */
public final class StoredResults {
  private StoredResults() {}

  /** Each entry under a heading, with its whole result if it has one. */
  public static String inFull(ResultStore store, List<ResultStore.Entry> entries) {
    List<String> blocks = new ArrayList<>();
    for (ResultStore.Entry entry : entries) {
      JsonNode document = Json.parse(store.document(entry));
      String heading =
          BadInputException.escape(
              entry.job() + ", window " + entry.window() + ": " + entry.summary());
      blocks.add(
          heading
              + (document.path("clipped").asBoolean() ? "; some input was clipped\n" : "\n")
              + (document.has("result") ? Text.of(document.path("result")) : ""));
    }
    return String.join("\n", blocks);
  }
}
