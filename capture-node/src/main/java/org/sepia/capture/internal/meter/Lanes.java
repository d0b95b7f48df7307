package org.sepia.capture.internal.meter;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Throwables;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.CaptureReader;
import org.sepia.capture.internal.packet.FrameBlock;

/**
 * Meters one capture on several cores. The lanes take turns to read a block of frames. Each decodes
 * the block that it read, and meters its own flows' packets of every block, in the capture's order.
 */
public final class Lanes {
  /** Blocks for each lane: enough for one to miss a time slice without holding up the others. */
  private static final int BLOCKS = 16;

  private final CaptureReader capture;
  private final MeterSettings metering;
  private final BooleanSupplier stop;

  /** A ring, by the blocks' numbers. */
  private final DecodedBlock[] blocks;

  /** For each place in the ring, the number of the block that it holds, once that is decoded. */
  private final long[] decoded;

  /** For each lane, the blocks that it has metered. */
  private final long[] metered;

  /** The blocks that have been read. */
  private long read;

  private boolean reading;
  private boolean ended;
  private long frames;
  private long evictions;
  private @Nullable Throwable failure;

  /**
   * What the lanes count beside their flows.
   *
   * @param frames all that were read, IP or not
   * @param evictions as {@link FlowTable#evictions}
   */
  public record Totals(long frames, long evictions) {}

  private enum Step {
    READ,
    METER,
    END
  }

  private Lanes(CaptureReader capture, MeterSettings metering, BooleanSupplier stop) {
    this.capture = capture;
    this.metering = metering;
    this.stop = stop;
    blocks = new DecodedBlock[Math.min(BLOCKS * metering.lanes(), 2 * MeterSettings.MOST_LANES)];
    Arrays.setAll(blocks, place -> new DecodedBlock(metering.lanes()));
    decoded = new long[blocks.length];
    Arrays.fill(decoded, -1);
    metered = new long[metering.lanes()];
  }

  /**
   * Reads to the end, or until {@code stop} holds. Each lane gives its records to the sink of its
   * number, on its own thread, and has ended when this returns.
   */
  public static Totals meter(
      CaptureReader capture,
      MeterSettings metering,
      List<? extends Consumer<FlowRecord>> sinks,
      BooleanSupplier stop)
      throws BadInputException {
    checkArgument(sinks.size() == metering.lanes(), "Each lane needs a sink.");
    Lanes lanes = new Lanes(capture, metering, stop);
    Thread[] threads = new Thread[sinks.size()];
    Arrays.setAll(
        threads, lane -> new Thread(() -> lanes.run(lane, sinks.get(lane)), "sepia-lane"));
    Arrays.stream(threads).forEach(Thread::start);
    Arrays.stream(threads).forEach(Uninterruptibles::joinUninterruptibly);
    if (lanes.failure != null) {
      Throwables.throwIfInstanceOf(lanes.failure, BadInputException.class);
      throw new IllegalStateException("A lane failed.", lanes.failure);
    }
    return new Totals(lanes.frames, lanes.evictions);
  }

  private void run(int lane, Consumer<FlowRecord> sink) {
    try {
      Meter meter = new Meter(lane, new FlowTable(metering), sink);
      FrameBlock own = new FrameBlock();
      long next = 0;
      for (Step step; (step = awaitStep(lane, next)) != Step.END; ) {
        if (step == Step.READ) {
          readAndDecode(own);
        } else {
          meter.add(blocks[place(next++)]);
        }
      }
      long evicted = meter.finish();
      synchronized (this) {
        evictions += evicted;
      }
    } catch (BadInputException | InterruptedException | RuntimeException | Error e) {
      synchronized (this) {
        failure = failure == null ? e : failure;
        notifyAll();
      }
    }
  }

  /** A lane that is ahead reads, so that one which is behind can catch up. */
  private synchronized Step awaitStep(int lane, long next) throws InterruptedException {
    if (metered[lane] != next) {
      metered[lane] = next;
      notifyAll();
    }
    for (; failure == null && !(ended && next == read); wait()) {
      boolean ready = decoded[place(next)] == next;
      boolean mayRead = !reading && !ended && read - Longs.min(metered) < blocks.length;
      if (mayRead && (!ready || read - next <= metered.length)) {
        reading = true;
        return Step.READ;
      }
      if (ready) {
        return Step.METER;
      }
    }
    return Step.END;
  }

  private void readAndDecode(FrameBlock own) throws BadInputException {
    boolean found = !stop.getAsBoolean() && own.read(capture);
    long number;
    synchronized (this) {
      reading = false;
      ended = !found;
      notifyAll();
      if (!found) {
        return;
      }
      number = read++;
      frames += own.size();
    }
    blocks[place(number)].decode(own);
    synchronized (this) {
      decoded[place(number)] = number;
      notifyAll();
    }
  }

  private int place(long number) {
    return (int) (number % blocks.length);
  }

  /** One lane's table and sink. */
  private static final class Meter {
    private final int lane;
    private final FlowTable table;
    private final Consumer<FlowRecord> sink;
    private int untilTimeouts = PacketBatch.CAPACITY;

    Meter(int lane, FlowTable table, Consumer<FlowRecord> sink) {
      this.lane = lane;
      this.table = table;
      this.sink = sink;
    }

    /** Timeouts are checked by the count of packets, since a pipe can end a block anywhere. */
    void add(DecodedBlock block) {
      char[] numbers = block.numbers[lane];
      for (int from = 0, to; from < block.counts[lane]; from = to) {
        to = Math.min(block.counts[lane], from + untilTimeouts);
        table.add(block.packets, numbers, from, to);
        untilTimeouts -= to - from;
        if (untilTimeouts == 0) {
          untilTimeouts = PacketBatch.CAPACITY;
          table.advance(block.packets.millis(numbers[to - 1]));
        }
        drain();
      }
    }

    /** Returns the evictions. */
    long finish() {
      table.finish();
      drain();
      return table.evictions();
    }

    /** A record that lived long could be moved into a cache line that another thread writes. */
    private void drain() {
      FlowRecord flow = new FlowRecord();
      while (table.next(flow)) {
        sink.accept(flow);
      }
    }
  }
}
