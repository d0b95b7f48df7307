package org.sepia.capture.internal.survey;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.capture.internal.survey.Issued.ROOT;
import static org.sepia.capture.internal.survey.Issued.issue;
import static org.sepia.capture.internal.survey.TlsMessages.certificates;
import static org.sepia.capture.internal.survey.TlsMessages.clientHello;
import static org.sepia.capture.internal.survey.TlsMessages.message;
import static org.sepia.capture.internal.survey.TlsMessages.records;
import static org.sepia.capture.internal.survey.TlsMessages.serverFlight;
import static org.sepia.capture.internal.survey.TlsMessages.serverHello;

import com.google.common.collect.Iterables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.packet.Bytes;
import org.sepia.capture.internal.tls.Chain;
import org.sepia.capture.internal.tls.Chain.Flaw;
import org.sepia.capture.internal.tls.Handshake;
import org.sepia.capture.internal.tls.TlsFeature;
import org.sepia.capture.internal.tls.TrustStore;

class ChainTest {
  private static final Issued MIDDLE = issue(ROOT, order -> order.authority("middle"));

  @TempDir Path folder;

  private Handshake seen(String host, Issued... chain) throws Exception {
    TrustStore trust = TrustStore.read(Files.write(folder.resolve("roots"), ROOT.encoded()));
    Tap tap = Tap.of(records(clientHello(host)), records(serverFlight(1, chain)));
    return Iterables.getOnlyElement(Tap.survey(tap.frames, trust));
  }

  private Chain chain(Issued... chain) throws Exception {
    return Objects.requireNonNull(seen(Issued.HOST, chain).chain());
  }

  private String grade(Consumer<Issued.Order> choices) throws Exception {
    return chain(issue(MIDDLE, choices), MIDDLE).grade();
  }

  @Test
  void aChainIsTrustedInAnyOrderAndWithOrWithoutItsRoot() throws Exception {
    Issued leaf = issue(MIDDLE, order -> {});
    assertThat(List.of(chain(leaf, MIDDLE), chain(leaf, ROOT, MIDDLE), chain(leaf, MIDDLE, MIDDLE)))
        .allSatisfy(chain -> assertThat(chain.errors()).isEmpty())
        .allSatisfy(chain -> assertThat(chain.intermediates()).isOne());
  }

  @Test
  void eachErrorIsNamed() throws Exception {
    Issued stranger = issue(null, order -> order.authority("stranger"));
    Issued impostor = issue(null, order -> order.authority("root"));
    Issued site = issue(ROOT, order -> order.name = "site");
    Issued last =
        issue(
            ROOT,
            order -> {
              order.authority("last");
              order.depth = 0;
            });
    Issued beyond = issue(last, order -> order.authority("beyond"));
    Issued lapsed =
        issue(
            ROOT,
            order -> {
              order.authority("lapsed");
              order.days = 1;
            });
    assertThat(chain(issue(null, order -> {})).errors()).containsExactly(Flaw.SELF_SIGNED);
    assertThat(chain(issue(stranger, order -> {}), stranger).errors())
        .containsExactly(Flaw.UNTRUSTED_ROOT);
    assertThat(chain(issue(impostor, order -> {}), impostor).errors())
        .containsExactly(Flaw.UNTRUSTED_ROOT);
    assertThat(chain(issue(MIDDLE, order -> {})).errors()).containsExactly(Flaw.UNKNOWN_ISSUER);
    assertThat(chain(issue(impostor, order -> {})).errors()).containsExactly(Flaw.BAD_SIGNATURE);
    assertThat(chain(issue(site, order -> {}), site).errors()).containsExactly(Flaw.NOT_A_CA);
    assertThat(chain(issue(beyond, order -> {}), beyond, last).errors())
        .containsExactly(Flaw.OTHER);
    assertThat(chain(issue(lapsed, order -> {}), lapsed).errors()).containsExactly(Flaw.EXPIRED);
    assertThat(chain(issue(null, order -> order.days = 9)).errors())
        .containsExactly(Flaw.SELF_SIGNED, Flaw.EXPIRED);
  }

