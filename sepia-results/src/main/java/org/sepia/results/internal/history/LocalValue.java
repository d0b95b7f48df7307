package org.sepia.results.internal.history;

import com.google.common.collect.Iterators;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.ResultType.Kind;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.store.TypedResult;

/**
 * As much of a job's input as is needed to set it beside the result. It is private, and kept only
 * until the window has ended.
 *
 * @param statistic a scalar, in a value that 1.0.0 stored
 * @param vector the protocol's {@link Protocol#localValue}
 * @param weights the reported keys of a job that may reveal keys
 */
public record LocalValue(
    @Nullable Double statistic, List<Double> vector, Map<String, Long> weights) {
  /** Of the input as it is shared, after any clipping. */
  public static LocalValue of(JobTerms terms, Input input) {
    Protocol<?> protocol = terms.layout().protocol();
    Job job = terms.layout().job();
    Map<String, Long> weights = Map.of();
    if (input.kind() == Input.Kind.EVENTS
        && TypedResult.shape(protocol, job).map(shape -> shape.kind() == Kind.ROWS).orElse(true)) {
      weights = spelled(input.events());
    }
    return new LocalValue(null, TypedResult.local(protocol, job, input), weights);
  }

  /** A view, since it is only written out, and millions of strings would be held until then. */
  private static Map<String, Long> spelled(Map<Key, Long> events) {
    return new AbstractMap<>() {
      @Override
      public Set<Entry<String, Long>> entrySet() {
        return new AbstractSet<>() {
          @Override
          public Iterator<Entry<String, Long>> iterator() {
            return Iterators.transform(
                events.entrySet().iterator(),
                event -> Map.entry(event.getKey().toString(), event.getValue()));
          }

          @Override
          public int size() {
            return events.size();
          }
        };
      }
    };
  }

  /** Our scalars or vector, or none. For the size of a set, 1.0.0 stored our keys. */
  List<Double> numbers(StoredTerms terms) {
    if (statistic != null) {
      return List.of(statistic);
    }
    return vector.isEmpty() && !weights.isEmpty() && terms.shape().count()
        ? List.of((double) weights.size())
        : vector;
  }

  @Override
  public String toString() {
    return "LocalValue";
  }
}
