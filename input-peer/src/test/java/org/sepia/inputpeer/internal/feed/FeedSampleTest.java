package org.sepia.inputpeer.internal.feed;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.follow.LogFollower;
import org.sepia.capture.internal.log.LogTime;
import org.sepia.capture.internal.nfcapd.NfcapdDirectory;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.capture.internal.stream.FlowStream;
import org.sepia.protocol.Key;
import org.sepia.testfederation.StoredFederation;

/** Each release's collector: its summaries, and its bookmarks with the positions in them. */
@ParameterizedClass
@MethodSource(StoredFederation.RELEASES)
class FeedSampleTest {
  private final StoredFederation stored;
  private final Path home;
  private final Bookmarks bookmarks;
  private final Clock clock;

  FeedSampleTest(String release, @TempDir Path folder) throws IOException {
    stored = StoredFederation.copy(release, folder);
    home = folder.resolve("collector");
    bookmarks = Bookmarks.read(home.resolve("state/feed-flows.json"));
    clock = Clock.fixed(stored.underWay("flows").deadline(), ZoneOffset.UTC);
  }

  @Test
  void aSummaryHasItsTotals() throws BadInputException {
    List<Prefix> neverShare = List.of(Prefix.tryParse("203.0.113.128/25").orElseThrow());
    Reading reading =
        new SummaryFolder(home.resolve("summaries"))
            .read(stored.ended("flows"), stored.ended("flows").jobs(), "east", neverShare)
            .reading();
    long[] ports = new long[65_536];
    ports[22] = 2;
    ports[443] = 1;
    assertThat(reading.inputs().get("ports").values()).isEqualTo(ports);
    assertThat(reading.inputs().get("sources").events())
        .isEqualTo(Map.of(Key.parse("192.0.2.1"), 2L, Key.parse("192.0.2.2"), 1L));
    assertThat(reading.withheld()).isOne();
  }

  @Test
  void aLogIsResumedAfterItsLastLine() throws Exception {
    assertThat(bookmarks.settled()).contains(stored.edition().effective().toEpochMilli());
    Path log = home.resolve("eve.json");
    String more = Files.readAllLines(log).get(0).replace(":22,", ":25,") + "\n";
    Files.writeString(log, more, StandardOpenOption.APPEND);
    Files.setLastModifiedTime(log, FileTime.from(clock.instant()));
    LogTime time = new LogTime(ZoneOffset.UTC, null, clock);
    try (FlowStream stream =
        new LogFollower(log, List.of(), time, TableOptions.DEFAULT, position("follow"))) {
      FlowRecord flow = new FlowRecord();
      assertThat(stream.poll(flow)).isTrue();
      assertThat(flow.dstPort).isEqualTo(25);
    }
  }

  @Test
  void aDirectoryRemembersWhatWasRead() throws BadInputException {
    String position = position("directory");
    try (FlowStream stream = new NfcapdDirectory(home, clock, position)) {
      assertThat(stream.position().orElseThrow())
          .contains(Splitter.on('\0').splitToList(position).stream().skip(2).toList())
          .contains("nfcapd.19700101");
    }
  }

  /** A position is stored under its source's name, which is today's but for the folder. */
  private String position(String kind) {
    String name =
        new DataSetup(stored.peer("collector"), "flows")
            .sources().stream()
                .map(source -> source.name().replace(home.toString(), "HOME"))
                .filter(each -> each.startsWith(kind))
                .findAny()
                .orElseThrow();
    return bookmarks.sources().entrySet().stream()
        .filter(source -> source.getKey().replaceFirst("/.*/collector", "HOME").equals(name))
        .findAny()
        .orElseThrow()
        .getValue()
        .position();
  }
}
