package org.sepia.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;

/** A program that has run to its end, with what it wrote to either stream. */
record TimedProcess(double seconds, double cpuSeconds, String output) {
  static TimedProcess run(Path folder, String... command) throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    double cpu = childrensCpuSeconds();
    long start = System.nanoTime();
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    checkState(process.waitFor() == 0, "%s failed: %s", command[0], output);
    return new TimedProcess((System.nanoTime() - start) / 1e9, childrensCpuSeconds() - cpu, output);
  }

  static TimedProcess median(List<TimedProcess> passes) {
    return passes.stream()
        .sorted(Comparator.comparingDouble(TimedProcess::seconds))
        .toList()
        .get(passes.size() / 2);
  }

  private static double childrensCpuSeconds() throws IOException {
    List<String> fields =
        Splitter.on(' ').splitToList(Files.readString(Path.of("/proc/self/stat")));
    return (Double.parseDouble(fields.get(15)) + Double.parseDouble(fields.get(16))) / 100;
  }
}
