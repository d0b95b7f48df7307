package org.sepia.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.sepia.local.internal.loopback.LocalRun;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;

/**
 * Runs the workloads whose names match a pattern, and prints a table of their median passes. A pass
 * is a fresh JVM with no warm-up, in which all its peers run over TLS on loopback.
 */
public final class Workloads {
  private static final String CHILD = "--run";
  private static final int PASSES = 3;

  /** Seconds of the window and of the whole process, and the row's cells between them. */
  private record Pass(double window, String cells, double process) {}

  private Workloads() {}

  /** Takes a regular expression, or nothing for all workloads. */
  public static void main(String[] args) throws IOException, InterruptedException {
    List<Workload> all = Workload.all();
    if (args.length == 2 && args[0].equals(CHILD)) {
      System.out.print(run(all.get(Integer.parseInt(args[1]))));
      return;
    }
    Pattern wanted = Pattern.compile(String.join(" ", args));
    System.out.println(
        "| Workload | Window | Rounds | Sent by a privacy peer | Result | Process |");
    System.out.println("|---|---|---|---|---|---|");
    for (int i = 0; i < all.size(); i++) {
      if (wanted.matcher(all.get(i).name()).find()) {
        System.out.println(row(all.get(i), i));
      }
    }
  }

  private static String row(Workload workload, int index) throws IOException, InterruptedException {
    List<Pass> passes = new ArrayList<>();
    while (passes.size() < PASSES) {
      passes.add(fork(workload, index));
    }
    passes.sort(Comparator.comparingDouble(Pass::window));
    Pass median = passes.get(PASSES / 2);
    return String.format(
        Locale.ROOT,
        "| %s | %.1f s (%.1f to %.1f) | %s | %.1f s |",
        workload.name(),
        median.window(),
        passes.get(0).window(),
        passes.get(PASSES - 1).window(),
        median.cells(),
        median.process());
  }

  private static Pass fork(Workload workload, int index) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:+UseParallelGC", "-Xmx" + workload.heapGigabytes() + "g"));
    command.add("-XX:MetaspaceSize=96m"); // as the launcher has it
    command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=error");
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(Workloads.class.getName(), CHILD, Integer.toString(index)));
    long start = System.nanoTime();
    Process child =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    List<String> cells =
        Splitter.on(" | ")
            .limit(2)
            .splitToList(new String(child.getInputStream().readAllBytes(), UTF_8));
    checkState(child.waitFor() == 0, "The workload '%s' failed.", workload.name());
    return new Pass(
        Double.parseDouble(cells.get(0)), cells.get(1), (System.nanoTime() - start) / 1e9);
  }

  static String run(Workload workload) {
    List<Input> inputs = workload.inputs().get();
    Map<String, Input> named = new LinkedHashMap<>();
    inputs.forEach(input -> named.put("network-" + (1001 + named.size()), input));
    Job job = workload.job();
    LocalRun<?> run =
        LocalRun.of(workload.protocol(), job, named, workload.roundTrip(), federation -> {});
    return String.format(
        Locale.ROOT,
        "%.3f | %d | %.1f MB | %s",
        run.elapsed().toNanos() / 1e9,
        run.result().cost().rounds(),
        run.result().cost().bytes() / 1e6,
        ExpectedResults.check(job, inputs, run.result().value()));
  }
}
