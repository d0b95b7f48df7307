package org.sepia.local.internal;

import java.nio.file.Files;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.source.Source;
import org.sepia.inputpeer.internal.summary.Feature;
import org.sepia.inputpeer.internal.summary.KeyBudget;
import org.sepia.inputpeer.internal.summary.Summary;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/**
 * Reads all the inputs of a local run in one shape. Where a protocol takes both, vectors come first
 * because they give exact results.
 */
public final class InputFiles {
  private static final int AS_BINS = 1 << 16;

  private final List<InputFile> files;
  private final Consumer<InputFile> onStart;
  private final Reducer reducer;

  /** Sees each table of events as soon as it is read. */
  @FunctionalInterface
  public interface Reducer {
    /** Returns as much of it as the job needs, or refuses a job that is too large already. */
    Summary reduce(InputFile file, Summary table) throws BadInputException;
  }

  /** For files that share a feature; {@code onStart} hears of each as its reading begins. */
  public InputFiles(List<InputFile> files, Consumer<InputFile> onStart, Reducer reducer) {
    this.files = List.copyOf(files);
    this.onStart = onStart;
    this.reducer = reducer;
  }

  /** Each file's summary, in order. They are of one accepted kind, and vectors of one length. */
  public Map<InputFile, Summary> read(Set<Input.Kind> accepted) throws BadInputException {
    if (accepted.size() == 1) {
      return readAll(accepted.iterator().next());
    }
    Feature feature = files.get(0).settings().feature();
    if (feature == null) {
      return files.get(0).settings().table().namesColumns()
              || files.get(0).settings().table().picksKeys()
          ? readAll(Input.Kind.EVENTS)
          : readPlain();
    }
    if (!feature.hasLargeDomain()) {
      return readAll(Input.Kind.VECTOR);
    }
    // Events hold any AS number, so one pass serves both outcomes, and a pipe will do as a file.
    Map<InputFile, Summary> summaries = readAll(Input.Kind.EVENTS);
    if (feature.isAs() && files.get(0).settings().cap() == null && fitBins(summaries.values())) {
      summaries.replaceAll((file, summary) -> binned(summary));
    }
    return summaries;
  }

  private Map<InputFile, Summary> readAll(Input.Kind kind) throws BadInputException {
    Map<InputFile, Summary> summaries = new LinkedHashMap<>();
    int length = 0;
    long memory = KeyBudget.forFiles();
    for (InputFile file : files) {
      onStart.accept(file);
      Summary summary = file.read(kind, memory);
      // A smaller table is no burden, and may yet become a vector.
      if (kind == Input.Kind.EVENTS && (summary.shed() || summary.input().size() > AS_BINS)) {
        summary = reducer.reduce(file, summary);
      }
      memory -= Heap.held(summary.input());
      int size = summary.input().size();
      if (kind == Input.Kind.VECTOR && !summaries.isEmpty() && size != length) {
        throw new BadInputException(
            file.path().toString(),
            "the vector has %s values, but that in %s has %s"
                .formatted(size, files.get(0).path(), length),
            "give every vector the same length");
      }
      length = size;
      summaries.put(file, summary);
    }
    return summaries;
  }

  /**
   * A vector with a typing error is a valid table of integers and words, so only addresses are
   * evidence that tables were meant.
   */
  private Map<InputFile, Summary> readPlain() throws BadInputException {
    try {
      return readAll(Input.Kind.VECTOR);
    } catch (BadInputException notVectors) {
      // A pipe has been drained, and would now read as an empty table.
      if (files.stream().anyMatch(InputFiles::isPipe)) {
        throw notVectors;
      }
      InputFile table =
          files.stream()
              .filter(InputFiles::holdsAddresses)
              .findFirst()
              .orElseThrow(() -> notVectors);
      Map<InputFile, Summary> tables = readAll(Input.Kind.EVENTS);
      for (Map.Entry<InputFile, Summary> other : tables.entrySet()) {
        if (!allAddresses(other.getValue().input())) {
          throw new BadInputException(
              other.getKey().path().toString(),
              "not every row is an address, as in " + table.path(),
              "give only vectors, or only tables of addresses");
        }
      }
      return tables;
    }
  }

  private static boolean isPipe(InputFile file) {
    if (file.path().equals(Source.STANDARD_INPUT)) {
      return true;
    }
    return Files.exists(file.path())
        && !Files.isRegularFile(file.path())
        && !Files.isDirectory(file.path());
  }

  private static boolean holdsAddresses(InputFile file) {
    try {
      Input table = file.read(Input.Kind.EVENTS, KeyBudget.forFiles()).input();
      return table.size() > 0 && allAddresses(table);
    } catch (BadInputException notATable) {
      return false;
    }
  }

  private static boolean allAddresses(Input table) {
    return table.events().keySet().stream()
        .noneMatch(key -> key.kind() == Key.Kind.INTEGER || key.kind() == Key.Kind.TEXT);
  }

  private static boolean fitBins(Collection<Summary> summaries) {
    return summaries.stream().noneMatch(Summary::shed)
        && summaries.stream()
            .flatMap(summary -> summary.input().events().keySet().stream())
            .allMatch(key -> key.value().longValueExact() < AS_BINS);
  }

  private static Summary binned(Summary summary) {
    long[] bins = new long[AS_BINS];
    summary.input().events().forEach((key, weight) -> bins[key.value().intValueExact()] = weight);
    return new Summary(Input.vector(bins), List.of(), summary.warnings());
  }
}
