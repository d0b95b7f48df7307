package org.sepia.inputpeer.internal.summary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;

class KeyedSampleTest {
  private static KeyedSample sample(int limit, int keys, int repeats, long seed) {
    KeyedSample sample =
        new KeyedSample(
            Job.of(2, Bounds.events(limit, 9, new KeyFormat(Set.of(Key.Kind.IPV4), 32))),
            key -> key.value().testBit(0));
    List<Integer> order = new ArrayList<>(IntStream.range(0, keys * repeats).boxed().toList());
    Collections.shuffle(order, new Random(seed));
    order.forEach(n -> sample.add(KeyBytes.of(Key.ipv4(n % keys)), 1));
    return sample;
  }

  @Test
  void keepsTheSameWantedKeysWithExactWeightsInAnyOrder() {
    KeyedSample sample = sample(5000, 60_000, 3, 1);
    Map<Key, Long> kept = sample.drain().events();
    assertThat(kept).hasSize(5000).isEqualTo(sample(5000, 60_000, 3, 2).drain().events());
    assertThat(kept.keySet()).allMatch(key -> key.value().testBit(0));
    assertThat(Set.copyOf(kept.values())).containsOnly(3L);
    assertThat(sample.estimate().orElseThrow()).isBetween(28_500L, 31_500L);
  }

  @Test
  void leavesNothingOutOfExactlyAsManyAsItTakes() {
    KeyedSample sample = sample(50, 100, 2, 1);
    assertThat(sample.drain().size()).isEqualTo(50);
    assertThat(sample.estimate()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0",
        "443",
        "0.0.0.0",
        "255.0.2.1",
        "::",
        "ffff::1",
        "::ffff:192.0.2.1",
        "192.0.2.0/24",
        "[2001:db8::1]:443",
        "007",
        "größe"
      })
  void aKeyComesBackFromItsBytes(String text) {
    assertThat(KeyBytes.key(KeyBytes.of(Key.parse(text)))).isEqualTo(Key.parse(text));
  }

  @Test
  void benignEntriesCoverWhatLiesWithinThemInAnySpelling() {
    BenignKeys benign =
        new BenignKeys(
            List.of("8.8.8[.]8", "192.0.2.0/24", "2001:db8::/32", "Resolver.Example.", "53"));
    assertThat(
            Stream.of(
                    "8.8.8.8",
                    "8.8.8.8:53",
                    "192.0.2.9",
                    "192.0.2.128/25",
                    "2001:db8::9",
                    "resolver.example",
                    "53")
                .map(Key::parse))
        .allMatch(benign::covers);
    assertThat(
            Stream.of("8.8.8.9", "192.0.0.0/16", "::8.8.8.8", "a.resolver.example", "54")
                .map(Key::parse))
        .noneMatch(benign::covers);
    assertThatThrownBy(() -> new BenignKeys(List.of("192.0.2.0/33")))
        .hasMessageContaining("is no address or prefix");
  }
}
