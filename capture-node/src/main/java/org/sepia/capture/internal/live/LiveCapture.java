package org.sepia.capture.internal.live;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.jna.LastErrorException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.meter.FlowTable;
import org.sepia.capture.internal.meter.PacketBatch;
import org.sepia.capture.internal.packet.LinkFrames;
import org.sepia.capture.internal.packet.Packet;

/** An interface being metered: for each lane a thread, a ring and a table. */
public final class LiveCapture implements AutoCloseable {
  private static final int HEADERS = 256;
  private static final int WHOLE_FRAME = 128 << 10;

  private final CapturePoint tap;
  private final Libc libc;
  private final Clock clock;
  private final List<Lane> lanes = new ArrayList<>();
  private volatile boolean stopping;
  private volatile @Nullable Throwable failure;

  private LiveCapture(CapturePoint tap, Libc libc, Clock clock) {
    this.tap = tap;
    this.libc = libc;
    this.clock = clock;
  }

  /**
   * Puts the interface in promiscuous mode until it is closed. There is a listener for each lane.
   */
  public static LiveCapture start(
      CapturePoint tap, List<? extends LaneListener> listeners, Clock clock)
      throws BadInputException {
    checkArgument(listeners.size() == tap.metering().lanes(), "Each lane needs a listener.");
    LiveCapture capture = new LiveCapture(tap, Libc.load(tap.where()), clock);
    capture.open(listeners);
    return capture;
  }

  private void open(List<? extends LaneListener> listeners) throws BadInputException {
    int device = tap.index(libc);
    List<Ring> rings = new ArrayList<>();
    boolean opened = false;
    try {
      int group = -1;
      for (LaneListener listener : listeners) {
        Ring ring = new Ring(libc);
        rings.add(ring);
        group = ring.attach(device, tap.ringMebibytes(), group);
        lanes.add(new Lane(lanes.size(), ring, listener));
      }
      lanes.forEach(lane -> lane.ring.keep(lane.listener.needsPayload() ? WHOLE_FRAME : HEADERS));
      opened = true;
    } catch (LastErrorException e) {
      throw tap.worded(libc, e);
    } finally {
      if (!opened) {
        rings.forEach(Ring::close);
      }
    }
    lanes.forEach(lane -> lane.thread.start());
  }

  /** Throws what has ended a lane, if anything has. */
  public void check() throws BadInputException {
    Throwable cause = failure;
    if (cause instanceof LastErrorException error) {
      throw tap.worded(libc, error);
    }
    if (cause != null) {
      throw new IllegalStateException("A lane failed.", cause);
    }
  }

  /** The frames read so far, IP or not. */
  public long frames() {
    return lanes.stream().mapToLong(lane -> lane.frames).sum();
  }

  /** The frames that the kernel dropped because a ring was full, up to a second ago. */
  public long drops() {
    return lanes.stream().mapToLong(lane -> lane.drops).sum();
  }

  /** As {@link FlowTable#evictions}. */
  public long evictions() {
    return lanes.stream().mapToLong(lane -> lane.evictions).sum();
  }

  /** Meters what is in the rings, ends every flow, and waits until the listeners have them. */
  @Override
  public void close() {
    stopping = true;
    lanes.forEach(lane -> Uninterruptibles.joinUninterruptibly(lane.thread));
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // only the lane's thread writes
  private final class Lane {
    private final int number;
    private final Ring ring;
    private final LaneListener listener;
    private final Thread thread;
    private final FlowTable table = new FlowTable(tap.metering());
    private final PacketBatch batch = new PacketBatch();
    private final Packet packet = new Packet();
    private final FlowRecord flow = new FlowRecord();
    private volatile long frames;
    private volatile long drops;
    private volatile long evictions;

    Lane(int number, Ring ring, LaneListener listener) {
      this.number = number;
      this.ring = ring;
      this.listener = listener;
      thread = new Thread(this::run, "sepia-lane-" + number);
      thread.setDaemon(true);
    }

    private void run() {
      try (ring) {
        pin();
        for (long counted = 0; !stopping; ) {
          long now = clock.millis();
          if (ring.take()) {
            meterBlock();
          } else {
            // With blocks waiting, the clock is ahead of the packets and would end flows early.
            table.advance(now);
            listener.advance(now);
            deliver();
            ring.await();
          }
          if (now / 1000 != counted) {
            counted = now / 1000;
            drops += ring.drops();
          }
        }
        emptyRing();
      } catch (RuntimeException | Error e) {
        failure = e;
      } finally {
        table.finish();
        deliver();
      }
    }

    private void pin() {
      if (!tap.cores().isEmpty()) {
        BitSet cores = new BitSet();
        cores.set(tap.cores().get(number));
        long[] mask = cores.toLongArray();
        libc.sched_setaffinity(0, 8L * mask.length, mask);
      }
    }

    /** The last block comes when the kernel's timer retires it. */
    private void emptyRing() {
      ring.keep(0);
      while (ring.take()) {
        meterBlock();
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(4 * Ring.RETIRE_MILLIS));
      while (ring.take()) {
        meterBlock();
      }
      drops += ring.drops();
    }

    private void meterBlock() {
      int count = 0;
      boolean decodes = listener.needsPayload();
      for (; ring.next(packet); count++) {
        if (decodes && LinkFrames.decode(packet)) {
          listener.packet(packet);
        }
        if (batch.addFrame(packet)) {
          table.add(batch);
          deliver();
        }
      }
      table.add(batch);
      listener.advance(packet.nanos / 1_000_000);
      deliver();
      frames += count;
    }

    private void deliver() {
      while (table.next(flow)) {
        listener.flow(flow);
      }
      evictions = table.evictions();
    }
  }
}
