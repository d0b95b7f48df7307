package org.sepia.benchmarks;

import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.plain.KeyPattern;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.inputpeer.internal.summary.Count;
import org.sepia.inputpeer.internal.summary.Feature;
import org.sepia.inputpeer.internal.summary.Settings;
import org.sepia.inputpeer.internal.summary.Summary;
import org.sepia.protocol.Input;

/** A million generated failed logins to a table of addresses: by the preset, and by a pattern. */
public final class LogBenchmark {
  private static final int LINES = 1_000_000;
  private static final String PATTERN = " from (?<key>\\S+) port \\d+ ssh2$";

  private LogBenchmark() {}

  /** Takes the number of passes, five by default. */
  public static void main(String[] args) throws Exception {
    int passes = args.length == 0 ? 5 : Integer.parseInt(args[0]);
    Path log = Files.createTempFile("auth", ".log");
    try {
      SplittableRandom random = new SplittableRandom(1);
      try (Writer out = Files.newBufferedWriter(log)) {
        for (int i = 0; i < LINES; i++) {
          out.write(
              "Jan  1 "
                  + (10 + i / 72_000)
                  + ":"
                  + (10 + i / 1440 % 50)
                  + ":"
                  + (10 + i / 29 % 50));
          out.write(
              " gate sshd["
                  + (1000 + i)
                  + "]: Failed password for "
                  + (random.nextBoolean() ? "root" : "invalid user admin"));
          out.write(" from 198.18." + random.nextInt(256) + "." + random.nextInt(256));
          out.write(" port " + random.nextInt(1024, 65_536) + " ssh2\n");
        }
      }
      Settings preset = new Settings(Feature.parse("src-ip"), Count.ALERTS, null, List.of());
      measure("preset", log, preset, passes);
      KeyPattern pattern = KeyPattern.compile("Pattern", PATTERN);
      measure("pattern", log, preset.with(new TableOptions(false, null, null, pattern)), passes);
    } finally {
      Files.delete(log);
    }
  }

  private static void measure(String name, Path log, Settings settings, int passes)
      throws BadInputException {
    double[] seconds = new double[passes];
    for (int i = 0; i < passes; i++) {
      long start = System.nanoTime();
      Input table = Summary.read(log, Input.Kind.EVENTS, settings).input();
      seconds[i] = (System.nanoTime() - start) / 1e9;
      if (table.events().values().stream().mapToLong(Long::longValue).sum() != LINES) {
        throw new IllegalStateException("The " + name + " does not count every line once.");
      }
    }
    double first = seconds[0];
    Arrays.sort(seconds);
    System.out.printf(
        Locale.ROOT,
        "%s, %,d lines: median %.2f s, first pass %.2f s%n",
        name,
        LINES,
        seconds[passes / 2],
        first);
  }
}
