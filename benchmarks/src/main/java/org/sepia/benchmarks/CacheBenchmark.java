package org.sepia.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/**
 * Ten million requests for up to a million objects, through one LRU cache: SEPIA and libCacheSim on
 * the same table, each timed as a whole process.
 */
public final class CacheBenchmark {
  private static final int REQUESTS = 10_000_000;
  private static final int OBJECTS = 1_000_000;
  private static final String SIZE = "50000000000";
  private static final int PASSES = 5;

  private CacheBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("sepia-cache");
    try {
      generate(folder.resolve("trace.csv"));
      String sepia = Path.of("sepia").toAbsolutePath().toString();
      String rival = Path.of("benchmarks/rivals/lru_libcachesim.py").toAbsolutePath().toString();
      List<TimedProcess> ours = new ArrayList<>();
      List<TimedProcess> theirs = new ArrayList<>();
      for (int i = 0; i < PASSES; i++) {
        // The heap is too small to hold the requests.
        ours.add(
            TimedProcess.run(
                folder,
                "env",
                "SEPIA_JAVA_OPTS=-Xmx384m",
                sepia,
                "cache",
                "--json",
                "--size",
                SIZE,
                "trace.csv"));
        theirs.add(TimedProcess.run(folder, "python3", rival, "trace.csv", SIZE));
      }
      String missed =
          theirs.get(0).output().lines().reduce("", (before, last) -> last).split(" ", -1)[0];
      long hits = REQUESTS - Math.round(Double.parseDouble(missed) * REQUESTS);
      checkState(
          ours.get(0).output().contains("\"hits\":" + hits + ","),
          "libCacheSim has %s hits.",
          hits);
      System.out.println("| | Seconds | CPU seconds |\n|---|---|---|");
      row("SEPIA", TimedProcess.median(ours));
      row("libCacheSim", TimedProcess.median(theirs));
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static void row(String name, TimedProcess timed) {
    System.out.printf(
        Locale.ROOT, "| %s | %.1f | %.1f |%n", name, timed.seconds(), timed.cpuSeconds());
  }

  /** An object's popularity is inverse to its rank, as Zipf's law has it. */
  private static void generate(Path file) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    int[] sizes = random.ints(OBJECTS, 1000, 2_000_000).toArray();
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("time,object,bytes\n");
      for (int i = 0; i < REQUESTS; i++) {
        int object = (int) Math.pow(OBJECTS, random.nextDouble());
        out.write((1_700_000_000 + i / 10) + ",/video/" + object + "," + sizes[object] + "\n");
      }
    }
  }
}
