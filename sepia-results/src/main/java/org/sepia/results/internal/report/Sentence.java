package org.sepia.results.internal.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.Splitter;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A sentence whose times are left for the page to spell, in the zone that its reader chooses.
 *
 * @param pieces strings, and times as Unix seconds
 */
record Sentence(@JsonValue List<Object> pieces) {
  private static final DateTimeFormatter UTC =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /** Fills each {@code %s} of a pattern. */
  static Sentence of(String pattern, Object... values) {
    List<String> between = Splitter.on("%s").splitToList(pattern);
    List<Object> pieces = new ArrayList<>(List.of(between.get(0)));
    for (int i = 0; i < values.length; i++) {
      pieces.add(values[i] instanceof Instant time ? time.getEpochSecond() : values[i].toString());
      pieces.add(between.get(i + 1));
    }
    return new Sentence(pieces);
  }

  Sentence then(Sentence next) {
    return new Sentence(
        Stream.of(pieces, List.<Object>of(" "), next.pieces).flatMap(List::stream).toList());
  }

  String text() {
    return pieces.stream()
        .map(
            piece ->
                piece instanceof Long time
                    ? UTC.format(Instant.ofEpochSecond(time)).replace(":00 UTC", " UTC")
                    : piece.toString())
        .collect(joining());
  }
}
