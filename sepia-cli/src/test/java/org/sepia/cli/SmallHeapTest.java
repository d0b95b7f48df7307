package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.testfederation.PeerFolders;
import org.sepia.testsupport.Jvm;

/** Processes whose heap is too small for what they are given. */
class SmallHeapTest {
  @TempDir Path folder;

  /** Runs out of memory in a thread for which nobody waits. */
  static final class Doomed {
    private Doomed() {}

    public static void main(String[] args) throws InterruptedException {
      HeapWatch.start();
      Thread thread = new Thread(() -> System.out.println(new long[1 << 28].length));
      thread.start();
      thread.join();
    }
  }

  private String output(int status, Class<?> main, String... words) throws Exception {
    ProcessBuilder builder = Jvm.command(main, words).redirectErrorStream(true);
    builder.command().replaceAll(word -> word.startsWith("-Xmx") ? "-Xmx64m" : word);
    Path log = folder.resolve("output.log");
    Process process = builder.redirectOutput(log.toFile()).start();
    if (!process.waitFor(3, TimeUnit.MINUTES)) {
      process.destroyForcibly();
    }
    int exit = process.waitFor();
    String output = Files.readString(log);
    assertThat(exit).as(output).isEqualTo(status);
    return output;
  }

  @Test
  void runningOutOfMemoryInAnyThreadEndsTheProcess() throws Exception {
    assertThat(output(1, Doomed.class)).contains("ran out", "-Xmx");
  }

  @Test
  void anInputPeerWhoseHeapRunsOutExits() throws Exception {
    PeerFolders folders = new PeerFolders(folder);
    folders.close();
    Path peer = folders.folder("a");
    Path settings = peer.resolve("peer.toml");
    Files.writeString(
        settings,
        Files.readString(settings).replaceAll("monitor = .*", "monitor = 'off'")
            + "[data.total]\nfiles = '%s.txt'\n");
    Path large = Files.writeString(folder.resolve("large.txt"), "1 ".repeat(25 << 20));
    long window = Instant.now().getEpochSecond() / 300;
    Files.move(large, peer.resolve(300 * (window - 1) + ".txt"));
    assertThat(Invocation.sepia("approve total --config", peer).status()).isZero();

    assertThat(output(1, Sepia.class, "input-peer", "--config", peer.toString()))
        .contains("is running", "ran out", "-Xmx");
  }

  @Test
  void aTableWithTooManyKeysIsClippedIfAskedAndElseRefusedBeforeTheNextIsRead() throws Exception {
    Iterable<String> rows =
        IntStream.range(0, 400_000).mapToObj(i -> i + "," + (i == 7 ? 99 : 1)).toList();
    String large = Files.write(folder.resolve("large.csv"), rows).toString();
    String small = Files.writeString(folder.resolve("small.csv"), "7,1\n").toString();
    String broken = Files.writeString(folder.resolve("broken.csv"), "7,1\n8,x\n").toString();

    assertThat(
            output(
                0,
                Sepia.class,
                "run",
                "top-k",
                "--k",
                "1",
                "--max-events",
                "5",
                "--json",
                large,
                small))
        .contains("too many values")
        .containsPattern("\"clipped\": ?true")
        .containsPattern("\"weight\": ?100");
    assertThat(output(2, Sepia.class, "run", "top-k", large, broken))
        .contains("large.csv", "more different keys", "--max-events");
  }
}
