package org.sepia.federation.internal.member;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.interfaces.ECPublicKey;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FederationTest {
  private static final List<Member.PrivacyPeer> THREE =
      Stream.of("p", "q", "r")
          .map(
              name ->
                  new Member.PrivacyPeer(
                      name,
                      Identity.generate(name).certificate(),
                      InetSocketAddress.createUnresolved("unused.invalid", 1)))
          .toList();

  @Test
  void anIdentityIsSelfSignedOnP256AndPrintsNoKey() throws GeneralSecurityException {
    Identity identity = Identity.generate("Zürich, #1");
    identity.certificate().verify(identity.certificate().getPublicKey());
    identity.certificate().checkValidity();
    ECPublicKey key = (ECPublicKey) identity.certificate().getPublicKey();
    assertThat(key.getParams().getOrder().bitLength()).isEqualTo(256);
    assertThat(Identity.generate("a")).hasToString("Identity[CN=a]");
  }

  @Test
  void noNameOrCertificateServesTwoMembers() {
    var sameName = new Member.InputPeer("p", Identity.generate("p").certificate());
    var sameKey = new Member.InputPeer("s", THREE.get(0).certificate());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Federation.of(THREE, 1, List.of(sameName)))
        .withMessageContaining("Two members are named p");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Federation.of(THREE, 1, List.of(sameKey)))
        .withMessageContaining("p and s have the same certificate");
  }

  @Test
  void theThresholdNeedsAnHonestMajority() {
    assertThatIllegalArgumentException().isThrownBy(() -> Federation.of(THREE, 2, List.of()));
    assertThatIllegalArgumentException().isThrownBy(() -> Federation.of(THREE, 0, List.of()));
  }
}
