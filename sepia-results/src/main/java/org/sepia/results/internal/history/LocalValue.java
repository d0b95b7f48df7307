package org.sepia.results.internal.history;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.protocol.Input;
import org.sepia.results.internal.analysis.StoredTerms;

/**
 * As much of a job's input as is needed to set it beside the result. It is private, and kept only
 * until the window has ended.
 *
 * @param statistic an entropy or a distinct count, if the job is one and it is defined
 * @param vector a sum's input
 * @param weights the reported keys of a job that reveals keys
 */
public record LocalValue(@Nullable Double statistic, List<Long> vector, Map<String, Long> weights) {
  /** Of the input as it is shared, after any clipping. */
  public static LocalValue of(Batch batch, JobTerms job, Input input) {
    StoredTerms terms = StoredTerms.of(batch.edition(), job);
    return switch (Shape.of(terms)) {
      case POSITIONS, HISTOGRAM -> new LocalValue(null, Longs.asList(input.values()), Map.of());
      case ENTROPY ->
          number(entropy(input, Integer.parseInt(terms.settings().getOrDefault("options.q", "2"))));
      case DISTINCT ->
          number(
              (double)
                  (input.kind() == Input.Kind.EVENTS
                      ? input.size()
                      : amounts(input).filter(amount -> amount > 0).count()));
      case EVENTS -> {
        Map<String, Long> weights = new HashMap<>();
        input.events().forEach((key, weight) -> weights.put(key.toString(), weight));
        yield new LocalValue(null, List.of(), weights);
      }
      case NONE -> number(null);
    };
  }

  private static LocalValue number(@Nullable Double statistic) {
    return new LocalValue(statistic, List.of(), Map.of());
  }

  private static @Nullable Double entropy(Input input, int q) {
    double total = amounts(input).asDoubleStream().sum();
    if (total == 0) {
      return null;
    }
    double sigma = amounts(input).filter(x -> x > 0).mapToDouble(x -> Math.pow(x / total, q)).sum();
    return (1 - sigma) / (q - 1);
  }

  private static LongStream amounts(Input input) {
    return input.kind() == Input.Kind.VECTOR
        ? Arrays.stream(input.values())
        : input.events().values().stream().mapToLong(Long::longValue);
  }

  @Override
  public String toString() {
    return "LocalValue";
  }
}
