package org.sepia.capture.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;

class FlowFilterTest {
  private final FlowRecord flow = new FlowRecord();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          proto udp and            | 14 | ends too soon
          proto udp port 53        | 11 | "port" does not belong here
          udp                      |  1 | write "proto udp"
          proto quic               |  7 | a protocol's number
          dst port 65536           | 10 | from 0 to 65535
          port -1                  |  6 | a whole number
          port != 53               |  6 | "not" before the condition
          bytes > 99999999999g     |  9 | out of range
          (proto tcp               | 11 | ")"
          proto tcp)               | 10 | brackets in pairs
          port in [ 1 2            | 14 | close the list
          port in [ ]              | 11 | a whole number
          host example.org         |  6 | names are not looked up
          net 192.0.2.0/33         |  5 | an address or prefix
          net 192.0.2.0 255.0.255.0| 15 | a netmask
          flags SZ                 |  7 | TCP flags
          ipv4 and vlan 7          | 10 | "vlan" is not supported
          src geo CH               |  5 | "geo" is not supported
          out bytes > 1            |  5 | "out bytes" is not supported
          dst tos 1                |  5 | "dst tos" is not supported
          @include list            |  1 | "@" is not supported
          """)
  void anErrorPointsAtItsPlace(String filter, int character, String message) {
    assertThatThrownBy(() -> FlowFilter.parse(filter))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("Filter, character " + character + ": ")
        .hasMessageContaining(message);
  }

  @Test
  void anEmptyFilterSelectsEverything() throws Exception {
    assertThat(FlowFilter.parse(" # nothing\n").matches(flow)).isTrue();
  }

  @Test
  void nestingAndLengthAreBounded() throws Exception {
    assertThat(FlowFilter.parse("(".repeat(100) + "any" + ")".repeat(100)).matches(flow)).isTrue();
    assertThatThrownBy(() -> FlowFilter.parse("(".repeat(101) + "any" + ")".repeat(101)))
        .hasMessageContaining("more than 100 deep");
    assertThatThrownBy(() -> FlowFilter.parse("not ".repeat(50_000) + "any"))
        .hasMessageContaining("more than 100 deep");
    assertThatThrownBy(() -> FlowFilter.parse(" ".repeat(1_000_001)))
        .hasMessageContaining("longer than");
  }

  @Test
  void aLongChainDoesNotExhaustTheStack() throws Exception {
    assertThat(FlowFilter.parse("port 1 or ".repeat(50_000) + "port 0").matches(flow)).isTrue();
  }

  @Test
  void notIsPlainNegationEvenOfSeveralFlags() throws Exception {
    flow.protocol = FlowRecord.TCP;
    flow.tcpFlags = 0x02;
    assertThat(FlowFilter.parse("not flags SA").matches(flow)).isTrue();
  }

  @Test
  void aPrefixMatchesOnlyItsOwnFamily() throws Exception {
    flow.ipVersion = 4;
    assertThat(FlowFilter.parse("net 0.0.0.0/0").matches(flow)).isTrue();
    assertThat(FlowFilter.parse("net ::/0").matches(flow)).isFalse();
  }

  @Test
  void icmpTypeAndCodeHaveBothSpellings() throws Exception {
    flow.protocol = FlowRecord.ICMPV6;
    flow.dstPort = 0x0104;
    assertThat(FlowFilter.parse("icmp type 1 and icmp-code 4").matches(flow)).isTrue();
    assertThat(FlowFilter.parse("icmp-type 4 or icmp code 1").matches(flow)).isFalse();
  }

  @Property(seed = "5", tries = 3000)
  void anyRunOfWordsIsAFilterOrASentence(@ForAll("words") List<String> words) {
    String text = String.join(" ", words);
    try {
      boolean matches = FlowFilter.parse(text).matches(flow);
      assertThat(FlowFilter.parse("not (" + text + ")").matches(flow)).isEqualTo(!matches);
    } catch (BadInputException e) {
      assertThat(e.getMessage()).matches("Filter, character \\d+: .+; .+\\.");
    }
  }

  @Provide
  Arbitrary<List<String>> words() {
    String words =
        "src dst and or not ( ) [ ] , in if port net ip 1 1k 10/8 :: < flags icmp type tos";
    return Arbitraries.of(words.split(" ")).list().ofMinSize(1).ofMaxSize(6);
  }
}
