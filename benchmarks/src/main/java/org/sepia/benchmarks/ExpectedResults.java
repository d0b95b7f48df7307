package org.sepia.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocols.Correlate;
import org.sepia.protocols.Distinct;
import org.sepia.protocols.Entropy;
import org.sepia.protocols.SetOperation;
import org.sepia.protocols.Sum;
import org.sepia.protocols.TopK;

/** Checks a benchmark's result against the same computation without secrecy. */
final class ExpectedResults {
  private ExpectedResults() {}

  /**
   * A few words on how the result compares.
   *
   * @throws IllegalStateException if an exact one is wrong, or an estimate more than 1% off
   */
  static String check(Job job, List<Input> inputs, Object result) {
    if (result instanceof Sum.Totals sum) {
      return exact(sum.values().equals(Longs.asList(totals(inputs))));
    } else if (result instanceof Distinct.Count distinct) {
      long count =
          distinct.exact()
              ? Arrays.stream(totals(inputs)).filter(x -> x > 0).count()
              : weights(inputs).size();
      return distinct.exact()
          ? exact(distinct.count() == count)
          : estimate((double) distinct.count() / count);
    } else if (result instanceof Entropy.Value entropy && entropy.q() == 1) {
      long[] bins = totals(inputs);
      double total = Arrays.stream(bins).asDoubleStream().sum();
      double bits =
          Arrays.stream(bins)
                  .filter(bin -> bin > 0)
                  .mapToDouble(bin -> bin * Math.log(total / bin))
                  .sum()
              / total
              / Math.log(2);
      double error = entropy.entropy().orElseThrow() - bits;
      checkState(Math.abs(error) <= 0.001, "The entropy is off by %s bits.", error);
      return String.format(Locale.ROOT, "off by %+.4f bit", error);
    } else if (result instanceof Entropy.Value entropy) {
      long[] bins = entropy.exact() ? totals(inputs) : Longs.toArray(weights(inputs).values());
      double total = Arrays.stream(bins).asDoubleStream().sum();
      double collision = Arrays.stream(bins).mapToDouble(bin -> Math.pow(bin / total, 2)).sum();
      double found = 1 - entropy.entropy().orElseThrow();
      // An estimate is judged on 1 - H, of which 1% is much less than 1% of H.
      return entropy.exact()
          ? exact(Math.abs(found - collision) < 1e-12)
          : estimate(found / collision);
    }
    Map<Key, Long> weights = weights(inputs);
    Map<Key, Integer> reports = new HashMap<>();
    inputs.forEach(
        input -> input.events().keySet().forEach(key -> reports.merge(key, 1, Integer::sum)));
    if (result instanceof Correlate.Revealed revealed) {
      weights.keySet().removeIf(key -> reports.getOrDefault(key, 0) < job.get(Correlate.MIN_PEERS));
      Map<Key, @Nullable Long> found = new HashMap<>();
      revealed.events().forEach(event -> found.put(event.key(), event.weight()));
      return exact(
          !found.isEmpty() && found.size() == revealed.events().size() && found.equals(weights));
    } else if (result instanceof TopK.Ranking ranking) {
      Stream<TopK.Item> all =
          weights.entrySet().stream().map(e -> new TopK.Item(e.getKey(), e.getValue()));
      Comparator<TopK.Item> order =
          Comparator.comparingLong(TopK.Item::weight).reversed().thenComparing(TopK.Item::key);
      return exact(all.sorted(order).limit(job.get(TopK.K)).toList().equals(ranking.items()));
    }
    return exact(
        reports.keySet().stream().sorted().toList().equals(((SetOperation.Members) result).keys()));
  }

  private static String exact(boolean same) {
    checkState(same, "The result differs from the cleartext's.");
    return "exact";
  }

  private static String estimate(double ratio) {
    checkState(Math.abs(ratio - 1) <= 0.01, "The estimate is %s times the truth.", ratio);
    return String.format(Locale.ROOT, "off by %+.2f%%", 100 * (ratio - 1));
  }

  private static long[] totals(List<Input> inputs) {
    long[] totals = new long[inputs.get(0).size()];
    for (Input input : inputs) {
      long[] values = input.values();
      Arrays.setAll(totals, i -> totals[i] + values[i]);
    }
    return totals;
  }

  private static Map<Key, Long> weights(List<Input> inputs) {
    Map<Key, Long> weights = new HashMap<>();
    inputs.forEach(
        input -> input.events().forEach((key, weight) -> weights.merge(key, weight, Long::sum)));
    return weights;
  }
}
