package org.sepia.inputpeer.internal.feed;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.stream.SourceContent;
import org.sepia.federation.internal.edition.Batch;

/** One window of a continuous feed. Once it is closed, its totals pass to another thread. */
final class WindowTotals {
  enum Stage {
    OPEN,
    CLOSED,
    /** Journalled since the feed was started. */
    SETTLED,
    /** Journalled before that, so its records may come again. */
    SETTLED_BEFORE
  }

  final Batch batch;
  final long start;
  final long end;
  final long closes;
  final long expires;

  /** Where each source stood before its first record of the window. */
  final Map<SourceReader, SourceReader.Place> entries = new HashMap<>();

  final List<String> notes = new ArrayList<>();
  final Set<String> shards = new TreeSet<>();
  final Set<SourceContent> contents = EnumSet.noneOf(SourceContent.class);
  Stage stage = Stage.OPEN;
  @Nullable JobInputs inputs;

  /** A flood is when the others need this member, so the rest is shared, marked as clipped. */
  boolean overflowed;

  /** Why the window must not be shared. */
  @Nullable BadInputException fault;

  private final Map<SourceReader, SourceTally> tallies = new HashMap<>();
  private @Nullable SourceReader latest;
  private SourceTally latestTally = new SourceTally();

  WindowTotals(Batch batch, WindowRules rules) {
    this.batch = batch;
    start = batch.start().toEpochMilli();
    end = batch.end().toEpochMilli();
    closes = rules.closes(batch).toEpochMilli();
    expires = batch.expiry().toEpochMilli();
  }

  boolean holds(long time) {
    return time >= start && time < end;
  }

  boolean isSettled() {
    return stage == Stage.SETTLED || stage == Stage.SETTLED_BEFORE;
  }

  SourceTally tally(SourceReader reader) {
    return tallies.computeIfAbsent(reader, unused -> new SourceTally());
  }

  void add(SourceReader reader, FlowRecord flow) {
    if (reader != latest) {
      entries.putIfAbsent(reader, reader.place());
      latest = reader;
      latestTally = tally(reader);
    }
    latestTally.counted++;
    try {
      if (inputs != null) {
        inputs.summaries().add(flow);
      }
    } catch (ArithmeticException e) {
      fail(
          new BadInputException(
              reader.name(), "a total passes 2^62", "check the exporter's counters"));
    }
  }

  /** Notes what a source missed of the window, which then fails unless parts are shared. */
  void judge(SourceReader reader, boolean sharesPart) {
    SourceTally tally = tally(reader);
    if (reader.since() > start || reader.caughtUp() < closes) {
      missed(reader, sharesPart, "saw only a part of the window, or none", "wait for the next");
    } else if (reader.gap() >= start) {
      missed(
          reader,
          sharesPart,
          "missed some records, which were deleted or damaged before they were read, came in another order after a restart, or were timed under other settings",
          "wait for the next window");
    } else if (tally.lostTooMany()) {
      missed(reader, sharesPart, tally.loss(), tally.remedy());
    }
    if (tally.overflows > 0) {
      overflowed |= tally.overflowed() && !sharesPart;
      notes.add(
          "%s dropped %d datagrams or packets that came too fast; raise net.core.rmem_max, or give the peer more processor time."
              .formatted(reader.name(), tally.overflows));
    }
    if (tally.carried > 0) {
      notes.add(
          "%s gave %d records after their own window had closed, which count in this one."
              .formatted(reader.name(), tally.carried));
    }
  }

  private void missed(SourceReader reader, boolean sharesPart, String what, String remedy) {
    if (!sharesPart) {
      fail(
          new BadInputException(
              reader.name(), "this source " + what, remedy + ", or set partial = \"submit\""));
    }
    notes.add(reader.name() + " " + what + ".");
  }

  void fail(BadInputException why) {
    fault = fault == null ? why : fault;
    inputs = null;
  }
}
