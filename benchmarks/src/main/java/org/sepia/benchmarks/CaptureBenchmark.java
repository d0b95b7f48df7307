package org.sepia.benchmarks;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The worst case of Santiago del Rio et al., generated: TCP in frames of 64 bytes, five to a flow,
 * 14.2 million a second. Each program is timed as a whole process, on a file in the page cache.
 */
public final class CaptureBenchmark {
  /** The smaller shows more of the JVM's start. */
  private static final List<Integer> FILE_PACKETS = List.of(10_000_000, 40_000_000);

  /** The rivals and tcpreplay get the start of the same traffic, or they would take minutes. */
  private static final int FEWER = 4_000_000;

  private static final int PER_FLOW = 5;
  private static final int INTERLEAVED = 1000;
  private static final int APPLICATIONS = 7;
  private static final int FRAME = 64;
  private static final int PASSES = 5;

  private static final String LIVE =
      """
      set -e
      ip link add sender type veth peer name tap
      for end in sender tap; do ip link set $end addrgenmode none; ip link set $end up; done
      "$1" capture --json --model model --interface tap >live.json 2>live.log &
      trap "kill $!; wait $!" EXIT
      until grep -qs Capturing live.log; do kill -0 $!; sleep 0.1; done
      tcpreplay --topspeed --preload-pcap --no-flow-stats -i sender fewer.pcap | grep -E 'Actual|Rated'
      """;

  private final Path folder;
  private final String sepia = Path.of("sepia").toAbsolutePath().toString();

