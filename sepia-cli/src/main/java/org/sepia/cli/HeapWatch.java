package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * Ends the process when its heap has run out: when that stops any thread, or when the JVM does
 * little but collect garbage, which it can keep up for ever without throwing. Journals are safe
 * from a crash, so nothing is closed, and nothing here allocates once the heap is full.
 */
final class HeapWatch {
  private static final Duration PERIOD = Duration.ofSeconds(5);

  /** So many periods in a row, with nine tenths of each in pauses, are no passing peak. */
  private static final int PERIODS = 4;

  private final byte[] message;

  private HeapWatch() {
    message = ("sepia: " + sentence() + "\n").getBytes(UTF_8);
  }

  static String sentence() {
    long heap = Runtime.getRuntime().maxMemory();
    return "The heap of "
        + (heap >> 20)
        + " MiB ran out; give Java more, as in SEPIA_JAVA_OPTS=-Xmx"
        + (heap >> 18)
        + "m.";
  }

  /** For a process that is SEPIA's alone. */
  static void start() {
    HeapWatch watch = new HeapWatch();
    Runtime.getRuntime().removeShutdownHook(Thread.currentThread()); // loads what halting needs
    Thread.setDefaultUncaughtExceptionHandler(watch::uncaught);
    Thread thread = new Thread(watch::watch, "sepia-heap");
    thread.setDaemon(true);
    thread.start();
  }

  private void uncaught(Thread thread, Throwable failure) {
    if (failure instanceof OutOfMemoryError) {
      halt();
    }
    System.err.print("Exception in thread \"" + thread.getName() + "\" ");
    failure.printStackTrace(System.err);
  }

  private void watch() {
    Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1)); // a short command has ended
    // ZGC and Shenandoah count their concurrent work under this name.
    GarbageCollectorMXBean[] collectors =
        ManagementFactory.getGarbageCollectorMXBeans().stream()
            .filter(collector -> !collector.getName().endsWith("Cycles"))
            .toArray(GarbageCollectorMXBean[]::new);
    for (int stalled = 0; stalled < PERIODS; ) {
      long start = System.nanoTime();
      long before = pausedMillis(collectors);
      Uninterruptibles.sleepUninterruptibly(PERIOD);
      long elapsed = (System.nanoTime() - start) / 1_000_000;
      stalled = 10 * (pausedMillis(collectors) - before) > 9 * elapsed ? stalled + 1 : 0;
    }
    halt();
  }

  private static long pausedMillis(GarbageCollectorMXBean[] collectors) {
    long total = 0;
    for (GarbageCollectorMXBean collector : collectors) {
      total += collector.getCollectionTime();
    }
    return total;
  }

  private synchronized void halt() {
    try {
      System.err.write(message, 0, message.length);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
