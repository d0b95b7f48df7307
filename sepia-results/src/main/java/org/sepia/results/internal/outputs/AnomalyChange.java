package org.sepia.results.internal.outputs;

import java.time.Instant;
import java.util.UUID;
import org.sepia.results.internal.store.Tlp;

/**
 * The announcement that an anomaly began or ended in one view. Scripts rely on its names.
 *
 * @param id the same in both announcements
 * @param window the start of the window whose result showed the change
 * @param state {@code began} or {@code ended}
 * @param view {@code local} or {@code aggregate}
 * @param end of the last unusual window so far
 * @param value at the peak so far, where the edge of the normal range was the threshold
 */
record AnomalyChange(
    int version,
    String type,
    UUID id,
    String federation,
    String job,
    String window,
    Tlp tlp,
    String state,
    String series,
    String view,
    String direction,
    String start,
    String end,
    double value,
    double threshold,
    double size) {
  AnomalyChange as(String other, UUID known, Instant shown) {
    return new AnomalyChange(
        version,
        type,
        known,
        federation,
        job,
        shown.toString(),
        tlp,
        other,
        series,
        view,
        direction,
        start,
        end,
        value,
        threshold,
        size);
  }

  /** Whether the two are of one series, view and direction, and overlap in time. */
  boolean continues(AnomalyChange known) {
    return series.equals(known.series)
        && view.equals(known.view)
        && direction.equals(known.direction)
        && Instant.parse(start).isBefore(Instant.parse(known.end))
        && Instant.parse(known.start).isBefore(Instant.parse(end));
  }
}
