package org.sepia.capture.internal.meter;

import static com.google.common.base.Preconditions.checkState;
import static org.sepia.capture.internal.meter.FlowRows.BUSY;
import static org.sepia.capture.internal.meter.FlowRows.CONTINUED;
import static org.sepia.capture.internal.meter.FlowRows.COUNTS;
import static org.sepia.capture.internal.meter.FlowRows.DST_HIGH;
import static org.sepia.capture.internal.meter.FlowRows.DST_LOW;
import static org.sepia.capture.internal.meter.FlowRows.KEY;
import static org.sepia.capture.internal.meter.FlowRows.SIZES;
import static org.sepia.capture.internal.meter.FlowRows.SRC_HIGH;
import static org.sepia.capture.internal.meter.FlowRows.SRC_LOW;
import static org.sepia.capture.internal.meter.FlowRows.STATE;
import static org.sepia.capture.internal.meter.FlowRows.TIMES;
import static org.sepia.capture.internal.meter.FlowRows.WIDTH;

import java.security.SecureRandom;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * One lane's flows, each in one direction, in memory that is allocated once. After every {@link
 * #add}, {@link #advance} or {@link #finish}, call {@link #next} until it returns false.
 *
 * <p>The flows form a queue in a ring, numbered as they join, so that making and retiring them runs
 * through memory in order. A hash bucket refers to its newest flow, and each flow to the next older
 * one. Nothing is ever unlinked: a number below {@link #oldest} ends the chain. A flow that reaches
 * the front and is to stay joins again under a new number.
 */
public final class FlowTable {
  public static final long IDLE_MILLIS = 15_000;

  private static final long SWEEP_MILLIS = 1000;

  /** With more packets than this a flow outlasts a flood of short ones, as long as it sends. */
  private static final int FEW_PACKETS = 8;

  /** A reference is a flow's number above this many bits of its hash, which spare a look at it. */
  private static final int TAG_BITS = 8;

  private static final long TAG = (1 << TAG_BITS) - 1;

  /** Packets that are metered together: few enough to stay in a core's first cache. */
  private static final int RUN = 128;

  private static final char[] EVERY = new char[PacketBatch.CAPACITY];

  static {
    for (char i = 0; i < EVERY.length; i++) {
      EVERY[i] = i;
    }
  }

  private final int capacity;
  private final long activeMillis;
  private final long[] flows;
  private final long[] buckets;
  private final long[] older;

  /** Secret, so that a sender cannot aim at one bucket. No result depends on it. */
  private final long[] key = new SecureRandom().longs(5).toArray();

  private final long[] hashes = new long[RUN];
  private final int[] starts = new int[RUN];

  /** Records to hand out. A packet ends at most one. */
  private final long[] ended = new long[PacketBatch.CAPACITY * WIDTH];

  private int endedFrom;
  private int endedTo;
  private long oldest = 1;
  private long upcoming = 1;

  /** The flows numbered below this have yet to be checked for their timeouts. */
  private long sweepTo;

  private long now;
  private long swept;
  private long evictions;

  @SuppressWarnings(
      "UnusedVariable") // keeps the compiler from dropping the loads that warm the cache
  private long warmed;

  public FlowTable(MeterSettings metering) {
    capacity = metering.tableSize();
    activeMillis = metering.activeSeconds() * 1000L;
    flows = new long[capacity * WIDTH];
    buckets = new long[2 * capacity];
    older = new long[capacity];
  }

  /** Meters the packets and empties the batch. */
  public void add(PacketBatch batch) {
    add(batch, EVERY, 0, batch.size);
    if (batch.size > 0) {
      advance(batch.millis(batch.size - 1));
    }
    batch.size = 0;
  }

  /** Meters some packets of a batch, by their numbers, and checks no other flow's timeouts. */
  void add(PacketBatch batch, char[] numbers, int from, int to) {
    checkState(endedTo == 0, "Records are waiting to be taken.");
    for (int first = from; first < to; first += RUN) {
      int size = Math.min(RUN, to - first);
      hashAll(batch.rows, numbers, first, size);
      warm(size);
      meterAll(batch.rows, size);
    }
  }

  private void hashAll(long[] packets, char[] numbers, int from, int size) {
    for (int i = 0; i < size; i++) {
      starts[i] = numbers[from + i] * WIDTH;
      hashes[i] = hash(packets, starts[i]);
    }
  }

  /** The loads of each loop do not depend on each other, so their cache misses overlap. */
  private void warm(int size) {
    long sum = 0;
    for (int i = 0; i < size; i++) {
      sum += buckets[bucket(hashes[i])];
    }
    for (int i = 0; i < size; i++) {
      long number = buckets[bucket(hashes[i])] >>> TAG_BITS;
      sum += older[slot(number & ((oldest - 1 - number) >> 63))]; // slot 0 if that flow has left
    }
    warmed = sum;
  }

  private void meterAll(long[] packets, int size) {
    for (int i = 0; i < size; i++) {
      meter(packets, starts[i], hashes[i]);
    }
  }

  private void meter(long[] packets, int packet, long hash) {
    int flow = find(packets, packet, hash);
    if (flow < 0) {
      begin(packets, packet, hash);
    } else {
      update(flow, packets, packet);
    }
  }

  /** Lets time pass without a packet. */
  public void advance(long millis) {
    // Only forwards: sweeping at every jump of a disordered capture would take quadratic time.
    if (millis - swept >= SWEEP_MILLIS) {
      now = swept = millis;
      sweepTo = upcoming;
    }
  }

  /** Ends every flow. */
  public void finish() {
    now = Long.MAX_VALUE;
    sweepTo = upcoming;
  }

  /** Overwrites {@code flow} with the next record that is complete, or returns false. */
  public boolean next(FlowRecord flow) {
    if (endedFrom < endedTo) {
      FlowRows.describe(ended, endedFrom, flow);
      endedFrom += WIDTH;
      return true;
    }
    endedFrom = endedTo = 0;
    return oldest < sweepTo && sweep(flow);
  }

  private boolean sweep(FlowRecord flow) {
    while (oldest < sweepTo) {
      int at = row(oldest++);
      long times = flows[at + TIMES];
      boolean idle = now - FlowRows.end(times) > IDLE_MILLIS;
      boolean due =
          flows[at + COUNTS] != 0 && (idle || now - FlowRows.start(times) >= activeMillis);
      if (due) {
        FlowRows.describe(flows, at, flow);
        markReported(at);
      }
      if (!idle) {
        join(flows, at, hash(flows, at));
      }
      if (due) {
        return true;
      }
    }
    return false;
  }

  /** How many flows were reported early for want of room. One that went on counts again. */
  public long evictions() {
    return evictions;
  }

  private int find(long[] packets, int packet, long hash) {
    long reference = buckets[bucket(hash)];
    for (long number;
        (number = reference >>> TAG_BITS) >= oldest;
        reference = older[slot(number)]) {
      if (((reference ^ hash) & TAG) == 0 && sameKey(row(number), packets, packet)) {
        return row(number);
      }
    }
    return -1;
  }

  private boolean sameKey(int at, long[] packets, int packet) {
    return ((flows[at + SRC_HIGH] ^ packets[packet + SRC_HIGH])
            | (flows[at + SRC_LOW] ^ packets[packet + SRC_LOW])
            | (flows[at + DST_HIGH] ^ packets[packet + DST_HIGH])
            | (flows[at + DST_LOW] ^ packets[packet + DST_LOW])
            | ((flows[at + STATE] ^ packets[packet + STATE]) & KEY))
        == 0;
  }

  private void begin(long[] packets, int packet, long hash) {
    while (upcoming - oldest == capacity) {
      int at = row(oldest++);
      long silence = FlowRows.end(packets[packet + TIMES]) - FlowRows.end(flows[at + TIMES]);
      boolean active = Math.abs(silence) <= IDLE_MILLIS;
      if (active && (flows[at + STATE] & BUSY) != 0) {
        flows[at + STATE] &= ~BUSY;
        join(flows, at, hash(flows, at));
      } else {
        evictions += active ? 1 : 0;
        report(at);
      }
    }
    join(packets, packet, hash);
  }

  private void update(int at, long[] packets, int packet) {
    long time = FlowRows.end(packets[packet + TIMES]);
    long start = FlowRows.start(flows[at + TIMES]);
    long end = FlowRows.end(flows[at + TIMES]);
    if (time - end > IDLE_MILLIS || start - time > IDLE_MILLIS) {
      report(at);
      System.arraycopy(packets, packet, flows, at, WIDTH);
      return;
    }
    start = time < start ? time : start;
    end = time > end ? time : end;
    long counts = flows[at + COUNTS];
    if (counts == 0 || end - start >= activeMillis || (counts & FlowRows.NEARLY_FULL) != 0) {
      report(at);
      markReported(at);
      start = end = time;
      counts = 0;
    }
    flows[at + TIMES] = FlowRows.times(start, end);
    flows[at + COUNTS] = counts + packets[packet + COUNTS];
    flows[at + STATE] |=
        (packets[packet + STATE] & FlowRows.TCP_FLAGS)
            | (FlowRows.packets(counts) >= FEW_PACKETS ? BUSY : 0);
    long sizes = flows[at + SIZES];
    if (!FlowRecord.hasFourSizes(sizes)) {
      flows[at + SIZES] = sizes << 16 | packets[packet + SIZES];
    }
  }

  private void join(long[] rows, int from, long hash) {
    long number = upcoming++;
    System.arraycopy(rows, from, flows, row(number), WIDTH);
    older[slot(number)] = buckets[bucket(hash)];
    buckets[bucket(hash)] = number << TAG_BITS | (hash & TAG);
  }

  private void report(int at) {
    if (flows[at + COUNTS] != 0) {
      System.arraycopy(flows, at, ended, endedTo, WIDTH);
      endedTo += WIDTH;
    }
  }

  private void markReported(int at) {
    flows[at + COUNTS] = 0;
    flows[at + STATE] = (flows[at + STATE] & ~FlowRows.TCP_FLAGS) | CONTINUED;
  }

  private long hash(long[] rows, int at) {
    long source = fold(rows[at + SRC_HIGH] ^ key[0], rows[at + SRC_LOW] ^ key[1]);
    long destination = fold(rows[at + DST_HIGH] ^ key[2], rows[at + DST_LOW] ^ key[3]);
    return fold(source ^ (rows[at + STATE] & KEY), destination ^ key[4]);
  }

  /** Both halves of the product, so that every bit of a factor reaches every bit of the result. */
  private static long fold(long a, long b) {
    return (a * b) ^ Math.multiplyHigh(a, b);
  }

  private int bucket(long hash) {
    return (int) (hash >>> TAG_BITS) & (buckets.length - 1);
  }

  private int slot(long number) {
    return (int) number & (capacity - 1);
  }

  private int row(long number) {
    return slot(number) * WIDTH;
  }
}
