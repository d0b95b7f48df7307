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

  /** Where a source stood before its first record of the window, and in which turn. */
  record Entry(long turn, @Nullable String position) {}

  final Batch batch;
  final long start;
  final long end;
  final long closes;
  final long expires;
  final Map<SourceReader, Entry> entries = new HashMap<>();
  final List<String> notes = new ArrayList<>();
  final Set<String> shards = new TreeSet<>();
  final Set<SourceContent> contents = EnumSet.noneOf(SourceContent.class);
  Stage stage = Stage.OPEN;
  @Nullable JobInputs inputs;

  /** Why the window must not be shared. */
  @Nullable BadInputException fault;

  private @Nullable SourceReader latest;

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

  void add(SourceReader lane, FlowRecord flow, long turn) {
    if (lane != latest && !entries.containsKey(lane)) {
      entries.put(lane, new Entry(turn, lane.position()));
    }
    latest = lane;
    try {
      if (inputs != null) {
        inputs.add(flow);
      }
    } catch (ArithmeticException e) {
      fail(
          new BadInputException(
              lane.name(), "a total passes 2^62", "check the exporter's counters"));
    }
  }

  void fail(BadInputException why) {
    fault = fault == null ? why : fault;
    inputs = null;
  }
}
