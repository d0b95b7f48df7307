package org.sepia.inputpeer.internal.summary;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.sepia.protocol.Key;

class HeavyKeysTest {
  private static Map<Key, Long> weights(HeavyKeys table) {
    return table.events().events();
  }

  @Property(seed = "14", tries = 200)
  void everyWeightIsWithinTheStatedErrorOfTheExactCount(@ForAll long seed) {
    Random random = new Random(seed);
    int most = 2 + random.nextInt(100);
    int domain = 1 + random.nextInt(2000);
    int heaviest = 1 + random.nextInt(random.nextBoolean() ? 2 : 1000);
    HeavyKeys table = HeavyKeys.ofKeys();
    table.limitKeys(most);
    Map<Key, Long> exact = new HashMap<>();
    long total = 0;
    for (int i = 0; i < 3000; i++) {
      Key key = Key.of((long) Math.pow(domain, random.nextDouble()));
      long weight = random.nextInt(heaviest + 1);
      table.add(key, weight);
      exact.merge(key, weight, Long::sum);
      total += weight;
    }

    Map<Key, Long> kept = weights(table);
    assertThat(kept).hasSizeLessThanOrEqualTo(most);
    assertThat(exact.keySet()).containsAll(kept.keySet());
    assertThat(table.error()).isLessThanOrEqualTo(2 * total / (most + 1));
    exact.forEach(
        (key, weight) ->
            assertThat(kept.getOrDefault(key, 0L)).isBetween(weight - table.error(), weight));
    assertThat(table.loss("x").isPresent()).isEqualTo(exact.size() > most);
  }

  /** Keeping just the heaviest half would drop the late key each time, with all of its weight. */
  @Test
  void aLateAndSlowKeyOvertakesEarlierOnes() {
    HeavyKeys table = HeavyKeys.ofKeys();
    table.limitKeys(100);
    for (int i = 1; i <= 50; i++) {
      table.add(Key.of(i), 20);
    }
    for (int i = 0; i < 10_000; i++) {
      table.add(Key.of(i % 5 == 0 ? 0 : 100 + i), 1);
    }

    assertThat(weights(table).get(Key.of(0))).isBetween(1800L, 2000L);
  }

  @Test
  void aFloodOfLongKeysInOneTableLeavesASmallTableExact() {
    HeavyKeys flooded = HeavyKeys.ofKeys();
    HeavyKeys quiet = HeavyKeys.ofKeys();
    KeyBudget budget = new KeyBudget(100_000);
    budget.cover(List.of(flooded, quiet));
    for (int i = 0; i < 5000; i++) {
      flooded.add(Key.parse("x".repeat(1000) + i), 1);
      quiet.add(Key.of(i % 100), 1);
      assertThat(1000L * flooded.size()).isLessThan(100_000);
    }

    assertThat(budget.dropped()).isEqualTo(5000L - flooded.size());
    assertThat(quiet.loss("quiet")).isEmpty();
    assertThat(weights(quiet).values()).hasSize(100).containsOnly(50L);
  }

  @Property(seed = "15", tries = 30)
  void keysOfEveryKindComeBackInTheirOrderWithTheirSums(@ForAll long seed) {
    Random random = new Random(seed);
    HeavyKeys table = HeavyKeys.ofKeys();
    Map<Key, Long> exact = new LinkedHashMap<>();
    for (int i = 0; i < 2000; i++) {
      int n = random.nextInt(250);
      List<String> spellings =
          List.of(
              "" + n,
              "9".repeat(1 + n),
              "255.0.0." + n,
              "ffff::" + n,
              "::ffff:0.0.0." + n,
              "10.0.0.0/" + n % 33,
              "[::1]:" + n,
              "\uffe5x".repeat(1 + n));
      Key key = Key.parse(spellings.get(random.nextInt(spellings.size())));
      table.add(key, i);
      exact.merge(key, (long) i, Long::sum);
    }
    assertThat(table.drain(key -> true).events()).containsExactlyEntriesOf(exact);
    assertThat(table.size()).isZero();
  }
}
