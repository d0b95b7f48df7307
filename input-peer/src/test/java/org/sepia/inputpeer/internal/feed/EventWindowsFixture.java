package org.sepia.inputpeer.internal.feed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.stream.FlowSource;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.InputNodeFixture;
import org.sepia.inputpeer.internal.summary.KeyBudget;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocols.Sum;
import org.sepia.protocols.TopK;

/** Windows of a minute that close 10 s after their end, on a clock that a test moves. */
final class EventWindowsFixture {
  static final JobTerms PORTS =
      InputNodeFixture.job(
          "ports",
          "flows",
          new Sum(),
          Bounds.vector(65_536, 1L << 30),
          Map.of("feature", "dst-port", "count", "packets"));
  static final JobTerms TOP =
      InputNodeFixture.job(
          "top",
          "flows",
          new TopK(),
          Bounds.events(10, 1 << 20, new KeyFormat(Set.of(Key.Kind.IPV4), 32)),
          Map.of("feature", "src-ip"));
  static final Edition EDITION =
      InputNodeFixture.edition(1, InputNodeFixture.START, 60, PORTS, TOP);

  final Path folder;
  Edition edition = EDITION;
  long keyBytes = Long.MAX_VALUE;
  Instant now = InputNodeFixture.START;
  final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);

  EventWindowsFixture(Path folder) {
    this.folder = folder;
  }

  static Batch batch(int second) {
    return new Batch(EDITION, "flows", InputNodeFixture.START.plusSeconds(second));
  }

  static long millis(int second) {
    return InputNodeFixture.START.plusSeconds(second).toEpochMilli();
  }

  /** The lines begin at line 5. */
  DataSetup setup(String lines) throws IOException {
    return setup("", lines);
  }

  DataSetup setup(String peerLines, String dataLines) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("peer.toml"),
            "format = 1\nname = \"a\"\nrole = \"input-peer\"\n%s[data.flows]\n%s"
                .formatted(peerLines, dataLines));
    return new DataSetup(PeerFile.read(file), "flows");
  }

  /** On the bookmarks of any that was started before, and not closed. */
  EventWindows start(String options, FlowSource... sources) throws IOException {
    DataSetup setup = setup("directory = \"unused\"\n" + options);
    EventWindows windows =
        new EventWindows(
            "flows",
            List.of(sources),
            setup.rules(),
            setup::begin,
            new KeyBudget(keyBytes),
            () -> new Editions(List.of(edition)),
            clock,
            folder.resolve("feed.json"));
    settle(windows);
    return windows;
  }

  void runAt(int second, EventWindows windows) {
    now = InputNodeFixture.START.plusSeconds(second);
    settle(windows);
  }

  private void settle(EventWindows windows) {
    for (int i = 0; i < 3; i++) {
      boolean more = true;
      while (more) {
        more = windows.turn();
      }
      now = now.plusMillis(200);
    }
  }

  static Reading reading(EventWindows windows, int second) throws BadInputException {
    return windows.read(batch(second)).orElseThrow().reading();
  }

  /** The packets of each port that has any. */
  static Map<Integer, Long> ports(Reading reading) {
    long[] values = reading.input(PORTS).values();
    Map<Integer, Long> ports = new TreeMap<>();
    IntStream.range(0, values.length)
        .filter(port -> values[port] > 0)
        .forEach(port -> ports.put(port, values[port]));
    return ports;
  }
}
