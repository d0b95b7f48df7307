package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.sepia.daemon.internal.status.StatusFile;
import org.sepia.federation.internal.config.PeerFile;

/** A peer's daemon as a child of this process, which it does not outlive. */
record PeerProcess(PeerFile peer, Process process) {
  /** Many share a machine, and have little to compute. The user's own options override these. */
  private static final List<String> SMALL =
      List.of("-Xmx256m", "-XX:TieredStopAtLevel=1", "-D" + Foreground.CHILD + "=true");

  private static final Duration TIME_TO_STOP = Duration.ofSeconds(20);

  /** With this process's Java, options and class path. */
  static PeerProcess start(PeerFile peer) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(SMALL);
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    Collections.addAll(
        command,
        "-cp",
        System.getProperty("java.class.path"),
        Sepia.class.getName(),
        peer.role().toString(),
        "--config=" + peer.path());
    return new PeerProcess(
        peer,
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(log(peer).toFile())
            .start());
  }

  /** Each start begins it anew. */
  static Path log(PeerFile peer) {
    return peer.path().resolveSibling("practice.log");
  }

  /** Whether it has got as far as to listen and to dial. */
  boolean hasStarted() {
    return StatusFile.read(peer.state())
        .filter(status -> status.pid() == process.pid())
        .isPresent();
  }

  /** What it said last. */
  String lastWords() throws IOException {
    String text = new String(Files.readAllBytes(log(peer)), UTF_8).strip();
    return text.substring(text.lastIndexOf('\n') + 1).replaceFirst("^sepia: ", "");
  }

  /** Stops them side by side, and kills any that takes too long. */
  static void stop(List<PeerProcess> all) {
    all.forEach(each -> each.process.destroy());
    CompletableFuture.allOf(
            all.stream().map(each -> each.process.onExit()).toArray(CompletableFuture[]::new))
        .completeOnTimeout(null, TIME_TO_STOP.toSeconds(), TimeUnit.SECONDS)
        .join();
    all.forEach(each -> each.process.destroyForcibly().onExit().join());
  }
}
