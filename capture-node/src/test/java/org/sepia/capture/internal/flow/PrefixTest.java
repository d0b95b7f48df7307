package org.sepia.capture.internal.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;

class PrefixTest {
  @ParameterizedTest
  @CsvSource({
    "192.0.2.77/24, 192.0.2.0/24",
    "192.0.2.77, 192.0.2.77/32",
    "203.0.113.9/0, 0.0.0.0/0",
    "2001:0DB8:0:0:ffff::1/65, 2001:db8:0:0:8000::/65",
    "2001:db8:1:2:3::/64, 2001:db8:1:2::/64",
    "::ffff:192.0.2.9/120, ::ffff:192.0.2.0/120",
    "::/0, ::/0"
  })
  void printsInCanonicalFormWithoutHostBits(String text, String canonical) throws Exception {
    assertThat(Prefix.parse(text)).hasToString(canonical);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "example.org", "192.0.2.0/33", "192.0.2", "::/129", "fe80::1%lo"})
  void refusesWhatIsNotAPrefix(String text) {
    assertThatThrownBy(() -> Prefix.parse(text)).isInstanceOf(BadInputException.class);
  }

  @Property(seed = "11", tries = 200)
  void aSetHoldsExactlyTheAddressesOfItsPrefixes(@ForAll long seed, @ForAll boolean ipv6) {
    Random random = new Random(seed);
    int version = ipv6 ? 6 : 4;
    int width = ipv6 ? 128 : 32;
    List<Prefix> prefixes = new ArrayList<>();
    for (int i = random.nextInt(12); i > 0; i--) {
      FlowRecord at = crowdedAddress(random, version);
      prefixes.add(new Prefix(version, at.srcHigh, at.srcLow, 1 + random.nextInt(width)));
    }
    PrefixSet set = new PrefixSet(prefixes);
    for (int i = 0; i < 50; i++) {
      FlowRecord flow = crowdedAddress(random, version);
      BigInteger address = number(flow.srcHigh, flow.srcLow);
      boolean expected =
          prefixes.stream()
              .anyMatch(
                  p -> number(p.high(), p.low()).xor(address).bitLength() <= width - p.length());
      assertThat(set.containsSource(flow)).isEqualTo(expected);
      flow.ipVersion = ipv6 ? 4 : 6;
      assertThat(set.containsSource(flow)).isFalse();
    }
  }

  /** Few bits vary, the sign bits among them, so that prefixes nest and addresses hit. */
  private static FlowRecord crowdedAddress(Random random, int version) {
    FlowRecord flow = new FlowRecord();
    flow.ipVersion = version;
    flow.srcHigh = version == 6 ? random.nextLong() & 0xc000_0000_0000_0001L : 0;
    flow.srcLow = random.nextLong() & (version == 6 ? 0x8000_0000_0000_0101L : 0xc001_0101L);
    return flow;
  }

  private static BigInteger number(long high, long low) {
    return new BigInteger(String.format("%016x%016x", high, low), 16);
  }
}
