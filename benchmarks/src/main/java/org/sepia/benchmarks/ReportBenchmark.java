package org.sepia.benchmarks;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.protocols.Correlate;
import org.sepia.protocols.Distinct;
import org.sepia.protocols.Entropy;
import org.sepia.protocols.Sum;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Roster;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.analysis.Timeline;
import org.sepia.results.internal.report.Report;
import org.sepia.results.internal.store.ResultShape;
import org.sepia.results.internal.store.TypedResult;

/** Makes the report of a generated year of five-minute windows, and times Chromium opening it. */
public final class ReportBenchmark {
  private static final int DAY = 288;
  private static final int WINDOWS = 365 * DAY;
  private static final long START = Instant.parse("2025-01-01T00:00:00Z").getEpochSecond();
  private static final int RUNS = 5;

  /** As many bins or keys as a history holds of one job. */
  private static final int ITEMS = 20_000;

  /** Seconds since the navigation began, once a frame that has the charts is done. */
  private static final String DRAWN =
      """
      const charts = document.querySelectorAll("#charts canvas").length;
      if (charts !== 2) throw new Error("The charts are missing.");
      requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now() / 1000)));""";

  private final Random random = new Random(1);
  private final Roster[] rosters = new Roster[WINDOWS];

  /** Seventeen members. Each day one is away for an hour, and each week a window fails. */
  private ReportBenchmark() {
    List<String> all = IntStream.rangeClosed(1, 17).mapToObj("net-%02d"::formatted).toList();
    Arrays.fill(rosters, new Roster(all, List.of(), List.of(), null));
    for (int day = 0; day < 365; day++) {
      List<String> inputs = new ArrayList<>(all);
      String away = inputs.remove(1 + random.nextInt(16));
      int from = day * DAY + random.nextInt(DAY - 13);
      Arrays.fill(rosters, from, from + 12, new Roster(inputs, List.of(away), List.of(), null));
      if (day % 7 == 0) {
        rosters[from + 12] = new Roster(List.of(), List.of(), List.of(), "too few inputs");
      }
    }
  }

