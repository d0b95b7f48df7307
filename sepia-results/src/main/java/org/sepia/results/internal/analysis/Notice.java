package org.sepia.results.internal.analysis;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * A span in which a job's aggregate is absent or means something else, which is no anomaly.
 *
 * @param detail a sentence
 */
public record Notice(String job, Kind kind, Instant start, Instant end, String detail) {
  /** What happened. */
  public enum Kind {
    /** The result covers other input peers than before, or not all. It lasts until the next. */
    ROSTER,
    /** The windows have no result. */
    FAILED,
    /** This peer has no record of the windows. */
    GAP,
    /** The job's terms changed with this window, and the detectors start afresh. */
    TERMS
  }

  /** A job's notices, oldest first. */
  static List<Notice> of(JobHistory job) {
    Timeline timeline = job.timeline();
    List<Notice> notices = new ArrayList<>();
    Roster before = null;
    int from = 0;
    while (from < timeline.size()) {
      int to = from + 1;
      while (to < timeline.size() && continues(timeline, to)) {
        to++;
      }
      Roster roster = timeline.roster(from);
      Instant start = timeline.start(from);
      Instant end = timeline.end(to - 1);
      if (from > 0 && timeline.end(from - 1).isBefore(start)) {
        String detail = "This peer has no record of these windows.";
        notices.add(new Notice(job.name(), Kind.GAP, timeline.end(from - 1), start, detail));
      }
      if (from > 0 && !timeline.terms(from).measuresAs(timeline.terms(from - 1))) {
        String detail =
            "The job's terms changed with edition " + timeline.terms(from).edition() + ".";
        notices.add(new Notice(job.name(), Kind.TERMS, start, timeline.end(from), detail));
      }
      if (roster.failure() != null) {
        notices.add(new Notice(job.name(), Kind.FAILED, start, end, roster.failure()));
      } else {
        List<String> absent = new ArrayList<>(roster.missing());
        absent.addAll(roster.disqualified());
        if (!absent.isEmpty()) {
          String detail = "The result is without " + String.join(", ", absent) + ".";
          notices.add(new Notice(job.name(), Kind.ROSTER, start, end, detail));
        } else if (before != null && !before.members().equals(roster.members())) {
          String detail = "The input peers are now " + String.join(", ", roster.inputs()) + ".";
          notices.add(new Notice(job.name(), Kind.ROSTER, start, timeline.end(from), detail));
        }
        before = roster;
      }
      from = to;
    }
    return notices;
  }

  private static boolean continues(Timeline timeline, int window) {
    StoredTerms terms = timeline.terms(window);
    return timeline.startSecond(window) == timeline.startSecond(window - 1) + terms.windowSeconds()
        && timeline.roster(window).equals(timeline.roster(window - 1))
        && terms.equals(timeline.terms(window - 1));
  }
}
