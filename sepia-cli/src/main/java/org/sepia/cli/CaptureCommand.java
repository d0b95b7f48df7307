package org.sepia.cli;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.classify.Model;
import org.sepia.capture.internal.classify.ModelFile;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.live.CapturePoint;
import org.sepia.capture.internal.live.LaneListener;
import org.sepia.capture.internal.live.LiveCapture;
import org.sepia.capture.internal.meter.Lanes;
import org.sepia.capture.internal.meter.MeterSettings;
import org.sepia.capture.internal.packet.CaptureReader;
import org.sepia.capture.internal.source.Source;
import org.sepia.federation.internal.config.Values;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code sepia capture}. */
@Command(
    name = "capture",
    description = "Meter packets into flows, and print the totals. Nothing is shared.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  sepia capture --read trace.pcap --model apps.model",
      "  sepia capture --interface eth1 --for 1m",
      "  tcpdump -w - | sepia capture --read -"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class CaptureCommand implements Callable<Void> {
  private record Share(String application, long flows, long packets, long bytes) {}

  private record Figures(
      long frames,
      long packets,
      long bytes,
      long flows,
      long evictions,
      @Nullable Long kernelDrops,
      int lanes,
      double seconds,
      long packetsPerSecond,
      long flowsPerSecond,
      @Nullable List<Share> applications) {}

  @ParentCommand Sepia sepia;

  @Option(
      names = "--read",
      paramLabel = "FILE",
      description = "A pcap or pcapng file; - is standard input.")
  @Nullable Path file;

  @Option(
      names = "--interface",
      paramLabel = "NAME",
      description = "Capture live, on Linux, until interrupted.")
  @Nullable String device;

  @Option(
      names = "--for",
      paramLabel = "TIME",
      description = "Live, stop after so long, such as 30s.")
  @Nullable String length;

  @Option(
      names = "--model",
      paramLabel = "FILE",
      description = "Classify the flows with this model.")
  @Nullable Path modelFile;

  @Option(
      names = "--lanes",
      paramLabel = "N",
      description = "Threads that meter (default: one for each core).")
  @Nullable Integer lanes;

  @Option(
      names = "--table-size",
      paramLabel = "FLOWS",
      description = "How many each lane holds, at 88 bytes (default: ${DEFAULT-VALUE}).")
  int tableSize = MeterSettings.USUAL.tableSize();

  @Option(
      names = "--ring-size",
      paramLabel = "MIB",
      description = "Live, each lane's buffer in the kernel (default: 32).")
  @Nullable Integer ringSize;

  @Option(
      names = "--cores",
      paramLabel = "CORE",
      split = ",",
      description = "Live, pin one lane to each of these.")
  List<Integer> cores = new ArrayList<>();

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  private final CountDownLatch stop = new CountDownLatch(1);

  @Override
  public @Nullable Void call() throws BadInputException {
    MeterSettings metering = metering();
    Model model = modelFile == null ? null : ModelFile.read(modelFile);
    List<Sums> sums = Stream.generate(() -> new Sums(model)).limit(metering.lanes()).toList();
    Figures figures =
        file != null
            ? read(file, metering, sums)
            : listen(Objects.requireNonNull(device), metering, sums);
    if (figures.evictions() > 0) {
      sepia.terminal.warn(
          Text.count(figures.evictions(), "flow")
              + " left a full table early, and any that went on count twice; raise --table-size.");
    }
    sepia.terminal.print(json ? Json.line(figures) : Text.of(figures));
    return null;
  }

  private MeterSettings metering() throws BadInputException {
    if ((file == null) == (device == null)) {
      throw new BadInputException(
          "Command capture", "it needs one source", "give either --read FILE or --interface NAME");
    }
    if (file != null && (length != null || ringSize != null || !cores.isEmpty())) {
      throw new BadInputException(
          "Option --read", "--for, --ring-size and --cores are for live capture", "leave them out");
    }
    if (lanes != null && !cores.isEmpty()) {
      throw new BadInputException(
          "Option --lanes", "--cores makes one lane for each core", "give one of the two");
    }
    int count =
        !cores.isEmpty() ? cores.size() : lanes != null ? lanes : MeterSettings.USUAL.lanes();
    OptionRange.check("--lanes", count, 1, MeterSettings.MOST_LANES);
    OptionRange.check(
        "--table-size", tableSize, MeterSettings.SMALLEST_TABLE, MeterSettings.LARGEST_TABLE);
    OptionRange.check("--ring-size", ringSize, 1, CapturePoint.LARGEST_RING);
    for (int core : cores) {
      OptionRange.check("--cores", core, 0, CapturePoint.LAST_CORE);
    }
    return new MeterSettings(count, tableSize, MeterSettings.USUAL.activeSeconds());
  }

  private Figures read(Path path, MeterSettings metering, List<Sums> sums)
      throws BadInputException {
    try (Source source = Source.open(path)) {
      if (path.equals(Source.STANDARD_INPUT)) {
        // Ctrl-C ends the writer too, and the totals are still wanted.
        Foreground.onStop(this::interrupt);
      }
      Stopwatch watch = Stopwatch.createStarted();
      CaptureReader capture = source.packets();
      Lanes.Totals totals = Lanes.meter(capture, metering, sums, () -> stop.getCount() == 0);
      capture.warnings().forEach(sepia.terminal::warn);
      return figures(totals, null, sums, watch);
    }
  }

  /** The second signal does not wait for a pipe that stays open and silent. */
  private void interrupt() {
    if (stop.getCount() == 0) {
      Runtime.getRuntime().exit(1);
    }
    stop.countDown();
  }

  private Figures listen(String name, MeterSettings metering, List<Sums> sums)
      throws BadInputException {
    Duration limit = length == null ? null : Values.duration("Option --for", length);
    CapturePoint tap =
        new CapturePoint(
            name, metering, Objects.requireNonNullElse(ringSize, CapturePoint.USUAL_RING), cores);
    LiveCapture capture = LiveCapture.start(tap, sums, Clock.systemUTC());
    Stopwatch watch = Stopwatch.createStarted();
    try (capture) {
      Foreground.onStop(this::interrupt);
      sepia.terminal.error("Capturing on " + name + "; Ctrl-C ends it.");
      while ((limit == null || watch.elapsed().compareTo(limit) < 0)
          && !Uninterruptibles.awaitUninterruptibly(stop, Duration.ofMillis(50))) {
        capture.check();
      }
      watch.stop();
    } catch (BadInputException e) {
      if (capture.frames() == 0) {
        throw e;
      }
      sepia.terminal.warn(e.getMessage() + " The totals are of what came before.");
    }
    if (capture.drops() > 0) {
      sepia.terminal.warn(
          "The kernel dropped "
              + Text.count(capture.drops(), "frame")
              + "; raise --ring-size, or pin the lanes with --cores.");
    }
    return figures(
        new Lanes.Totals(capture.frames(), capture.evictions()), capture.drops(), sums, watch);
  }

  private static Figures figures(
      Lanes.Totals totals, @Nullable Long drops, List<Sums> lanes, Stopwatch watch) {
    double seconds = watch.elapsed().toNanos() / 1e9;
    List<String> labels = lanes.get(0).labels;
    List<Share> shares =
        IntStream.range(0, labels.size())
            .mapToObj(
                i -> new Share(labels.get(i), sum(lanes, i, 0), sum(lanes, i, 1), sum(lanes, i, 2)))
            .toList();
    long packets = shares.stream().mapToLong(Share::packets).sum();
    long flows = shares.stream().mapToLong(Share::flows).sum();
    return new Figures(
        totals.frames(),
        packets,
        shares.stream().mapToLong(Share::bytes).sum(),
        flows,
        totals.evictions(),
        drops,
        lanes.size(),
        Math.rint(seconds * 1e6) / 1e6,
        Math.round((double) packets / seconds),
        Math.round((double) flows / seconds),
        lanes.get(0).model == null ? null : shares);
  }

  private static long sum(List<Sums> lanes, int application, int counter) {
    return lanes.stream().mapToLong(lane -> lane.counters[Sums.at(application) + counter]).sum();
  }

  /** One lane's flows, packets and bytes for each application. */
  private static final class Sums implements LaneListener, Consumer<FlowRecord> {
    /** Keeps two lanes' counters out of one cache line. */
    private static final int MARGIN = 16;

    final @Nullable Model model;
    final List<String> labels;
    final long[] counters;

    Sums(@Nullable Model model) {
      this.model = model;
      labels = model == null ? List.of(Model.UNKNOWN) : model.labels();
      counters = new long[at(labels.size()) + MARGIN];
    }

    static int at(int application) {
      return MARGIN + 3 * application;
    }

    @Override
    public void accept(FlowRecord flow) {
      int at = at(model == null ? 0 : model.classify(flow.firstSizes));
      counters[at] += flow.flows;
      counters[at + 1] += flow.packets;
      counters[at + 2] += flow.bytes;
    }

    @Override
    public void flow(FlowRecord flow) {
      accept(flow);
    }
  }
}
