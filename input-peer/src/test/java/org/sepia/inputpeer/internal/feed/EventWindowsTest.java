package org.sepia.inputpeer.internal.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.inputpeer.internal.feed.EventWindowsFixture.batch;
import static org.sepia.inputpeer.internal.feed.EventWindowsFixture.ports;
import static org.sepia.inputpeer.internal.feed.EventWindowsFixture.reading;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.protocol.Key;

class EventWindowsTest {
  private final EventWindowsFixture fixture;
  private final QueuedFlows log = new QueuedFlows(true);
  private final QueuedFlows socket = new QueuedFlows(false);

  EventWindowsTest(@TempDir Path folder) {
    fixture = new EventWindowsFixture(folder);
  }

  @Test
  void aRecordCountsInTheWindowOfItsTimeUntilTheAllowanceHasPassed() throws Exception {
    EventWindows windows = fixture.start("time = 'end'", log.source(), socket.source());
    log.add(59, 1);
    log.add(9999, 5);
    socket.add(0, 2);
    socket.add(60, 3);
    fixture.runAt(69, windows);
    assertThat(windows.read(batch(0))).isEmpty();
    socket.add(-1, 4);
    fixture.runAt(70, windows);
    assertThat(ports(reading(windows, 0))).containsOnlyKeys(1, 2);
    assertThat(reading(windows, 0).warnings()).anyMatch(note -> note.contains("future 1, late 1"));
    log.add(30, 6);
    fixture.runAt(130, windows);
    assertThat(ports(reading(windows, 60))).containsOnlyKeys(3);
    assertThat(reading(windows, 60).warnings()).contains("log gave no record.");
    assertThat(windows.leftOut()).containsEntry("late", 2L).containsEntry("future", 1L);
  }

  @Test
  void windowsThatAClockRunningAheadSettledAreCountedInTheirTime() throws Exception {
    fixture.now = fixture.now.plusSeconds(600);
    EventWindows windows = fixture.start("", socket.source());
    windows.closed().forEach(windows::journalled);
    fixture.runAt(601, windows);
    fixture.runAt(30, windows);
    socket.add(31, 1);
    fixture.runAt(70, windows);
    assertThatThrownBy(() -> windows.read(batch(0))).hasMessageContaining("clock was set back");
    for (int start = 60; start <= 600; start += 60) {
      socket.add(start + 10, start);
      fixture.runAt(start + 11, windows);
      fixture.runAt(start + 70, windows);
      assertThat(ports(reading(windows, start))).containsOnlyKeys(start);
    }
  }

  @Test
  void anExporterWithAWrongClockCanBeTimedByArrival() throws Exception {
    EventWindows windows = fixture.start("time = \"arrival\"", socket.source());
    socket.add(-9999, 1);
    fixture.runAt(5, windows);
    fixture.runAt(70, windows);
    assertThat(ports(reading(windows, 0))).containsOnlyKeys(1);
  }

  @Test
  void aSilentWindowIsSharedOnlyIfThatIsAskedFor() throws Exception {
    EventWindows windows = fixture.start("", socket.source());
    fixture.runAt(70, windows);
    CollectorPart part = windows.read(batch(0)).orElseThrow();
    assertThatThrownBy(() -> part.whole("flows", fixture.setup("directory = 'd'").rules()))
        .hasMessageContaining("no record came");
    assertThat(
            ports(part.whole("flows", fixture.setup("directory = 'd'\nsilent = 'submit'").rules())))
        .isEmpty();
  }

  @Test
  void aWindowThatASocketSawInPartIsSharedOnlyIfThatIsAskedFor() throws Exception {
    fixture.now = fixture.now.plusSeconds(90);
    EventWindows strict = fixture.start("", socket.source());
    EventWindows lenient = fixture.start("partial = \"submit\"", socket.source());
    socket.add(100, 1);
    fixture.runAt(130, strict);
    fixture.runAt(131, lenient);
    assertThatThrownBy(() -> strict.read(batch(60))).hasMessageContaining("only a part");
    assertThat(ports(reading(lenient, 60))).containsOnlyKeys(1);
    assertThatThrownBy(() -> lenient.read(batch(0))).hasMessageContaining("or none");
  }

