package org.sepia.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static org.sepia.benchmarks.SepiaProcesses.await;
import static org.sepia.benchmarks.SepiaProcesses.freeAddress;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Five million generated sources, and a table of a million rows, in processes with a heap of 256
 * MiB: over UDP to an input peer of a federation on loopback, and from files. It fails unless each
 * result is clipped and has the heavy sources' exact weights.
 */
public final class FloodBenchmark {
  private static final JsonMapper JSON = new JsonMapper();
  private static final int QUIET_FLOWS = FloodTraffic.STRIDE * FloodTraffic.HEAVY_SOURCES;
  private static final int LATENESS_SECONDS = 5;

  private final Path folder;
  private final long rate;
  private final long window;
  private final Map<String, InetSocketAddress> collectors = new LinkedHashMap<>();

  private FloodBenchmark(Path folder, long rate) {
    this.folder = folder;
    this.rate = rate;
    window = (FloodTraffic.FLOWS / rate / 10 + 1) * 10;
  }

  /**
   * Takes {@code live}, {@code files} or {@code all}, and the flows a second, by default 300,000.
   */
  public static void main(String[] args) throws IOException, InterruptedException {
    String part = args.length > 0 ? args[0] : "all";
    Path folder = Files.createTempDirectory("sepia-flood");
    System.err.println("Working in " + folder + ", which is kept on failure.");
    var benchmark = new FloodBenchmark(folder, args.length > 1 ? Long.parseLong(args[1]) : 300_000);
    benchmark.setUp();
    System.out.println("| With -Xmx256m | Seconds | Outcome |\n|---|---|---|");
    if (!part.equals("files")) {
      benchmark.live();
    }
    if (!part.equals("live")) {
      benchmark.files();
    }
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private void setUp() throws IOException, InterruptedException {
    String keygen = "keygen %1$s --organisation %1$s --dir %1$s --monitor off --federation %2$s ";
    Path federation = folder.resolve("federation.toml");
    for (String name : List.of("p", "q", "r")) {
      run(0, keygen.formatted(name, federation) + "--address 127.0.0.1:" + freeAddress().getPort());
    }
    for (String name : List.of("flooded", "quiet")) {
      InetSocketAddress address = freeAddress();
      collectors.put(name, address);
      run(
          0,
          keygen.formatted(name, federation)
              + "--set data.flows.listen=127.0.0.1:%s --set data.flows.exporters=127.0.0.1 --set data.flows.lateness=%ss"
                  .formatted(address.getPort(), LATENESS_SECONDS));
    }
    run(
        0,
        "federation init flood --window %ss --deadline 30s p/p.card q/q.card r/r.card flooded/flooded.card quiet/quiet.card"
            .formatted(window));
    run(
        0,
        "federation add --job top protocol=top-k feature=src-ip max-events=1000 k=10 min-inputs=2");
    for (String name : collectors.keySet()) {
      run(0, "approve top --config " + name);
    }
  }

  private void live() throws IOException, InterruptedException {
    Map<String, Process> peers = new LinkedHashMap<>();
    try {
      for (String name : List.of("p", "q", "r", "flooded", "quiet")) {
        String role = collectors.containsKey(name) ? "input-peer" : "privacy-peer";
        peers.put(name, start(name, role + " --config " + name));
      }
      for (String name : peers.keySet()) {
        await(folder.resolve(name + "/state/status.json"));
      }
      long start = ((Instant.now().getEpochSecond() + 2) / window + 1) * window;
      Thread.sleep(1000 * start + 100 - System.currentTimeMillis());
      for (var collector : collectors.entrySet()) {
        boolean flooded = collector.getKey().equals("flooded");
        FloodTraffic.export(collector.getValue(), flooded ? FloodTraffic.FLOWS : QUIET_FLOWS, rate);
      }
      String stamp = Instant.ofEpochSecond(start).toString().replaceAll("[-:]", "");
      Path result = folder.resolve("flooded/results/top/" + stamp + ".json");
      await(result);
      double seconds = System.currentTimeMillis() / 1000.0 - start - window - LATENESS_SECONDS;
      check(JSON.readTree(result.toFile()));
      row(
          "NetFlow to an input peer; from the window's close to its result",
          seconds,
          "clipped, heavy sources exact");
    } finally {
      peers.values().forEach(Process::destroy);
      for (Process peer : peers.values()) {
        peer.waitFor();
      }
    }
  }

  private void files() throws IOException, InterruptedException {
    FloodTraffic.capture(folder.resolve("flood.pcap"), FloodTraffic.FLOWS);
    FloodTraffic.capture(folder.resolve("quiet.pcap"), QUIET_FLOWS);
    FloodTraffic.table(folder.resolve("large.csv"), 1_000_000);
    String flood = "run top-k --json --feature src-ip flood.pcap quiet.pcap";
    check(timed(0, flood + " --max-events 1000", "clipped, heavy sources exact"));
    var unused = timed(2, flood, "refused");
    JsonNode dry = timed(0, "submit --config flooded --dry-run --json flood.pcap", "clipped");
    checkState(dry.at("/jobs/0/clipped").asBoolean(), "The submission is not clipped.");
    JsonNode read = timed(0, "inspect --json large.csv", "read");
    checkState(read.path("records").asLong() == 1_000_000, "Wrong: %s", read);
    String tables = "run top-k --json large.csv large.csv";
    JsonNode top = timed(0, tables + " --max-events 1000", "exact");
    checkState(top.at("/result/items/9/weight").asLong() == 2 * 999_991, "Wrong: %s", top);
    unused = timed(2, tables, "refused");
  }

  private static void check(JsonNode document) {
    long weight = (FloodTraffic.FLOWS + QUIET_FLOWS) / QUIET_FLOWS;
    checkState(document.path("clipped").asBoolean(), "Not clipped: %s", document);
    for (int i = 0; i < FloodTraffic.HEAVY_SOURCES; i++) {
      JsonNode item = document.at("/result/items/" + i);
      checkState(
          item.path("key").asText().equals("192.0.2." + i)
              && item.path("weight").asLong() == weight,
          "The weights are not %s: %s",
          weight,
          document);
    }
  }

  private JsonNode timed(int status, String words, String outcome)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    run(status, words);
    row("`sepia " + words + "`", (System.nanoTime() - start) / 1e9, outcome);
    return JSON.readTree(folder.resolve("command.out").toFile());
  }

  private static void row(String what, double seconds, String outcome) {
    System.out.printf(Locale.ROOT, "| %s | %.1f | %s |%n", what, seconds, outcome);
  }

  private void run(int status, String words) throws IOException, InterruptedException {
    checkState(
        start("command", words).waitFor() == status,
        "sepia %s: %s",
        words,
        Files.readString(folder.resolve("command.log")));
  }

  private Process start(String name, String words) throws IOException {
    return SepiaProcesses.start(folder, name, words, "-Xmx256m");
  }
}
