package org.sepia.inputpeer.internal.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.inputpeer.internal.feed.EventWindowsFixture.batch;
import static org.sepia.inputpeer.internal.feed.EventWindowsFixture.ports;
import static org.sepia.inputpeer.internal.feed.EventWindowsFixture.reading;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.follow.LogFollower;
import org.sepia.capture.internal.log.LogTime;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.capture.internal.stream.FlowSource;
import org.sepia.federation.internal.edition.Batch;

/** Records that come after their window has closed, and windows that are not complete. */
class LateRecordsTest {
  private static final int DAY = 86_400;

  private final EventWindowsFixture fixture;
  private final QueuedFlows log = new QueuedFlows(true);

  LateRecordsTest(@TempDir Path folder) {
    fixture = new EventWindowsFixture(folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"timestamp\":\"%1$s\",\"event_type\":\"flow\",\"src_ip\":\"192.0.2.1\",\"src_port\":9,\"dest_ip\":\"192.0.2.2\",\"dest_port\":%2$s,\"proto\":\"UDP\",\"flow\":{\"pkts_toserver\":1,\"pkts_toclient\":0,\"bytes_toserver\":60,\"bytes_toclient\":0,\"start\":\"%1$s\",\"end\":\"%1$s\"}}",
        "{\"ts\":\"%1$s\",\"uid\":\"C1\",\"id.orig_h\":\"192.0.2.1\",\"id.orig_p\":9,\"id.resp_h\":\"192.0.2.2\",\"id.resp_p\":%2$s,\"proto\":\"udp\",\"conn_state\":\"S0\",\"orig_pkts\":1,\"orig_ip_bytes\":60,\"resp_pkts\":0,\"resp_ip_bytes\":0}"
      })
  void byDefaultNoFlowThatSuricataOrZeekHeldBackIsLost(String line) throws Exception {
    Path file = Files.createFile(fixture.folder.resolve("flows.json"));
    LogTime zone = new LogTime(ZoneOffset.UTC, null, fixture.clock);
    EventWindows windows =
        fixture.start(
            "",
            new FlowSource(
                "log", at -> new LogFollower(file, List.of(), zone, TableOptions.DEFAULT, at)));
    fixture.runAt(130, windows);
    fixture.runAt(150, windows);
    for (int delay : List.of(5, 60, 300, 600, 3600)) {
      String flow = line.formatted(batch(0).start().plusSeconds(150 - delay), delay);
      Files.writeString(file, flow + "\n", StandardOpenOption.APPEND);
    }
    fixture.runAt(152, windows);
    fixture.runAt(190, windows);
    assertThat(ports(reading(windows, 120))).containsOnlyKeys(5, 60, 300, 600, 3600);
    assertThat(reading(windows, 120).warnings()).anyMatch(note -> note.contains("gave 4 records"));
    windows.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "time = 'arrival'"})
  void whatALogHeldBeforeTheFirstStartIsNotTakenForNew(String time) throws Exception {
    IntStream.range(0, 50).forEach(i -> log.add(-1800, 1));
    log.add(5, 2);
    log.add(65, 3);
    fixture.now = batch(90).start();
    EventWindows windows = fixture.start(time, log.source());
    fixture.runAt(130, windows);
    assertThat(ports(reading(windows, 0))).containsOnlyKeys(2);
    assertThat(ports(reading(windows, 60))).containsOnlyKeys(3);
  }

  @Test
  void aLogCanBeTimedByArrivalWhateverItsClockSays() throws Exception {
    EventWindows windows = fixture.start("time = 'arrival'", log.source());
    log.add(DAY, 1);
    fixture.runAt(59, windows);
    fixture.runAt(61, windows);
    log.add(59, 2);
    log.add(-DAY, 3);
    fixture.runAt(130, windows);
    assertThat(ports(reading(windows, 0))).containsOnlyKeys(1);
    assertThat(ports(reading(windows, 60))).containsOnlyKeys(2, 3);
  }

  @ParameterizedTest
  @CsvSource({"auto,1,0", "auto,2,0", "auto,3,0", "arrival,4,0", "arrival,5,0", "arrival,6,90"})
  void crashesLoseNoLateRecordAndCountNoneTwice(String time, int seed, int ahead) throws Exception {
    Random random = new Random(seed);
    String options = "time = '" + time + "'";
    EventWindows windows = fixture.start(options, log.source());
    Map<Integer, Long> sent = new TreeMap<>();
    Map<Batch, Map<Integer, Long>> journal = new HashMap<>();
    int downUntil = 0;
    for (int second = 5; second < 900; second += 5) {
      for (int i = second < 600 ? random.nextInt(40) : 0; i > 0; i--) {
        log.add(second + ahead - random.nextInt(random.nextBoolean() ? 20 : 900), sent.size());
        sent.put(sent.size(), 1L);
      }
      if (second > downUntil && second < 700 && random.nextInt(8) == 0) {
        downUntil = second + 5 * random.nextInt(20);
      }
      if (second == downUntil) {
        fixture.now = batch(second - 1).start();
        windows = fixture.start(options, log.source());
      }
      if (second >= downUntil) {
        fixture.runAt(second, windows);
        for (Batch closed : windows.closed()) {
          if (!closed.start().isBefore(batch(0).start()) && random.nextBoolean()) {
            journal.putIfAbsent(closed, ports(windows.read(closed).orElseThrow().reading()));
            windows.journalled(closed);
          }
        }
      }
    }
    Map<Integer, Long> counted = new TreeMap<>();
    journal.values().forEach(part -> part.forEach((port, n) -> counted.merge(port, n, Long::sum)));
    assertThat(counted).isEqualTo(sent);
  }

  @ParameterizedTest
  @CsvSource({"end,-300", "auto,-86400", "auto,86400"})
  void aWindowThatLostMoreThanOneRecordInTwentyIsNotComplete(String time, int misdated)
      throws Exception {
    EventWindows windows = fixture.start("time = '" + time + "'", log.source());
    for (int start : List.of(0, 60)) {
      fixture.runAt(start + 20, windows);
      for (int i = 0; i < 100; i++) {
        log.add(i < (start == 0 ? 6 : 5) ? misdated : start + 20, 1);
      }
      fixture.runAt(start + 21, windows);
    }
    fixture.runAt(130, windows);
    assertThatThrownBy(() -> windows.read(batch(0)))
        .hasMessageContainingAll("lost 6 of 100", "time = \"arrival\"");
    assertThat(ports(reading(windows, 60))).containsEntry(1, 95L);
  }

  @Test
  void unreadableRecordsCountAsLostButAPartIsSharedIfThatIsAskedFor() throws Exception {
    EventWindows windows = fixture.start("partial = 'submit'", log.source());
    log.add(1, 1);
    log.unreadable = 11;
    fixture.runAt(70, windows);
    assertThat(reading(windows, 0).warnings()).anyMatch(note -> note.contains("lost 11 of 12"));
  }

  @Test
  void aWindowInWhichDatagramsWereDroppedIsSharedAsClipped() throws Exception {
    EventWindows windows = fixture.start("", log.source());
    log.add(1, 1);
    log.overflows = 1;
    fixture.runAt(20, windows);
    log.add(61, 2);
    fixture.runAt(130, windows);
    assertThat(reading(windows, 0).shed())
        .isNotEmpty()
        .isEqualTo(reading(windows, 0).inputs().keySet());
    assertThat(reading(windows, 0).warnings())
        .anyMatch(note -> note.contains("dropped 1 datagrams"));
    assertThat(reading(windows, 60).shed()).isEmpty();
  }

  @Test
  void aGapSpoilsTheOpenWindowsEvenAcrossARestart() throws Exception {
    EventWindows windows = fixture.start("", log.source());
    log.gaps++;
    fixture.runAt(20, windows);
    windows.close();
    log.add(21, 1);
    log.add(61, 2);
    fixture.now = batch(62).start();
    EventWindows again = fixture.start("", log.source());
    fixture.runAt(130, again);
    assertThatThrownBy(() -> again.read(batch(0))).hasMessageContaining("missed some records");
    assertThat(ports(reading(again, 60))).containsOnlyKeys(2);
  }

  @Test
  void aWindowThatWasOpenUnderOtherSettingsIsNotComplete() throws Exception {
    log.add(0, 1);
    fixture.start("", log.source()).close();
    EventWindows again = fixture.start("time = 'arrival'", log.source());
    fixture.runAt(70, again);
    assertThatThrownBy(() -> again.read(batch(0))).hasMessageContaining("other settings");
  }

  @Test
  void flowsThatComeInAnotherOrderAfterACrashAreNotCountedAgain() throws Exception {
    EventWindows windows = fixture.start("", log.source());
    fixture.runAt(61, windows);
    log.add(61, 1);
    fixture.runAt(62, windows);
    log.add(-300, 2);
    fixture.runAt(63, windows);
    fixture.runAt(121, windows);
    log.add(-300, 3);
    fixture.runAt(131, windows);
    log.moveToEnd(1);
    EventWindows again = fixture.start("", log.source());
    fixture.runAt(200, again);
    assertThatThrownBy(() -> again.read(batch(120))).hasMessageContaining("another order");
  }

  @Test
  void aFewDroppedDatagramsAreToldThoughTheWindowIsNotClipped() throws Exception {
    EventWindows windows = fixture.start("", log.source());
    IntStream.range(0, 1000).forEach(i -> log.add(1, 1));
    log.overflows = 1;
    fixture.runAt(20, windows);
    fixture.runAt(70, windows);
    assertThat(reading(windows, 0).shed()).isEmpty();
    assertThat(reading(windows, 0).warnings())
        .anyMatch(note -> note.contains("dropped 1 datagrams"));
  }
}
