package org.sepia.cli;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.live.LiveCapture;
import org.sepia.capture.internal.packet.CaptureReader;
import org.sepia.capture.internal.packet.Packet;
import org.sepia.capture.internal.sampling.PcapDestination;
import org.sepia.capture.internal.sampling.Sampling;
import org.sepia.capture.internal.source.DecompressingStream;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code sepia sample}. */
@Command(
    name = "sample",
    description = "Pass the start of each flow on to an IDS, as pcap.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  sepia sample --read day.pcap --bytes 10000 --write starts.pcap",
      "  tcpdump -w - | sepia sample --read - --adaptive --write a.fifo --write b.fifo"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parent, the mixin and what is required
final class SampleCommand implements Callable<Void> {
  private record Figures(
      long packets,
      long bytes,
      long written,
      long writtenBytes,
      long lost,
      @Nullable Long kernelDrops,
      double seconds,
      List<Sampling.Output> outputs) {}

  private static final int MOST_OUTPUTS = 64;

  @ParentCommand Sepia sepia;

  @Option(
      names = "--read",
      paramLabel = "FILE",
      description = "A pcap or pcapng file or pipe; - is standard input.")
  @Nullable Path input;

  @Option(
      names = "--interface",
      paramLabel = "NAME",
      description = "Capture live instead, on Linux, until interrupted. Implies --drop.")
  @Nullable String device;

  @Option(
      names = "--write",
      required = true,
      paramLabel = "FILE",
      description =
          "A new file or a pipe; - is standard output. Repeat it to share the flows among several.")
  List<Path> outputs = new ArrayList<>();

  @Mixin SamplerOptions sampler;

  @Option(
      names = "--drop",
      description = "When a buffer is full, lose the packet and count it, instead of waiting.")
  boolean drop;

  @Option(
      names = "--replay",
      description = "Read the packets at the pace of their time stamps, as if they were live.")
  boolean replay;

  @Option(
      names = "--json",
      description = "Print one JSON object: on standard error, if the pcap is on standard output.")
  boolean json;

  private long packets;
  private long bytes;
  private @Nullable Long kernelDrops;

  @Override
  public @Nullable Void call() throws BadInputException {
    checkSource();
    sampler.check();
    checkOutputs();
    Stopwatch watch = Stopwatch.createStarted();
    List<Sampling.Output> results =
        input != null ? sampleFile(input) : sampleLive(Objects.requireNonNull(device));
    Figures figures =
        new Figures(
            packets,
            bytes,
            results.stream().mapToLong(Sampling.Output::written).sum(),
            results.stream().mapToLong(Sampling.Output::writtenBytes).sum(),
            results.stream().mapToLong(Sampling.Output::lost).sum(),
            kernelDrops,
            watch.elapsed().toMillis() / 1e3,
            results);
    String text = json ? Json.line(figures) : Text.of(figures);
    if (outputs.stream().anyMatch(SampleCommand::isStandardOutput)) {
      sepia.terminal.printAside(text);
    } else {
      sepia.terminal.print(text);
    }
    return null;
  }

  private List<Sampling.Output> sampleFile(Path file) throws BadInputException {
    boolean piped = file.toString().equals("-");
    String name = piped ? "standard input" : file.toString();
    try (InputStream stored = piped ? System.in : Files.newInputStream(file);
        InputStream content = DecompressingStream.of(name, stored)) {
      CaptureReader reader = new CaptureReader(name, content);
      Sampling sampling = sampler.open(destinations(), !drop);
      try (sampling) {
        copy(reader, sampling);
      }
      reader.warnings().forEach(sepia.terminal::warn);
      return sampling.outputs();
    } catch (IOException e) {
      throw BadInputException.unreadable(name, e);
    }
  }

  private void copy(CaptureReader reader, Sampling sampling) throws BadInputException {
    Packet packet = new Packet();
    long behind = 0;
    while (!sampling.hasFailed() && reader.next(packet)) {
      if (replay) {
        behind = packets == 0 ? System.nanoTime() - packet.nanos : behind;
        LockSupport.parkNanos(packet.nanos + behind - System.nanoTime());
      }
      packets++;
      bytes += packet.wireLength;
      if (!sampling.accept(packet)) {
        throw new BadInputException(
            reader.place(),
            "the link type changes to " + packet.link + ", and a pcap file has only one",
            "sample each interface by itself");
      }
    }
  }

  private List<Sampling.Output> sampleLive(String name) throws BadInputException {
    Sampling sampling = sampler.open(destinations(), false);
    LiveSampling live = new LiveSampling(sampling);

    AtomicInteger signals = new AtomicInteger();
    LiveCapture capture = live.start(name);
    try (sampling;
        capture) {
      Foreground.onStop(
          () -> {
            if (signals.incrementAndGet() > 1) {
              Runtime.getRuntime().exit(1); // the second does not wait for a stuck reader
            }
          });
      sepia.terminal.error("Sampling on " + name + "; Ctrl-C ends it.");
      while (signals.get() == 0 && !sampling.hasFailed()) {
        capture.check();
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
      }
    }
    packets = capture.frames();
    bytes = live.bytes();
    kernelDrops = capture.drops();
    return sampling.outputs();
  }

  private void checkSource() throws BadInputException {
    if ((input == null) == (device == null)) {
      throw new BadInputException(
          "Command sample", "it needs one source", "give either --read FILE or --interface NAME");
    }
    if (replay && device != null) {
      throw new BadInputException(
          "Option --replay", "an interface sets its own pace", "leave it out");
    }
  }

  private void checkOutputs() throws BadInputException {
    if (outputs.size() > MOST_OUTPUTS) {
      throw new BadInputException(
          "Option --write", "there are more than " + MOST_OUTPUTS + " outputs", "give fewer");
    }
    for (int i = 0; i < outputs.size(); i++) {
      Path output = outputs.get(i);
      if (outputs.subList(0, i).stream().anyMatch(earlier -> isSame(earlier, output))) {
        throw new BadInputException(
            "Option --write", output + " is given twice", "give each output once");
      }
    }
  }

  private List<PcapDestination> destinations() throws BadInputException {
    List<PcapDestination> destinations = new ArrayList<>();
    for (Path output : outputs) {
      destinations.add(
          isStandardOutput(output)
              ? PcapDestination.of("standard output", sepia.terminal.binary())
              : PcapDestination.of(output));
    }
    return destinations;
  }

  private static boolean isSame(Path one, Path other) {
    return isSameFile(one, other) || (isStandardOutput(one) && isStandardOutput(other));
  }

  private static boolean isStandardOutput(Path path) {
    return path.toString().equals("-") || isSameFile(path, Path.of("/dev/stdout"));
  }

  private static boolean isSameFile(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException absent) {
      return one.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize());
    }
  }
}
