package org.sepia.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.sepia.federation.internal.config.PeerFile;

/** A peer's process with a small heap, and what it has used. */
final class WatchedDaemon {
  final String name;
  private final Path folder;
  private final URI metrics;
  private final Process process;
  private long residentKib;

  /** Starts the peer in the folder of this name. */
  WatchedDaemon(Path folder, String name, int heapMib) throws IOException {
    this.folder = folder;
    this.name = name;
    PeerFile peer = PeerFile.read(folder.resolve(name));
    int port = peer.monitor() == null ? 0 : peer.monitor().getPort();
    metrics = URI.create("http://127.0.0.1:" + port + "/metrics");
    process =
        SepiaProcesses.start(
            folder,
            name,
            peer.role() + " --config " + name,
            "-Xmx" + heapMib + "m",
            "-Xlog:gc:" + name + ".gc");
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
  }

  /** The verifications and computations that it has begun. */
  long attempts() throws IOException {
    checkState(process.isAlive(), "%s has stopped; see %s.log.", name, name);
    try (InputStream in = metrics.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return largest(
          "(?m)^sepia_privacy_attempts_total (\\d+)", new String(in.readAllBytes(), UTF_8));
    }
  }

  /** Ends it with SIGKILL. */
  void kill() throws IOException, InterruptedException {
    try {
      Path status = Path.of("/proc/" + process.pid() + "/status");
      if (process.isAlive() && Files.exists(status)) {
        residentKib = largest("VmHWM:\\s+(\\d+)", Files.readString(status));
      }
    } finally {
      process.destroyForcibly().waitFor();
    }
  }

  /** Once it is killed; 0 where the system does not tell. */
  long peakResidentMib() {
    return residentKib >> 10;
  }

  /** An upper bound on what was live, since a young collection leaves the old garbage. */
  long peakHeapMib() throws IOException {
    return largest("->(\\d+)M", Files.readString(folder.resolve(name + ".gc")));
  }

  private static long largest(String number, String text) {
    return Pattern.compile(number)
        .matcher(text)
        .results()
        .mapToLong(match -> Long.parseLong(match.group(1)))
        .max()
        .orElse(0);
  }
}
