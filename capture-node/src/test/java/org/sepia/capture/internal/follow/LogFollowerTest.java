package org.sepia.capture.internal.follow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.log.Entries;
import org.sepia.capture.internal.log.LogTime;
import org.sepia.capture.internal.plain.TableOptions;

/** Each line has its own port, so a line that is lost or read twice shows. */
class LogFollowerTest {
  @TempDir Path folder;
  private final List<Integer> seen = new ArrayList<>();
  private List<Path> archives = List.of();
  private int written;

  @Test
  void aHalfWrittenLineWaits() throws Exception {
    String line = alert();
    try (LogFollower follower = follow(null)) {
      append(log(), line.substring(0, 50));
      String position = drain(follower);
      assertThat(seen).isEmpty();
      append(log(), line.substring(50));
      drain(follower);
      assertThat(follower.counters()).containsEntry("bad_line", 0L);
      resume(position);
    }
    assertThat(seen).containsExactly(0, 0);
  }

  @Test
  void aWriterMayGoOnWithTheRenamedFile() throws Exception {
    append(log(), alert());
    try (LogFollower follower = follow(null)) {
      drain(follower);
      Files.move(log(), numbered(1, ""));
      Files.createFile(log());
      drain(follower);
      append(numbered(1, ""), alert() + alert().strip());
      append(log(), alert());
      drain(follower);
    }
    assertEachLineOnce();
  }

  @Test
  void aCopyThatIsNotYetTruncatedIsNotReadTwice() throws Exception {
    append(log(), alert());
    String position = resume(null);
    Files.move(log(), numbered(2, ""));
    append(log(), alert());
    Files.copy(log(), numbered(1, ""));
    resume(position);
    assertEachLineOnce();
  }

  @Test
  void aWriterThatKeepsItsPlaceLeavesZerosAfterATruncation() throws Exception {
    String position = null;
    long place = 0;
    for (int round = 0; round < 4; round++) {
      for (int half = 0; half < 2; half++) {
        try (FileChannel file =
            FileChannel.open(log(), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
          for (int i = 0; i < 10; i++) {
            place += file.write(ByteBuffer.wrap(alert().getBytes(UTF_8)), place);
          }
        }
        position = half == 0 ? resume(position) : position;
      }
      rotate(true, false);
    }
    resume(position);
    assertEachLineOnce();
  }

  @Test
  void anyMixOfRotationsAndRestartsGivesEachLineOnce() throws Exception {
    Path root = folder;
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      folder = Files.createDirectory(root.resolve("seed" + seed));
      seen.clear();
      written = 0;
      append(log(), alert());
      LogFollower follower = follow(null);
      FlowRecord record = new FlowRecord();
      for (int step = 0; step < 50; step++) {
        switch (random.nextInt(6)) {
          case 0 -> rotate(random.nextBoolean(), random.nextBoolean());
          case 1 -> {
            String position = follower.position().orElseThrow();
            follower.close();
            follower = follow(position);
          }
          case 2 -> drain(follower);
          case 3 -> {
            if (follower.poll(record)) {
              seen.add(record.dstPort);
            }
          }
          default -> append(log(), alert() + alert());
        }
      }
      append(log(), alert());
      drain(follower);
      follower.close();
      assertThat(seen).as("seed %s", seed).isEqualTo(IntStream.range(0, written).boxed().toList());
    }
  }

  @Test
  void zeeksHeaderIsKnownAfterARestartAndReplacedByTheNext() throws Exception {
    Path day = Files.createDirectories(folder.resolve("archive/2026-01-31"));
    archives = List.of(folder.resolve("archive"));
    append(log(), "#separator \\x09\n#fields\tts\tid.resp_p\tconn_state\n1.5\t0\tSF\n");
    String position = resume(null);
    append(log(), "2.5\t1\tSF\n");
    position = resume(position);
    append(log(), "3.5\t2\tSF\n#close\t2026-01-31-13-00-00\n");
    compress(log(), day.resolve("eve.12:00:00-13:00:00.json.gz"));
    append(log(), "#separator \\x09\n#fields\tconn_state\tts\tuid\tid.resp_p\n");
    position = resume(position);
    append(log(), "S0\t4.5\tC1\t3\n");
    resume(position);
    assertThat(seen).containsExactly(0, 1, 2, 3);
  }

  @Test
  void olderAndUnrelatedFilesAreLeftAlone() throws Exception {
    append(folder.resolve("eve.json-20260130"), alert());
    written = 0;
    append(log(), alert());
    String position = resume(null);
    Files.setLastModifiedTime(folder.resolve("eve.json-20260130"), FileTime.fromMillis(0));
    Files.move(log(), folder.resolve("eve.json-20260131"));
    append(log(), alert());
    append(folder.resolve("eve.2.json"), alert());
    append(folder.resolve("eve-alerts.json"), alert());
    resume(position);
    assertThat(seen).containsExactly(0, 1);
  }

  @Test
  void whatIsLostOrUnreadableIsCounted() throws Exception {
    append(log(), alert());
    String position = resume(null);
    Files.delete(log());
    append(log(), "noise\n" + "x".repeat(Entries.LONGEST + 1) + "\n" + alert());
    try (LogFollower follower = follow(position)) {
      position = drain(follower);
      assertThat(follower.counters()).containsEntry("lost_file", 1L).containsEntry("bad_line", 2L);
    }
    resume(position);
    assertEachLineOnce();
    assertThatThrownBy(() -> follow("2 0 0 0 0")).hasMessageContaining("of another version");
  }

  private void assertEachLineOnce() {
    assertThat(seen).isEqualTo(IntStream.range(0, written).boxed().toList());
  }

  private Path log() {
    return folder.resolve("eve.json");
  }

  private Path numbered(int number, String suffix) {
    return folder.resolve("eve.json." + number + suffix);
  }

  private String alert() {
    return "{\"timestamp\":\"2026-01-31T12:00:00.000000+0000\",\"event_type\":\"alert\","
        + "\"proto\":\"TCP\",\"dest_port\":"
        + written++
        + ",\"alert\":{\"signature_id\":7}}\n";
  }

  /** As logrotate does it. */
  private void rotate(boolean copyTruncate, boolean compress) throws IOException {
    for (int number = 50; number > 0; number--) {
      for (String suffix : List.of("", ".gz")) {
        if (Files.exists(numbered(number, suffix))) {
          Files.move(numbered(number, suffix), numbered(number + 1, suffix));
        }
      }
    }
    if (copyTruncate) {
      Files.copy(log(), numbered(1, ""));
    } else {
      Files.move(log(), numbered(1, ""));
    }
    Files.write(log(), new byte[0]);
    if (compress) {
      compress(numbered(1, ""), numbered(1, ".gz"));
    }
  }

  private static void compress(Path from, Path to) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(to))) {
      Files.copy(from, out);
    }
    Files.delete(from);
  }

  private static void append(Path file, String text) throws IOException {
    Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private LogFollower follow(@Nullable String position) throws BadInputException {
    Clock clock = Clock.fixed(Instant.parse("2026-02-01T00:00:00Z"), ZoneOffset.UTC);
    return new LogFollower(
        log(), archives, new LogTime(ZoneOffset.UTC, null, clock), TableOptions.DEFAULT, position);
  }

  private String resume(@Nullable String position) throws BadInputException {
    try (LogFollower follower = follow(position)) {
      return drain(follower);
    }
  }

  private String drain(LogFollower follower) throws BadInputException {
    FlowRecord record = new FlowRecord();
    while (follower.poll(record)) {
      seen.add(record.dstPort);
    }
    return follower.position().orElseThrow();
  }
}
