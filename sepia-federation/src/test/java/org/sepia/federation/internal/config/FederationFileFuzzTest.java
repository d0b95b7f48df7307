package org.sepia.federation.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.security.cert.CertificateEncodingException;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.federation.internal.member.Identity;

/** Any text is an edition, or refused with a sentence that names the file. */
public class FederationFileFuzzTest {
  private static final String MEMBERS = members();

  private static String members() {
    StringBuilder text = new StringBuilder();
    try {
      for (String name : List.of("p", "q", "r", "a", "b", "c")) {
        text.append(
                name.compareTo("p") < 0
                    ? "\n[input-peers." + name + "]"
                    : "\n[privacy-peers." + name + "]\naddress = '" + name + ".example'")
            .append("\norganisation = '")
            .append(name)
            .append("'\ncertificate = '''\n-----BEGIN CERTIFICATE-----\n")
            .append(
                Base64.getEncoder()
                    .encodeToString(Identity.generate(name).certificate().getEncoded()))
            .append("\n-----END CERTIFICATE-----\n'''\n");
      }
    } catch (CertificateEncodingException e) {
      throw new AssertionError(e);
    }
    return text.toString();
  }

  public static List<byte[]> seeds() {
    String head =
        "format = 2\nname = 'x'\nedition = 1\neffective = 2030-01-01T00:00:00Z\nwindow = '5m'\nkeep-shares = '1h30m'\n[jobs.j]\n";
    return Stream.of(
            "protocol = 'sum'\nlength = 4\nmax-value = 9",
            "protocol = 'entropy'\nq = 3\nfeature = 'dst-port'\ncount = 'bytes'",
            "protocol = 'correlate'\nkey-kinds = ['ipv4', 'text']\nmax-events = 5\nmin-inputs = 2")
        .map(job -> (head + job).getBytes(UTF_8))
        .toList();
  }

  private static Edition parse(byte[] data) {
    return FederationFile.parse("fuzz", new String(data, UTF_8) + MEMBERS);
  }

  public static void fuzzerTestOneInput(byte[] data) {
    try {
      Timing timing = parse(data).timing();
      assertThat(timing.deadline()).isPositive().isLessThan(timing.keepShares());
    } catch (ConfigException e) {
      assertThat(e).hasMessageStartingWith("fuzz");
    }
  }

  @Test
  void aControlCharacterInAHeadingsCommentIsRefused() {
    assertThatThrownBy(() -> parse("format = 2\n[jobs.j]#pro\u0002ol = 'sum'\n".getBytes(UTF_8)))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("this is not TOML");
  }

  @Test
  void itsSeedsAreEditions() {
    assertThat(seeds()).allSatisfy(seed -> assertThat(parse(seed).jobs()).hasSize(1));
  }
}