  @Test
  void aBrokenSourceHoldsItsWindowOpenAndLosesNothing() throws Exception {
    EventWindows windows = fixture.start("", log.source());
    log.add(1, 1);
    fixture.runAt(2, windows);
    log.broken = true;
    log.add(3, 1);
    fixture.runAt(80, windows);
    assertThatThrownBy(() -> windows.read(batch(0))).hasMessageContaining("it is torn");
    log.broken = false;
    fixture.runAt(85, windows);
    assertThat(ports(reading(windows, 0))).containsEntry(1, 2L);
    assertThat(windows.problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void crashesLoseNoRecordAndCountNoneTwice(int seed) throws Exception {
    Random random = new Random(seed);
    EventWindows windows = fixture.start("", log.source());
    Map<Integer, Long> sent = new TreeMap<>();
    Map<Integer, Long> journal = new TreeMap<>();
    for (int second = 10; second < 700; second += 5) {
      for (int i = second < 600 ? random.nextInt(3000) : 0; i > 0; i--) {
        int time = second - random.nextInt(9);
        log.add(time, time / 60);
        sent.merge(time / 60, 1L, Long::sum);
      }
      if (random.nextInt(6) == 0) {
        fixture.now = Instant.ofEpochMilli(EventWindowsFixture.millis(second - 1));
        windows = fixture.start("", log.source());
      }
      fixture.runAt(second, windows);
      for (Batch closed : windows.closed()) {
        if (random.nextBoolean()) {
          ports(windows.read(closed).orElseThrow().reading()).forEach(journal::putIfAbsent);
          windows.journalled(closed);
        }
      }
    }
    assertThat(journal).isEqualTo(sent);
  }

  @Test
  void aPositionIsReleasedOnlyOnceItsWindowIsJournalled() throws Exception {
    EventWindows windows = fixture.start("", log.source());
    log.add(1, 1);
    fixture.runAt(2, windows);
    log.add(61, 2);
    log.add(59, 1);
    fixture.runAt(70, windows);
    assertThat(log.released).isZero();
    windows.journalled(batch(0));
    fixture.runAt(71, windows);
    assertThat(log.released).isOne();
    assertThat(fixture.start("", log.source()).leftOut())
        .containsEntry("replayed", 1L)
        .containsEntry("late", 0L);
  }

  @Test
  void aFloodOfKeysIsShedAndTheHeavyOnesStay() throws Exception {
    EventWindows windows = fixture.start("max-keys = 1000", log.source());
    for (int second = 1; second < 20; second++) {
      for (int i = 0; i < 2000; i++) {
        log.add(second, 1, i % 100 == 0 ? 7 : second * 10_000L + i);
      }
      fixture.runAt(second, windows);
    }
    fixture.runAt(70, windows);
    Reading reading = reading(windows, 0);
    assertThat(reading.input(EventWindowsFixture.TOP).events())
        .hasSizeBetween(500, 1000)
        .containsEntry(Key.ipv4(7), 380L);
    assertThat(reading.warnings()).anyMatch(note -> note.contains("too many values"));
  }

  @Test
  void theWindowsOfABacklogShareOneBudget() throws Exception {
    fixture.keyBytes = 200_000;
    EventWindows windows = fixture.start("", log.source());
    for (int second = 1; second < 180; second += 60) {
      for (int i = 0; i < 5000; i++) {
        log.add(second, 1, i % 10 == 0 ? 7 : second * 10_000L + i);
      }
    }
    fixture.runAt(119, windows);
    long keys = 0;
    fixture.runAt(250, windows);
    for (int second : new int[] {0, 60, 120}) {
      Reading reading = reading(windows, second);
      assertThat(reading.shed()).containsExactly("top");
      assertThat(reading.input(EventWindowsFixture.TOP).events()).containsEntry(Key.ipv4(7), 500L);
      keys += reading.input(EventWindowsFixture.TOP).size();
    }
    assertThat(keys).isLessThan(1000);
  }

  @Test
  void aFeedIsBehindWhileRecordsFromBeforeTheCloseAreWaiting() throws Exception {
    EventWindows windows = fixture.start("", log.source());
    IntStream.range(0, 3 * SourceReader.TURN).forEach(i -> log.add(1, 1));
    assertThat(windows.isBehind(EventWindowsFixture.batch(0))).isFalse();
    fixture.now = fixture.now.plusSeconds(75);
    assertThat(windows.turn()).isTrue();
    assertThat(windows.read(EventWindowsFixture.batch(0))).isEmpty();
    assertThat(windows.isBehind(EventWindowsFixture.batch(0))).isTrue();
    fixture.runAt(76, windows);
    assertThat(windows.isBehind(EventWindowsFixture.batch(0))).isFalse();
  }

  @Test
  void aRecordOfAKnownKeyAllocatesNothing() throws Exception {
    EventWindows windows = fixture.start("", log.source());
    IntStream.range(0, 1000).forEach(i -> log.add(1, i, i));
    fixture.runAt(2, windows);
    IntStream.range(0, 1_000_000).forEach(i -> log.add(2, i % 1000, i % 1000));
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    fixture.runAt(3, windows);
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(1_000_000);
  }

  @Test
  void wrongSettingsAreRefusedWithTheirLine() {
    assertThatThrownBy(
            () ->
                fixture
                    .setup("directory = \"d\"\nlateness = \"13s\"")
                    .check(new Editions(List.of(EventWindowsFixture.EDITION))))
        .hasMessageContainingAll("line 6", "three fifths");
    Editions editions = new Editions(List.of(EventWindowsFixture.EDITION));
    assertThatThrownBy(() -> fixture.setup("interface = 'tap'\ntime = 'end'").check(editions))
        .hasMessageContainingAll("17s", "lateness of 10s");
    assertThatCode(() -> fixture.setup("interface = 'tap'").check(editions))
        .doesNotThrowAnyException();
    assertThatThrownBy(() -> fixture.setup("files = \"%s\"\ndirectory = \"d\""))
        .hasMessageContainingAll("line 6", "does not go with files");
    assertThatThrownBy(() -> fixture.setup("directory = [\"d\", \"./d\"]"))
        .hasMessageContaining("named twice");
    assertThatThrownBy(() -> fixture.setup("files = \"%s\"\nlateness = \"1s\""))
        .hasMessageContainingAll("line 6", "is no key");
    assertThatThrownBy(() -> fixture.setup("summaries = \"s\""))
        .hasMessageContaining("parts must be listed");
  }
}