  /** An argument names a file in which to keep the page. */
  public static void main(String[] args) throws IOException {
    History year = new ReportBenchmark().history();
    Path folder = Files.createTempDirectory("sepia-report");
    try {
      Path page = args.length > 0 ? Path.of(args[0]) : folder.resolve("year.html");
      long began = System.nanoTime();
      Files.writeString(page, new Report(year, Detector.daily()).html());
      System.out.printf(
          "%,d windows of %d series: %.1f MB, analysed and written in %.1f s%n",
          WINDOWS,
          year.jobs().stream().mapToInt(job -> job.series().size()).sum(),
          Files.size(page) / 1e6,
          (System.nanoTime() - began) / 1e9);
      double[] seconds = new double[RUNS];
      for (int run = 0; run < RUNS; run++) {
        seconds[run] = open(page, Files.createDirectory(folder.resolve("profile-" + run)));
      }
      Arrays.sort(seconds);
      System.out.printf(
          "opened and drawn in %.2f s (median of %d fresh browsers; %.2f to %.2f)%n",
          seconds[RUNS / 2], RUNS, seconds[0], seconds[RUNS - 1]);
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static double open(Path page, Path profile) throws IOException {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(program("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--window-size=1440,900",
                "--user-data-dir=" + profile);
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    ChromeDriverService service =
        new ChromeDriverService.Builder().usingDriverExecutable(program("chromedriver")).build();
    service.start();
    try {
      RemoteWebDriver driver = new RemoteWebDriver(service.getUrl(), options, false);
      try {
        driver.get(page.toUri().toString());
        return Double.parseDouble(String.valueOf(driver.executeAsyncScript(DRAWN)));
      } finally {
        driver.quit();
      }
    } finally {
      service.stop(); // its close() leaves the process running
    }
  }

  private static File program(String name) {
    return Splitter.on(File.pathSeparator)
        .splitToStream(System.getenv().getOrDefault("PATH", ""))
        .map(folder -> new File(folder, name))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("There is no " + name + " in the PATH."));
  }

  private History history() {
    List<String> counters = new ArrayList<>();
    for (String unit : List.of("flows", "packets", "bytes")) {
      for (String part :
          List.of("total", "tcp_in", "tcp_out", "udp_in", "udp_out", "icmp_in", "icmp_out")) {
        counters.add(unit + "_" + part);
      }
    }
    List<String> ports = new ArrayList<>(List.of(Series.TOTAL, Series.BUSIEST_OTHER));
    IntStream.range(0, 8).forEach(port -> ports.add("port " + port));
    List<Snapshot> bins = new ArrayList<>();
    List<Snapshot> keys = new ArrayList<>();
    for (int window = WINDOWS - ITEMS / 20; window < WINDOWS; window++) {
      Instant start = Instant.ofEpochSecond(START + 300L * window);
      bins.add(new Snapshot(start, IntStream.range(0, 20).mapToObj(this::bin).toList(), List.of()));
      keys.add(
          new Snapshot(start, List.of(), IntStream.range(0, 20).mapToObj(this::event).toList()));
    }
    return new History(
        "generated",
        "net-01",
        List.of(
            job("volume", new Sum(), "volume", counters, List.of()),
            job("ports", new Sum(), "dst-port", ports, bins),
            job("entropy", new Entropy(), "dst-port", List.of("entropy"), List.of()),
            job("sources", new Distinct(), "src-ip", List.of("distinct"), List.of()),
            job("scanners", new Correlate(), "src-ip", List.of(Series.EVENTS), keys)));
  }

  private Snapshot.Bin bin(int port) {
    return new Snapshot.Bin(port, "port " + port, random.nextLong(500), random.nextLong(10_000));
  }

  private Snapshot.Event event(int rank) {
    String key = "2001:db8::%x:%x".formatted(rank, random.nextInt(4096));
    return new Snapshot.Event(key, 3 + random.nextInt(9), random.nextLong(999), null, null);
  }

  private JobHistory job(
      String name,
      Protocol<?> protocol,
      String feature,
      List<String> names,
      List<Snapshot> snapshots) {
    ResultShape shape = TypedResult.shape(protocol, Job.of(3, Bounds.vector(1, 1))).orElseThrow();
    StoredTerms terms =
        new StoredTerms(
            "generated",
            1,
            name,
            protocol.name(),
            "",
            300,
            Map.of("feature", feature),
            List.of(),
            shape);
    StoredTerms[] each = new StoredTerms[WINDOWS];
    Arrays.fill(each, terms);
    long[] starts =
        IntStream.range(0, WINDOWS).mapToLong(window -> START + 300L * window).toArray();
    double divisor = shape.limit() != null ? 1e7 : 1;
    List<Series> series = names.stream().map(one -> series(one, divisor)).toList();
    return new JobHistory(terms, new Timeline(starts, rosters, each), series, snapshots);
  }

  /** A daily cycle with noise, and an incident every five days: ours, the others' or both. */
  private Series series(String name, double divisor) {
    double[] local = new double[WINDOWS];
    double[] aggregate = new double[WINDOWS];
    for (int window = 0; window < WINDOWS; window++) {
      double usual = 1e4 * (2 + Math.sin(2 * Math.PI * window / DAY)) / divisor;
      int kind = window % (5 * DAY) >= 5 * DAY - 24 ? 1 + window / (5 * DAY) % 3 : 0;
      local[window] = usual * (1 + 0.05 * random.nextGaussian()) * (kind % 2 == 1 ? 3 : 1);
      double others = 20 * usual * (1 + 0.02 * random.nextGaussian()) * (kind >= 2 ? 3 : 1);
      aggregate[window] = rosters[window].failed() ? Double.NaN : local[window] + others;
    }
    return new Series(name, local, aggregate);
  }
}
