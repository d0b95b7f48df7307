package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.cache.CacheSimulation;
import org.sepia.capture.internal.cache.CacheSimulation.CacheOutcome;
import org.sepia.capture.internal.cache.CacheStrategy;
import org.sepia.capture.internal.cache.Popularity;
import org.sepia.capture.internal.cache.RequestTrace;
import org.sepia.cli.internal.output.CacheFindings;
import org.sepia.cli.internal.output.CachePage;
import org.sepia.cli.internal.output.Progress;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.results.internal.store.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia cache}. */
@Command(
    name = "cache",
    description = "Replay access logs through caches, to see if one would pay. Nothing is shared.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  sepia cache a/access.log --size 100MB,1GB",
      "  sepia cache a/access.log --strategy chunks --store-on 2 --out cache.html"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class CacheCommand implements Callable<Void> {
  @ParentCommand Sepia sepia;

  @Parameters(
      paramLabel = "LOG",
      arity = "1..*",
      description =
          "Logs of nginx, Apache or Squid, or tables of time,object,bytes; - is standard input.")
  List<Path> logs = new ArrayList<>();

  @Option(
      names = "--size",
      paramLabel = "BYTES",
      split = ",",
      converter = ByteSizeParser.class,
      description = "The caches to try (default: several, up to one that holds everything).")
  List<Long> sizes = new ArrayList<>();

  @Option(
      names = "--strategy",
      paramLabel = "whole|chunks",
      description =
          "Fetch and store whole objects (the default), or the chunks that are asked for.")
  String strategyName = "whole";

  @Option(
      names = "--chunk-size",
      paramLabel = "BYTES",
      converter = ByteSizeParser.class,
      description = "Of a chunk (default: a hundredth of its object, and at least 4KiB).")
  @Nullable Long chunkSize;

  @Option(
      names = "--store-on",
      paramLabel = "K",
      description = "Store a chunk on its K-th request (default: 1).")
  @Nullable Integer storeOn;

  @Option(
      names = {"-o", "--out"},
      paramLabel = "FILE",
      description = "Draw the curves in this page, which is written or replaced.")
  @Nullable Path out;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public @Nullable Void call() throws BadInputException {
    CacheStrategy strategy = strategy();
    Path page = out == null ? null : ReportCommand.destination(out);
    CacheFindings found;
    try (Progress progress = new Progress(sepia.terminal)) {
      progress.show(() -> "Replaying");
      try (RequestTrace trace = RequestTrace.read(logs)) {
        trace.warnings().forEach(sepia.terminal::warn);
        found =
            new CacheFindings(
                trace.requests(),
                trace.requestedBytes(),
                trace.objectCount(),
                trace.objectBytes(),
                strategyName,
                CacheSimulation.run(trace, strategy, sizes.isEmpty() ? usualSizes(trace) : sizes),
                Popularity.classes(trace),
                Popularity.timings(trace),
                Popularity.heaviest(trace));
        if (page != null) {
          PrivateFiles.write(
              page, CachePage.html(found, curves(trace, strategy, found)).getBytes(UTF_8));
        }
      }
    }
    sepia.terminal.print(json ? Json.line(found) : found.text());
    return null;
  }

  private CacheStrategy strategy() throws BadInputException {
    OptionRange.check("--store-on", storeOn, 1, CacheStrategy.Chunks.LATEST_STORE);
    if (strategyName.equals("chunks")) {
      return new CacheStrategy.Chunks(
          Objects.requireNonNullElse(chunkSize, 0L), Objects.requireNonNullElse(storeOn, 1));
    }
    if (!strategyName.equals("whole")) {
      throw new BadInputException(
          "Option --strategy", "there is no such strategy", "use whole or chunks");
    }
    if (chunkSize != null || storeOn != null) {
      throw new BadInputException(
          chunkSize != null ? "Option --chunk-size" : "Option --store-on",
          "it applies to chunks",
          "add --strategy chunks");
    }
    return new CacheStrategy.WholeObjects();
  }

  /** Round sizes over three decades, and then one that holds everything. */
  private static List<Long> usualSizes(RequestTrace trace) {
    long all = trace.objectBytes();
    LongStream round =
        LongStream.iterate(1, power -> 10 * power)
            .limit(19)
            .flatMap(power -> LongStream.of(power, 3 * power))
            .filter(size -> size >= all / 1000 && size < all);
    return LongStream.concat(round, LongStream.of(all)).boxed().toList();
  }

  /** Two or three sizes make no curve, and chunks are best seen beside whole objects. */
  private Map<String, List<CacheOutcome>> curves(
      RequestTrace trace, CacheStrategy strategy, CacheFindings found) throws BadInputException {
    List<CacheOutcome> chosen = new ArrayList<>(found.sizes());
    if (!sizes.isEmpty()) {
      chosen.addAll(CacheSimulation.run(trace, strategy, usualSizes(trace)));
      chosen.sort(Comparator.comparingLong(CacheOutcome::bytes));
    }
    if (strategy instanceof CacheStrategy.WholeObjects) {
      return Map.of("whole objects", chosen);
    }
    List<Long> drawn = chosen.stream().map(CacheOutcome::bytes).toList();
    return ImmutableMap.of(
        "chunks",
        chosen,
        "whole objects",
        CacheSimulation.run(trace, new CacheStrategy.WholeObjects(), drawn));
  }
}
