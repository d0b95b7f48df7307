package org.sepia.benchmarks.sampling;

import com.google.errorprone.annotations.FormatMethod;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.sepia.results.internal.text.Text;

/** Prints the tables of docs/sampling.md. They are the same on every run and every machine. */
public final class SamplingTables {
  private static final int[] ENTRIES = {2000, 5000, 10_000, 30_000, 1_000_000};

  private SamplingTables() {}

  /** Takes no arguments. */
  public static void main(String[] args) throws IOException {
    List<Sent> traffic = SamplingTraffic.generate(20_000, 60);
    print(
        "%,d packets, %,d of them TCP, in %,d bytes of frames%n%n",
        traffic.size(),
        traffic.stream().filter(Sent::tcp).count(),
        traffic.stream().mapToLong(sent -> 34L + sent.transportLength()).sum());
    errors(traffic);
    losses(traffic);
  }

  private static void errors(List<Sent> traffic) {
    print(
        "| N | Entries | Packets wanted | False positives | False negatives | ... with payload |%n");
    print("|---|---|---|---|---|---|%n");
    for (int limit : new int[] {1000, 5000, 10_000, 25_000}) {
      for (int entries : ENTRIES) {
        row(limit, Text.number(entries), Errors.ofFilters(traffic, limit, entries));
      }
      row(limit, "hash tables", Errors.ofHashTables(traffic, limit));
    }
  }

  private static void row(int limit, String entries, Errors errors) {
    print(
        "| %,d | %s | %,d | %,d | %,d | %,d |%n",
        limit,
        entries,
        errors.wanted(),
        errors.falsePositives(),
        errors.falseNegatives(),
        errors.missedWithPayload());
  }

  private static void losses(List<Sent> traffic) throws IOException {
    print("%n| Reader | Sampling | MB read | Packets lost | Damaged starts | Flows with holes |%n");
    print("|---|---|---|---|---|---|%n");
    for (int megabytes : new int[] {1, 2, 4, 8, 30}) {
      long rate = megabytes * 1_000_000L;
      row(megabytes, "none", new SlowReader(rate).unsampled(traffic));
      row(
          megabytes,
          "adaptive",
          new SlowReader(rate).sampled(traffic, SlowReader.START, 20_000_000));
    }
  }

  private static void row(int megabytes, String sampling, SlowReader.Outcome outcome) {
    print(
        "| %d MB/s | %s | %.0f | %,d | %,d | %,d |%n",
        megabytes,
        sampling,
        outcome.readBytes() / 1e6,
        outcome.lost(),
        outcome.damagedStarts(),
        outcome.flowsWithHoles());
  }

  @FormatMethod
  private static void print(String format, Object... values) {
    System.out.printf(Locale.ROOT, format, values);
  }
}
