package org.sepia.capture.internal.collector;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.exports.Datagram;
import org.sepia.capture.internal.exports.ExportProblem;
import org.sepia.capture.internal.exports.ExportProblemCounts;

/** The datagrams between the thread that receives them and the thread that decodes them. */
final class DatagramQueue {
  /** What a datagram costs besides its payload, so that empty ones cannot pile up for free. */
  private static final long OVERHEAD = 128;

  private final Queue<Datagram> waiting = new ConcurrentLinkedQueue<>();
  private final AtomicLong room;
  private final ExportProblemCounts problems;

  DatagramQueue(long bytes, ExportProblemCounts problems) {
    this.room = new AtomicLong(bytes);
    this.problems = problems;
  }

  /** Only one thread offers. */
  void offer(Datagram datagram) {
    if (room.get() < cost(datagram)) {
      problems.add(ExportProblem.QUEUE_FULL);
    } else {
      room.addAndGet(-cost(datagram));
      waiting.add(datagram);
    }
  }

  @Nullable Datagram poll() {
    Datagram datagram = waiting.poll();
    if (datagram != null) {
      room.addAndGet(cost(datagram));
    }
    return datagram;
  }

  private static long cost(Datagram datagram) {
    return OVERHEAD + datagram.data().length;
  }
}
