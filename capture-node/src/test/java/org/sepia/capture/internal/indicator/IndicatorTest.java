package org.sepia.capture.internal.indicator;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.flow.Prefix;

class IndicatorTest {
  /** Members must agree on these for as long as format 2 is in use. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          integer     | 443                      | 443
          ipv4        | 192.0.2.10               | 192.000.002.010~192.0.2.10/32~::ffff:192.0.2.10~::FFFF:c000:20a~::ffff:192.000.002.010/128
          ipv4        | 192.0.2.1                | 192.0.2[.]1~192(.)0{.}2[dot]1~192.0.2 [.] 1~192\\.0\\.2\\.1~[192.0.2.1]~192.0.2.1-192.0.2.1~192.0.2.1/255.255.255.255
          ipv6        | 2001:db8::1              | 2001:0DB8:0:0:0:0:0:0001~2001:db8::1/128~[2001:db8::1]~2001[:]db8[:][:]1
          ipv4-prefix | 198.51.100.0/24          | 198.51.100.7/24~198.51.100.0/255.255.255.0~198.51.100.9 255.255.255.0~198.51.100.0 0.0.0.255~198.051.100.000/024
          ipv4-prefix | 198.51.100.0/24          | 198.51.100.0-198.51.100.255~198.51.100.0 - 198.51.100.255~198.51.100.0-255~198.51.100.*~::ffff:198.51.100.0/120~198.51.100[.]0/24
          ipv4-prefix | 0.0.0.0/0                | 192.0.2.1/0~0.0.0.0-255.255.255.255
          ipv6-prefix | 2001:db8::/112           | 2001:DB8::5/112~2001:db8::-2001:db8::ffff
          range       | 192.0.2.1-192.0.2.9      | 192.000.002.001 - 192.000.002.009~192.0.2.1-9
          ipv4-port   | 192.0.2.1:443            | 192.0.2[.]1[:]443~[::ffff:192.0.2.1]:443~192.000.002.001:0443
          ipv6-port   | [2001:db8::1]:443        | [2001:0DB8::0001]:443
          domain      | bad.example.com          | Bad.Example.COM~bad.example.com.~bad[.]example[.]com~BAD(dot)example.com~bad。example。com~ｂａｄ.example.com
          domain      | xn--bcher-kva.example    | bücher.example~BÜCHER.example.~XN--BCHER-KVA.example~bu\u0308cher[.]example
          domain      | xn--fa-hia.de            | faß.de~Faß.DE
          domain      | xn--e1afmkfd.xn--p1ai    | Пример.РФ
          domain      | _dmarc.-a.example.co.za  | _DMARC.-A.example.co.ZA
          domain      | *.example.org            | *.Example.ORG.
          domain      | example.org:8080         | Example.ORG.:8080
          url         | https://example.com/A?b=C | HTTPS://Example.COM./A?b=C~hxxps://example[.]com/A?b=C~hXXps[://]example.com/A?b=C~hxxps[:]//example.com/A?b=C
          url         | http://example.com/a.exe | hxxp://example.com/a[.]exe~http://example[.]com/a[.]exe
          url         | http://example.com/a[.]b | http://EXAMPLE.com/a[.]b
          url         | ftp://Me@xn--bcher-kva.example:21/ | fxp://Me@Bücher.example:21/
          url         | http://192.0.2.1/Bin     | http://192.000.002.001/Bin~http://[::ffff:192.0.2.1]/Bin
          domain      | bad.example | `bad[.]example`~\u201cBad.example\u201d~\u200ebad.example\u202c
          ipv4        | 192.0.2.7 | `192.0.2.7`~\u200e192.0.2.7\u202c
          url         | example.com/Path         | EXAMPLE[.]com/Path
          hash        | 0f1e2d3c4b5a69788796a5b4c3d2e1f0 | 0F1E2D3C4B5A69788796A5B4C3D2E1F0
          hash        | sha1:0f1e2d3c4b5a69788796a5b4c3d2e1f0aabbccdd | SHA1:0F1E2D3C4B5A69788796A5B4C3D2E1F0AABBCCDD
          """)
  void everySpellingGivesOneKey(String kind, String key, String spellings) {
    assertThat(Splitter.on('~').split(key + "~" + spellings))
        .allSatisfy(
            spelling -> {
              assertThat(Indicator.of(spelling).text()).isEqualTo(key);
              assertThat(Indicator.of(spelling).kind()).hasToString(kind);
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Admin",
        "Setup.EXE",
        "Trojan.GenericKD",
        "John.Smith",
        "Alice@Example.com",
        "007",
        "CAFE",
        "DEADBEEF",
        "Scan::Port_Scan",
        "192.0.2.1+1:2009187",
        "192.0.2.256",
        "192.0.2",
        "192.0.2.0/33",
        "192.0.2.0/255.0.255.0",
        "192.0.2.9-192.0.2.1",
        "192.0.2.1 192.0.2.2",
        "192.0.2.1:65536",
        "A[.]B",
        "See Example.COM",
        "Zürich",
        "The end.",
        ".COM"
      })
  void otherTextStaysExact(String text) {
    assertThat(Indicator.of(text)).isEqualTo(new Indicator(Indicator.Kind.TEXT, text));
  }

  @Test
  void aNameFromTheDnsNeedsNoKnownEnding() {
    assertThat(Indicator.ofDomain("WPAD.Office.")).isEqualTo("wpad.office");
    assertThat(Indicator.ofDomain("Not a name")).isEqualTo("Not a name");
  }

  @Property(seed = "14", tries = 200)
  void aRangesPrefixesHoldItsAddressesAndNoOthers(
      @ForAll @IntRange(max = 300) int first, @ForAll @IntRange(max = 300) int more) {
    List<Prefix> prefixes =
        new AddressRange(32, BigInteger.valueOf(first), BigInteger.valueOf(first + more))
            .prefixes();
    for (int address = 0; address < 1024; address++) {
      Prefix host = new Prefix(4, 0, address, 32);
      assertThat(prefixes.stream().filter(prefix -> prefix.contains(host)).count())
          .isEqualTo(address >= first && address <= first + more ? 1 : 0);
    }
  }

  @Property(seed = "14", tries = 20_000)
  void aKeyIsRespelledOnce(@ForAll("fragments") String text) {
    IndicatorFuzzTest.fuzzerTestOneInput(text.getBytes(StandardCharsets.UTF_8));
  }

  @Provide
  Arbitrary<String> fragments() {
    return Arbitraries.of(
            "192.0.2.1",
            "0",
            "24",
            "::",
            "ffff",
            ":",
            "/",
            ".",
            "[.]",
            "[",
            "]",
            "-",
            " ",
            "*",
            "A",
            "ü",
            "。",
            ".COM",
            "hxxp://",
            "http://",
            "@",
            "\u00ad")
        .list()
        .ofMaxSize(7)
        .map(parts -> String.join("", parts));
  }
}
