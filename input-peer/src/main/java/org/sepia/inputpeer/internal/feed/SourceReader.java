package org.sepia.inputpeer.internal.feed;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongUnaryOperator;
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
    void add(SourceReader reader, FlowRecord flow);
  }

  /** A position, null if the source cannot be resumed, and how many records lie before it. */
  record Place(@Nullable String position, long number, long checksum) {}

  private final FlowSource source;
  private final Arrivals arrivals;
  private final FlowRecord flow = new FlowRecord();
  private final Map<String, Long> earlierCounts = new HashMap<>();
  private @Nullable FlowStream stream;
  private Place place;
  private @Nullable String trouble;
  private Set<SourceContent> contents = Set.of();
  private long since = NEVER;
  private long roundBegan = NEVER;
  private long caughtUp;
  private long retryAt;
  private boolean inBacklog = true;
  private long gap;
  private long gapsSeen;
  private long unreadableSeen;
  private long overflowsSeen;
  private long unreadable;

  SourceReader(FlowSource source, Bookmarks.@Nullable Mark mark) {
    this.source = source;
    place =
        mark == null
            ? new Place(null, 0, 0)
            : new Place(mark.position(), mark.number(), mark.checksum());
    arrivals =
        new Arrivals(place.number(), place.checksum(), mark == null ? List.of() : mark.arrivals());
    if (mark != null) {
      since = mark.since();
      gap = mark.gap();
    }
  }

  String name() {
    return source.name();
  }

  /** During a turn, that at its beginning. */
  Place place() {
    return place;
  }

  boolean isResumable() {
    return place.position() != null;
  }

  /** What must be stored for it to be resumed at a place that it gave. */
  Optional<Bookmarks.Mark> mark(Place from) {
    List<Arrivals.Step> steps = arrivals.keepFrom(from.number());
    return Optional.ofNullable(from.position())
        .map(
            position ->
                new Bookmarks.Mark(position, from.number(), from.checksum(), since, gap, steps));
  }

  /** The earliest that the record being delivered can have arrived, or {@link Arrivals#UNKNOWN}. */
  long earliestArrival() {
    long stated = statedArrival();
    return stated == FlowStream.NO_ARRIVAL ? arrivals.current().earliest() : stated;
  }

  /** The latest, likewise. */
  long latestArrival() {
    long stated = statedArrival();
    return stated == FlowStream.NO_ARRIVAL ? arrivals.current().latest() : stated;
  }

  private long statedArrival() {
    return stream == null ? FlowStream.NO_ARRIVAL : stream.arrival();
  }

  /**
   * Notes that the records from here on arrive after {@link #caughtUp}, if that tells anything new.
   *
   * @param boundaryAfter the first moment after a given one at which a window starts or closes
   * @return whether there is news to store
   */
  boolean noteArrivals(LongUnaryOperator boundaryAfter) {
    Arrivals.Step last = arrivals.last();
    if (!inBacklog
        && (last.earliest() != last.latest()
            || caughtUp < last.earliest()
            || caughtUp >= boundaryAfter.applyAsLong(last.earliest()))) {
      arrivals.caughtUp(caughtUp);
      return isResumable();
    }
    return false;
  }

  /** How many records could not be read since the last call. */
  long takeUnreadable() {
    long count = unreadable;
    unreadable = 0;
    return count;
  }

  /** The datagrams or packets that came too fast since the last call. */
  long takeOverflows() {
    long before = overflowsSeen;
    overflowsSeen = stream == null ? before : stream.overflows();
    return overflowsSeen - before;
  }

  /** When it was last found to have missed records, which may be of any window then open. */
  long gap() {
    return gap;
  }

  void foundGap(long now) {
    gap = now;
  }

  /** From when it has been read. */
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
    gap = Math.min(gap, now);
    if (stream == null && (now >= retryAt || now < retryAt - RETRY_MILLIS)) {
      try {
        FlowStream opened = source.opener().open(place.position());
        stream = opened;
        since = isResumable() ? since : now;
        gapsSeen = unreadableSeen = overflowsSeen = 0;
        inBacklog = true;
        arrivals.opened(now);
        advancePlace(opened);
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
        if (!arrivals.take(flow) && open.arrival() == FlowStream.NO_ARRIVAL) {
          foundGap(now);
        }
      }
    } catch (BadInputException | RuntimeException e) {
      advancePlace(open);
      noteLosses(open, now);
      fail(e, now);
      return false;
    }
    trouble = null;
    noteLosses(open, now);
    // An idle source's position moves too, but seldom, and it may be costly to spell out.
    if (taken > 0 || now / 1000 != caughtUp / 1000) {
      advancePlace(open);
    }
    if (taken < TURN) {
      caughtUp = roundBegan;
      inBacklog = false;
      roundBegan = NEVER;
    }
    return taken == TURN;
  }

  private void advancePlace(FlowStream open) {
    place = new Place(open.position().orElse(null), arrivals.taken(), arrivals.checksum());
  }

  private void noteLosses(FlowStream open, long now) {
    if (open.gaps() > gapsSeen) {
      gapsSeen = open.gaps();
      foundGap(now);
    }
    long total = open.unreadable();
    unreadable += total - unreadableSeen;
    unreadableSeen = total;
  }

  private void fail(Exception failure, long now) {
    // Only a BadInputException is worded for the operator.
    trouble =
        failure instanceof BadInputException
            ? failure.getMessage()
            : "%s failed with %s.".formatted(name(), failure.getClass().getSimpleName());
    close();
    since = isResumable() ? since : NEVER;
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
