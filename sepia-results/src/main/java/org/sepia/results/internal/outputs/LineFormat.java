package org.sepia.results.internal.outputs;

import java.util.stream.Collectors;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.ResultCsv;

/** Conclusions of any jobs, one after another in a single text. */
public enum LineFormat {
  JSON_LINES,
  CSV,
  /** The announcements of a delivery, each on its own line. */
  ANNOUNCEMENTS;

  /** What stands before the first. */
  public String heading() {
    return this == CSV ? ResultCsv.COMMON_HEADING : "";
  }

  /** The lines for a delivery's JSON object. */
  public String lines(String json) {
    return switch (this) {
      case JSON_LINES -> json + "\n";
      case CSV -> ResultCsv.common(json);
      case ANNOUNCEMENTS ->
          Json.parse(json)
              .path(AnnouncementBacklog.LIST)
              .valueStream()
              .map(Json::line)
              .collect(Collectors.joining());
    };
  }
}
