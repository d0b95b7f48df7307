package org.sepia.inputpeer.internal.summary;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.protocol.Input;

/**
 * What one input peer has to share for one window.
 *
 * @param labels the names of the vector's positions, or empty if they have none
 * @param warnings sentences on what was left out or inferred. They describe private data, so they
 *     are for the peer's own operator.
 * @param shed whether light keys were dropped for want of room, so that it counts as clipped
 */
public record Summary(Input input, List<String> labels, List<String> warnings, boolean shed) {
  public Summary {
    labels = List.copyOf(labels);
    warnings = List.copyOf(warnings);
  }

  /** With every key. */
  public Summary(Input input, List<String> labels, List<String> warnings) {
    this(input, labels, warnings, false);
  }

  /** Summarises a file, or the files in and below a folder added up, as a vector or as events. */
  public static Summary read(Path input, Input.Kind kind, Settings settings)
      throws BadInputException {
    return read(input, kind, settings, null, KeyBudget.forFiles());
  }

  /** The same, with so many bytes for keys. Given options, it reads captures as exports. */
  public static Summary read(
      Path input, Input.Kind kind, Settings settings, @Nullable ExportOptions exports, long memory)
      throws BadInputException {
    Summaries summaries =
        new Summaries(List.of(new Summaries.Request(settings, kind)), NeverShare.NONE);
    new KeyBudget(memory).cover(summaries.tables());
    summaries.addFiles(input, exports);
    return summaries.finish(0, input.toString());
  }
}
