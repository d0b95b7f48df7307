package org.sepia.inputpeer.internal.feed;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.stream.FlowSource;
import org.sepia.capture.internal.stream.FlowStream;
import org.sepia.capture.internal.stream.SourceContent;

/** One source of a feed: kept open, and known to be read up to some time. Times are Unix ms. */
final class SourceReader {
  /** How many records are taken before the other sources have their turn. */
  static final int TURN = 4096;

  private static final long NEVER = Long.MAX_VALUE;
  private static final long RETRY_MILLIS = 1000;

  /** Takes each record, which is overwritten afterwards. */
  @FunctionalInterface
  interface Sink {
    void add(SourceReader lane, FlowRecord flow);
  }

  private final FlowSource source;
  private final FlowRecord flow = new FlowRecord();
  private final Map<String, Long> earlierCounts = new HashMap<>();
  private @Nullable FlowStream stream;
  private @Nullable String position;
  private @Nullable String trouble;
  private Set<SourceContent> contents = Set.of();
  private long since = NEVER;
  private long roundBegan = NEVER;
  private long caughtUp;
  private long retryAt;

  SourceReader(FlowSource source, Bookmarks.@Nullable Mark mark) {
    this.source = source;
    if (mark != null) {
      position = mark.position();
      since = mark.since();
    }
  }

  String name() {
    return source.name();
  }

  /** During a turn, that at its beginning. Null if the source cannot be resumed. */
  @Nullable String position() {
    return position;
  }

  /** From when it has missed nothing. */
  long since() {
    return since;
  }

  /** All that had reached the source by this time is delivered. */
  long caughtUp() {
    return caughtUp;
  }

  /** Why it is not being read, or null. */
  @Nullable String trouble() {
    return trouble;
  }

  /** A source that is opened for the first time shows by its records how far back it reaches. */
  void reachesBackTo(long time) {
    since = Math.min(since, time);
  }

  /** Opens the source if need be, apart from reading it, so that its first position is stored. */
  void open(long now) {
    since = since == NEVER ? NEVER : Math.min(since, now); // the clock may have been ahead
    if (stream == null && (now >= retryAt || now < retryAt - RETRY_MILLIS)) {
      try {
        stream = source.opener().open(position);
        since = position == null ? now : since;
        position = stream.position().orElse(null);
      } catch (BadInputException | RuntimeException e) {
        fail(e, now);
      }
    }
  }

  /** Delivers some records, and says whether more are waiting. */
  boolean turn(long now, Sink sink) {
    FlowStream open = stream;
    if (open == null) {
      return false;
    }
    roundBegan = Math.min(roundBegan, now);
    int taken = 0;
    try {
      for (; taken < TURN && open.poll(flow); taken++) {
        sink.add(this, flow);
      }
    } catch (BadInputException | RuntimeException e) {
      position = open.position().orElse(null);
      fail(e, now);
      return false;
    }
    trouble = null;
    // An idle source's position moves too, but seldom, and it may be costly to spell out.
    if (taken > 0 || now / 1000 != caughtUp / 1000) {
      position = open.position().orElse(null);
    }
    if (taken < TURN) {
      caughtUp = roundBegan;
      roundBegan = NEVER;
    }
    return taken == TURN;
  }

  private void fail(Exception failure, long now) {
    // Only a BadInputException is worded for the operator.
    trouble =
        failure instanceof BadInputException
            ? failure.getMessage()
            : "%s failed with %s.".formatted(name(), failure.getClass().getSimpleName());
    close();
    since = position == null ? NEVER : since;
    roundBegan = NEVER;
    retryAt = now + RETRY_MILLIS;
  }

  void release(String upTo) {
    if (stream != null) {
      stream.release(upTo);
    }
  }

  /** What it can deliver, or could before it broke. */
  Set<SourceContent> contents() {
    return stream == null ? contents : stream.contents();
  }

  Set<String> shards() {
    return stream == null ? Set.of() : stream.shards();
  }

  void addCounts(Map<String, Long> counts) {
    earlierCounts.forEach((name, count) -> counts.merge(name, count, Long::sum));
    if (stream != null) {
      stream.counters().forEach((name, count) -> counts.merge(name, count, Long::sum));
    }
  }

  void close() {
    if (stream != null) {
      stream.counters().forEach((name, count) -> earlierCounts.merge(name, count, Long::sum));
      contents = stream.contents();
      stream.close();
      stream = null;
    }
  }
}
