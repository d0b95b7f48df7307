package org.sepia.capture.internal.sampling;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.packet.LinkType;
import org.sepia.capture.internal.packet.Packet;

/** A thread that empties a buffer into its destination, however slowly that reads. */
final class PcapWriterThread {
  /** What a Linux pipe holds. Larger writes would make the fill level move in jumps. */
  private static final int CHUNK = 64 << 10;

  private static final long PAUSE_NANOS = 500_000;

  private final PcapDestination destination;
  private final PcapBuffer buffer;
  private final Thread thread = new Thread(this::write, "sepia-sample-output");
  private volatile boolean finishing;
  private volatile @Nullable IOException failure;

  PcapWriterThread(PcapDestination destination, PcapBuffer buffer) {
    this.destination = destination;
    this.buffer = buffer;
  }

  void start(LinkType link) {
    buffer.start(link);
    thread.setDaemon(true);
    thread.start();
  }

  /** Returns false if the buffer is full and the caller does not wait. */
  boolean send(Packet packet, boolean waits) {
    while (!buffer.offer(packet)) {
      if (!waits) {
        return false;
      }
      check();
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    return true;
  }

  private void write() {
    try (OutputStream out = destination.sink().openStream()) {
      while (true) {
        boolean last = finishing; // read first: what was put before it was set is then seen
        if (buffer.drain(out, CHUNK) == 0) {
          if (last) {
            return;
          }
          LockSupport.parkNanos(PAUSE_NANOS);
        }
      }
    } catch (IOException e) {
      failure = e;
    }
  }

  /** Lets the thread end once the buffer is empty. */
  void finish() {
    finishing = true;
  }

  void await() {
    Uninterruptibles.joinUninterruptibly(thread);
  }

  boolean hasFailed() {
    return failure != null;
  }

  void check() {
    IOException cause = failure;
    if (cause != null) {
      throw new UncheckedIOException(
          "%s: it cannot be written (%s); check its reader, its permissions and the disk."
              .formatted(destination.name(), cause.getMessage()),
          cause);
    }
  }
}
