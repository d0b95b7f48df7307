package org.sepia.capture.internal.live;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.sepia.capture.internal.flow.FlowRecord;

/** Carries one lane's records to one other thread, in memory that is allocated once. */
final class RecordQueue implements LaneListener {
  private static final int CAPACITY = 1 << 14;
  private static final long PAUSE_NANOS = 200_000;

  private final FlowRecord[] slots =
      Stream.generate(FlowRecord::new).limit(CAPACITY).toArray(FlowRecord[]::new);
  private final AtomicLong written = new AtomicLong();
  private final AtomicLong taken = new AtomicLong();
  private volatile boolean abandoned;

  /** How far the reader goes in this round. */
  private long limit;

  /** Waits for room. If that takes long the ring fills, and the kernel counts what it drops. */
  @Override
  public void flow(FlowRecord flow) {
    long number = written.getPlain();
    while (number - taken.getAcquire() == CAPACITY) {
      if (abandoned) {
        return;
      }
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    slots[(int) (number % CAPACITY)].copy(flow);
    written.setRelease(number + 1);
  }

  /** Lets {@link #poll} deliver what has come by now. */
  void beginRound() {
    limit = written.getAcquire();
  }

  boolean poll(FlowRecord flow) {
    long number = taken.getPlain();
    if (number == limit) {
      return false;
    }
    flow.copy(slots[(int) (number % CAPACITY)]);
    taken.setRelease(number + 1);
    return true;
  }

  /** Nothing more will be taken. */
  void abandon() {
    abandoned = true;
  }
}
