package org.sepia.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyTest {
  @ParameterizedTest
  @CsvSource({
    "0,INTEGER,0",
    "18446744073709551616,INTEGER,18446744073709551616",
    "007,TEXT,007",
    "192.0.2.1,IPV4,192.0.2.1",
    "192.0.2.256,TEXT,192.0.2.256",
    "2001:0DB8:0:0:1:0:0:1,IPV6,2001:db8::1:0:0:1",
    "2001:db8:0:1:1:1:1:1,IPV6,2001:db8:0:1:1:1:1:1",
    "::,IPV6,::",
    "::FFFF:c000:201,IPV6,::ffff:192.0.2.1",
    "fe80::1%eth0,TEXT,fe80::1%eth0",
    "192.0.2.0/24,IPV4_PREFIX,192.0.2.0/24",
    "192.0.2.0/33,TEXT,192.0.2.0/33",
    "2001:DB8::/128,IPV6_PREFIX,2001:db8::/128",
    "192.0.2.1:65535,IPV4_PORT,192.0.2.1:65535",
    "[2001:db8:0::1]:443,IPV6_PORT,[2001:db8::1]:443",
    "localhost,TEXT,localhost",
    "über.example,TEXT,über.example"
  })
  void aKeyIsReadEncodedAndPrintedCanonically(String written, Key.Kind kind, String printed) {
    Key key = Key.parse(written);
    KeyFormat format = KeyFormat.fitting(List.of(key, Key.of(1), Key.ipv6(1, 1)));
    assertThat(key.kind()).isEqualTo(kind);
    assertThat(format.encode(key).bitLength()).isLessThanOrEqualTo(format.bits());
    assertThat(format.decode(format.encode(key))).isEqualTo(key).hasToString(printed);
  }

  @Test
  void keysOfDifferentKindsWithOneValueStayApart() {
    List<Key> keys =
        Stream.of("97", "0.0.0.97", "::61", "a", "0.0.0.0:97").map(Key::parse).toList();
    assertThat(keys.stream().map(KeyFormat.fitting(keys)::encode)).doesNotHaveDuplicates();
  }

  @Test
  void aNumberThatIsNoKeyIsShownAsSuch() {
    KeyFormat format = new KeyFormat(Set.of(Key.Kind.IPV4, Key.Kind.IPV6), 128);
    assertThat(format.decode(BigInteger.ONE.shiftLeft(32))).hasToString("invalid key 0x100000000");
    assertThat(format.decode(BigInteger.ONE.shiftLeft(129)).toString()).startsWith("invalid key");
  }

  @Test
  void textCannotPassForAnAddress() {
    KeyFormat format = new KeyFormat(Set.of(Key.Kind.IPV4, Key.Kind.TEXT), 128);
    BigInteger forged = new BigInteger(1, "192.0.2.1".getBytes(UTF_8)).setBit(128);
    assertThat(format.decode(forged).toString()).startsWith("invalid key");
  }

  @Test
  void emptyOverlongAndNulKeysAreRefused() {
    for (String text : List.of("", "\0a", "x".repeat(Key.MAX_BYTES + 1))) {
      assertThatThrownBy(() -> Key.parse(text)).isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void aMalformedKeyIsNoTextThatAnHonestPeerCouldShare() {
    for (int bits : new int[] {8, 127, 128, 135, 512, 8 * Key.MAX_BYTES}) {
      KeyFormat format = new KeyFormat(Set.of(Key.Kind.TEXT), bits);
      BigInteger notUtf8 = BigInteger.valueOf(0xff);

      assertThat(format.tryDecode(notUtf8)).isEmpty();
      assertThat(format.decode(notUtf8).toString()).matches("invalid key 0x0*ff");
      assertThat(format.admits(format.decode(notUtf8))).isFalse();
    }
    KeyFormat format = new KeyFormat(Set.of(Key.Kind.TEXT), 512);
    Key honest = Key.parse("invalid key 0xff");
    assertThat(format.tryDecode(format.encode(honest))).contains(honest);
  }
}