  @Test
  void validityIsJudgedAtTheTimeOfCapture() throws Exception {
    assertThat(chain(issue(ROOT, order -> order.days = 10)).validity()).isEqualTo("valid");
    assertThat(chain(issue(ROOT, order -> order.days = 9)).validity()).isEqualTo("expired");
    assertThat(chain(issue(ROOT, order -> order.from = Issued.NOW.plusSeconds(1))).validity())
        .isEqualTo("not-yet-valid");
  }

  @Test
  void theLifetimeThatIsGoodDependsOnTheDateOfIssue() throws Exception {
    Instant earlier = Instant.parse("2026-03-14T00:00:00Z");
    assertThat(grade(order -> order.days = 200)).isEqualTo("good");
    assertThat(grade(order -> order.days = 201)).isEqualTo("acceptable");
    assertThat(
            grade(
                order -> {
                  order.from = earlier;
                  order.days = 398;
                }))
        .isEqualTo("good");
    assertThat(grade(order -> order.days = 825)).isEqualTo("acceptable");
    assertThat(grade(order -> order.days = 826)).isEqualTo("poor");
  }

  @Test
  void whatIsWeakIsPoorAndWhatIsWrongIsInvalid() throws Exception {
    assertThat(grade(order -> order.rsa(2048))).isEqualTo("good");
    assertThat(grade(order -> order.rsa(1024))).isEqualTo("poor");
    assertThat(grade(order -> order.digest = "SHA1")).isEqualTo("poor");
    assertThat(grade(order -> order.alternativeName = null)).isEqualTo("poor");
    assertThat(grade(order -> order.alternativeName = "example.net")).isEqualTo("invalid");
    assertThat(grade(order -> order.days = 1)).isEqualTo("invalid");
    Issued small =
        issue(
            ROOT,
            order -> {
              order.authority("small");
              order.rsa(1024);
            });
    assertThat(chain(issue(small, order -> {}), small).grade()).isEqualTo("poor");
    assertThat(chain(issue(small, order -> order.digest = "MD5"), small).grade()).isEqualTo("poor");
  }

  @ParameterizedTest
  @CsvSource({"2,good", "3,acceptable", "4,poor"})
  void aLongChainLowersTheGrade(int length, String grade) throws Exception {
    List<Issued> chain = new ArrayList<>(List.of(ROOT));
    for (int i = 0; i < length; i++) {
      String name = "level " + i;
      chain.add(0, issue(chain.get(0), order -> order.authority(name)));
    }
    chain.add(0, issue(chain.get(0), order -> {}));
    assertThat(chain(chain.toArray(Issued[]::new)).grade()).isEqualTo(grade);
  }

  @ParameterizedTest
  @CsvSource({
    "www.example.org,WWW.Example.org.,match",
    "*.example.org,www.example.org,match",
    "*.example.org,example.org,mismatch",
    "*.example.org,a.b.example.org,mismatch",
    "*.org,example.org,mismatch",
    "*,example,mismatch",
    "example.net,www.example.org,mismatch"
  })
  void aWildcardStandsForOneLabel(String name, String host, String label) throws Exception {
    assertThat(TlsFeature.HOST.of(seen(host, issue(ROOT, order -> order.alternativeName = name))))
        .isEqualTo(label);
  }

  @Test
  void whatIsNoCertificateIsUnreadable() throws BadInputException {
    for (String der : List.of("", "3003020101", "3080".repeat(20_000))) {
      Bytes flight =
          records(
              serverHello(0x0303, 0x2f, 1, ""),
              certificates(List.of(Bytes.hex(der).array())),
              message(14));
      assertThat(TlsFeature.KEY.of(Tap.of(new Bytes(), flight).only())).isEqualTo("unreadable");
    }
  }
}
