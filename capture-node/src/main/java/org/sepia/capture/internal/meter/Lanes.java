package org.sepia.capture.internal.meter;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.CaptureReader;
import org.sepia.capture.internal.packet.LinkFrames;
import org.sepia.capture.internal.packet.Packet;

/** Meters one capture on several cores. The calling thread decodes it and deals out the packets. */
public final class Lanes {
  /** Enough for a lane to miss a time slice without holding up the others. */
  private static final int BATCHES = 16;

  /** A loop that returns now and then is compiled once, as a whole, and not also while it runs. */
  private static final int RUN = 256;

  /**
   * What the lanes count beside their flows.
   *
   * @param frames all that were read, IP or not
   * @param evictions as {@link FlowTable#evictions}
   */
  public record Totals(long frames, long evictions) {}

  private Lanes() {}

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
    Lane[] lanes = sinks.stream().map(sink -> new Lane(metering, sink)).toArray(Lane[]::new);
    Arrays.stream(lanes).forEach(lane -> lane.thread.start());
    long frames = 0;
    try {
      for (int dealt = RUN; dealt == RUN; frames += dealt) {
        dealt = deal(capture, lanes, stop);
      }
    } finally {
      Arrays.stream(lanes).forEach(Lane::end);
    }
    return new Totals(frames, Arrays.stream(lanes).mapToLong(Lane::await).sum());
  }

  /** Returns how many frames were read: {@link #RUN}, unless that is the end. */
  private static int deal(CaptureReader capture, Lane[] lanes, BooleanSupplier stop)
      throws BadInputException {
    Packet frame = new Packet();
    int count = 0;
    for (; count < RUN && !stop.getAsBoolean() && capture.nextFrame(frame); count++) {
      int ip = UsualFrames.ipOffset(frame);
      if (ip != UsualFrames.UNUSUAL) {
        Lane lane = lanes[laneOf(UsualFrames.addressSum(frame.data, ip), lanes.length)];
        if (lane.filling.addUsual(frame, ip)) {
          lane.exchange();
        }
      } else if (LinkFrames.decode(frame)) {
        lanes[laneOf(frame, lanes.length)].deal(frame);
      }
    }
    return count;
  }

  /** The same for both directions, and for fragments, which have no ports. */
  static int laneOf(Packet packet, int lanes) {
    return laneOf(packet.srcHigh + packet.srcLow + packet.dstHigh + packet.dstLow, lanes);
  }

  private static int laneOf(long sum, int lanes) {
    return (int) ((((sum * 0x9e37_79b9_7f4a_7c15L) >>> 32) * lanes) >>> 32);
  }

  private static final class Lane {
    private final BlockingQueue<PacketBatch> filled = new ArrayBlockingQueue<>(BATCHES);
    private final BlockingQueue<PacketBatch> emptied = new ArrayBlockingQueue<>(BATCHES);
    private final FutureTask<Long> evictions;
    private final Thread thread;
    private PacketBatch filling = new PacketBatch();

    Lane(MeterSettings metering, Consumer<FlowRecord> sink) {
      for (int i = 1; i < BATCHES; i++) {
        emptied.add(new PacketBatch());
      }
      evictions = new FutureTask<>(() -> run(metering, sink));
      thread = new Thread(evictions, "sepia-lane");
      thread.setDaemon(true);
    }

    void deal(Packet packet) {
      if (filling.add(packet)) {
        exchange();
      }
    }

    private void exchange() {
      filled.add(filling);
      try {
        PacketBatch next;
        while ((next = emptied.poll(100, TimeUnit.MILLISECONDS)) == null) {
          if (evictions.isDone()) {
            var unused = await(); // throws what ended the lane early
          }
        }
        filling = next;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancellationException("The capture was interrupted.");
      }
    }

    /** A batch that is not full is the last. */
    void end() {
      if (filling.size == PacketBatch.CAPACITY) {
        evictions.cancel(true); // the exchange failed
      } else {
        filled.add(filling);
      }
    }

    long await() {
      try {
        return Objects.requireNonNull(Uninterruptibles.getUninterruptibly(evictions));
      } catch (ExecutionException e) {
        throw new IllegalStateException("A lane failed.", e.getCause());
      }
    }

    private long run(MeterSettings metering, Consumer<FlowRecord> sink)
        throws InterruptedException {
      FlowTable table = new FlowTable(metering);
      for (boolean last = false; !last; ) {
        PacketBatch batch = filled.take();
        last = batch.size < PacketBatch.CAPACITY;
        table.add(batch);
        emptied.add(batch);
        if (last) {
          table.finish();
        }
        drain(table, sink);
      }
      return table.evictions();
    }

    /** A record that lived long could be moved into a cache line that another thread writes. */
    private static void drain(FlowTable table, Consumer<FlowRecord> sink) {
      FlowRecord flow = new FlowRecord();
      while (table.next(flow)) {
        sink.accept(flow);
      }
    }
  }
}