  private CaptureBenchmark(Path folder) {
    this.folder = folder;
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    List<String> parts = args.length == 0 ? List.of("file", "live") : List.of(args);
    checkArgument(Set.of("file", "live").containsAll(parts), "Give file, live or nothing.");
    Path folder = Files.createTempDirectory("sepia-capture");
    try {
      CaptureBenchmark benchmark = new CaptureBenchmark(folder);
      benchmark.prepare();
      if (parts.contains("file")) {
        benchmark.fromFile();
      }
      if (parts.contains("live")) {
        benchmark.live();
      }
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private void prepare() throws IOException, InterruptedException {
    List<String> train = new ArrayList<>(List.of(sepia, "classify", "train", "--out", "model"));
    for (int i = 0; i < APPLICATIONS; i++) {
      int application = i;
      generate("app" + i + ".pcap", PER_FLOW * INTERLEAVED, flow -> application);
      train.add("app" + i + ".pcap");
    }
    var unused = run(train.toArray(String[]::new));
    generate("fewer.pcap", FEWER, CaptureBenchmark::scattered);
  }

  /** In no order that a branch predictor could learn. */
  private static int scattered(int flow) {
    return Hashing.murmur3_32_fixed().hashInt(flow).asInt() & Integer.MAX_VALUE;
  }

  private void fromFile() throws IOException, InterruptedException {
    for (int packets : FILE_PACKETS) {
      generate(packets + ".pcap", packets, CaptureBenchmark::scattered);
    }
    ListMultimap<Integer, TimedProcess> passes = ArrayListMultimap.create();
    List<TimedProcess> softflowd = new ArrayList<>();
    List<TimedProcess> nfpcapd = new ArrayList<>();
    for (int i = 0; i < PASSES; i++) {
      for (int packets : FILE_PACKETS) {
        passes.put(packets, meter(packets));
      }
      softflowd.add(run("softflowd", "-d", "-r", "fewer.pcap"));
      Files.createDirectory(folder.resolve("flows" + i));
      nfpcapd.add(run("nfpcapd", "-r", "fewer.pcap", "-w", "flows" + i));
    }
    double rival = FEWER / TimedProcess.median(softflowd).seconds();
    System.out.println(
        "| | M packets/s | M flows/s | CPU ns a packet | Times softflowd |\n|---|---|---|---|---|");
    for (int packets : FILE_PACKETS) {
      row(
          "SEPIA, classifying " + packets / 1_000_000 + " M",
          packets,
          TimedProcess.median(passes.get(packets)),
          rival);
    }
    row("softflowd", FEWER, TimedProcess.median(softflowd), rival);
    row("nfpcapd", FEWER, TimedProcess.median(nfpcapd), rival);
    for (int packets : FILE_PACKETS) {
      System.out.printf(
          Locale.ROOT,
          "Without the JVM's start, %,d packets gave %s%n",
          packets,
          fields(TimedProcess.median(passes.get(packets)).output(), "packets_per_second"));
    }
  }

  private TimedProcess meter(int packets) throws IOException, InterruptedException {
    TimedProcess pass =
        run(sepia, "capture", "--json", "--model", "model", "--read", packets + ".pcap");
    checkState(
        pass.output().contains("\"packets\":%d,".formatted(packets))
            && pass.output().contains("\"flows\":%d,".formatted(packets / PER_FLOW))
            && pass.output().contains("\"unknown\",\"flows\":0,"),
        "The totals are wrong: %s",
        pass.output());
    return pass;
  }

  private static String fields(String json, String names) {
    Matcher figures = Pattern.compile("\"(" + names + ")\":\\d+").matcher(json);
    return figures.results().map(MatchResult::group).collect(joining(", "));
  }

  private static void row(String name, int packets, TimedProcess timed, double rival) {
    double rate = packets / timed.seconds();
    System.out.printf(
        Locale.ROOT,
        "| %s | %.1f | %.2f | %.0f | %.1f |%n",
        name,
        rate / 1e6,
        rate / PER_FLOW / 1e6,
        timed.cpuSeconds() * 1e9 / packets,
        rate / rival);
  }

  private void live() throws IOException, InterruptedException {
    System.out.print(
        "\nLive on a veth pair, tcpreplay sent:\n"
            + run("unshare", "-rn", "bash", "-c", LIVE, "live", sepia).output());
    String counted = Files.readString(folder.resolve("live.json"));
    System.out.println("SEPIA counted " + fields(counted, "frames|kernel_drops"));
  }

  /** The IP lengths, all that fit the frame, follow a pattern for each application. */
  private void generate(String name, int packets, IntUnaryOperator application) throws IOException {
    ByteBuffer out = ByteBuffer.allocateDirect(24 + PER_FLOW * INTERLEAVED * (16 + FRAME));
    out.putInt(0xa1b2c3d4).putInt(0x0002_0004).putLong(0).putInt(65_535).putInt(1);
    try (FileChannel file =
        FileChannel.open(
            folder.resolve(name), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      for (int sent = 0; sent < packets; ) {
        int firstFlow = sent / PER_FLOW;
        for (int turn = 0; turn < PER_FLOW; turn++) {
          for (int flow = firstFlow; flow < firstFlow + INTERLEAVED; flow++) {
            int length = 40 + application.applyAsInt(flow) % APPLICATIONS * (turn + 1) % 11;
            frame(out, (long) (sent++ / 14.2), flow, length);
          }
        }
        for (out.flip(); out.hasRemaining(); ) {
          file.write(out);
        }
        out.clear();
      }
    }
  }

  private static void frame(ByteBuffer out, long micros, int flow, int length) {
    out.putInt(1_700_000_000 + (int) (micros / 1_000_000)).putInt((int) (micros % 1_000_000));
    out.putInt(FRAME).putInt(FRAME);
    out.putLong(0x0200_0000_0001_0200L).putInt(2).putShort((short) 0x0800);
    out.putInt(0x4500_0000 | length).putInt(0).putInt(0x4006_0000);
    out.putInt(0x0a00_0000 + flow).putInt(0xc612_0000 + flow % 65_521);
    out.putShort((short) (1024 + flow % 60_000)).putShort((short) 443);
    out.putLong(0).putInt(0x5010_ffff).putInt(0).putLong(0).putShort((short) 0);
  }

  private TimedProcess run(String... command) throws IOException, InterruptedException {
    return TimedProcess.run(folder, command);
  }
}
