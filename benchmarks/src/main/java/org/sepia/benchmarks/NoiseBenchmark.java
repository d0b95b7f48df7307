package org.sepia.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.sepia.results.internal.store.Json;

/**
 * What noise adds to a sum of 65,536 bins over 12 input peers: {@code sepia run} in a fresh JVM,
 * with and without it. It fails unless the differences from the true totals have the stated
 * deviation.
 */
public final class NoiseBenchmark {
  private static final int BINS = 1 << 16;
  private static final int PEERS = 12;
  private static final int RUNS = 5;
  private static final List<String> VARIANTS =
      List.of(
          "--verify",
          "--epsilon 1",
          "--epsilon 0.1 --sensitivity 1000",
          "--epsilon 0.01 --sensitivity 1000000000");

  private NoiseBenchmark() {}

  /** Takes further options of {@code sepia run}, such as {@code --privacy-peers 5}. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("sepia-noise");
    Random random = new Random(1);
    long[] totals = new long[BINS];
    List<String> words = new ArrayList<>(List.of("run sum --json --max-value 4294967295"));
    words.addAll(List.of(args));
    for (int peer = 0; peer < PEERS; peer++) {
      long[] values = random.longs(BINS, 0, 1_000_000).toArray();
      Arrays.setAll(totals, bin -> totals[bin] + values[bin]);
      Files.writeString(folder.resolve(peer + ".csv"), Longs.join("\n", values));
      words.add(peer + ".csv");
    }
    System.out.println("| Options | Process | Added | Rounds | Sent by a privacy peer |");
    System.out.println("|---|---|---|---|---|");
    double exact = 0;
    for (String variant : VARIANTS) {
      double[] seconds = new double[RUNS];
      for (int run = 0; run < RUNS; run++) {
        long start = System.nanoTime();
        Process process =
            SepiaProcesses.start(folder, "run", String.join(" ", words) + " " + variant, "-Xmx2g");
        checkState(process.waitFor() == 0, "A run failed; see %s.", folder);
        seconds[run] = (System.nanoTime() - start) / 1e9;
      }
      JsonNode output = Json.parse(Files.readString(folder.resolve("run.out")));
      check(output, totals);
      double median = Quantiles.median().compute(seconds);
      exact = output.has("noise") ? exact : median;
      System.out.printf(
          Locale.ROOT,
          "| `%s` | %.1f s | %.1f s | %d | %.1f MB |%n",
          variant,
          median,
          median - exact,
          output.at("/cost/rounds").asLong(),
          output.at("/cost/bytes_per_privacy_peer").asLong() / 1e6);
    }
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private static void check(JsonNode output, long[] totals) {
    JsonNode values = output.at("/result/values");
    double squares =
        IntStream.range(0, BINS)
            .mapToDouble(bin -> Math.pow(values.get(bin).asDouble() - totals[bin], 2))
            .sum();
    double stated = output.at("/noise/standard_deviation").asDouble();
    checkState(
        Math.abs(Math.sqrt(squares / BINS) - stated) <= 0.04 * stated,
        "The noise is not as stated.");
  }
}
