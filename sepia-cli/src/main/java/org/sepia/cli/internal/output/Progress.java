package org.sepia.cli.internal.output;

import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Supplier;

/** A status line for work that outlasts a second. It shows on an interactive terminal only. */
public final class Progress implements AutoCloseable {
  private static final long DELAY_MILLIS = 1000;
  private static final long PERIOD_MILLIS = 200;
  private static final int BAR_WIDTH = 24;

  private final Terminal terminal;
  private final Timer timer = new Timer("progress", true);
  private final long start = System.nanoTime();
  private Supplier<String> activity = () -> "Starting";
  private boolean closed;

  /** Starts the clock. */
  public Progress(Terminal terminal) {
    this.terminal = terminal;
    if (terminal.isInteractive()) {
      TimerTask refresh =
          new TimerTask() {
            @Override
            public void run() {
              refresh();
            }
          };
      timer.schedule(refresh, DELAY_MILLIS, PERIOD_MILLIS);
    }
  }

  /** Says what is going on from now on. The supplier is asked from another thread. */
  public synchronized void show(Supplier<String> activity) {
    this.activity = activity;
  }

  /** Such as {@code ######------------------ 42 of 168}. */
  public static String bar(int done, int total) {
    int filled = BAR_WIDTH * done / total;
    return "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + " " + done + " of " + total;
  }

  private synchronized void refresh() {
    if (!closed) {
      long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
      terminal.showStatus("[" + seconds + " s] " + activity.get());
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel();
    terminal.clearStatus();
  }
}
