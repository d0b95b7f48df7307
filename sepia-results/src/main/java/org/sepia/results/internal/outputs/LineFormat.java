package org.sepia.results.internal.outputs;

import org.sepia.results.internal.store.ResultCsv;

/** Conclusions of any jobs, one after another in a single text. */
public enum LineFormat {
  JSON_LINES,
  CSV;

  /** What stands before the first. */
  public String heading() {
    return this == CSV ? ResultCsv.COMMON_HEADING : "";
  }

  /** The lines for a conclusion's JSON object. */
  public String lines(String json) {
    return this == CSV ? ResultCsv.common(json) : json + "\n";
  }
}
