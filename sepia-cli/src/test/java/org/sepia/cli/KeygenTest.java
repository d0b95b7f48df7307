package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.sepia.cli.FederationFolder.edit;
import static org.sepia.cli.Invocation.sepia;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.math.BigInteger;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.federation.internal.config.EditionWarnings;
import org.sepia.federation.internal.config.Keys;
import org.sepia.federation.internal.config.MemberCard;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.edition.Fingerprint;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;

class KeygenTest {
  private static final Instant END = Instant.parse("2100-01-01T00:00:00Z");

  @TempDir Path folder;

  @Test
  void theKeyIsForItsOwnerAloneAndMatchesTheCard() throws IOException {
    JsonNode facts = sepia("keygen a --organisation A --json --dir", folder).json();
    Path key = folder.resolve("a.key");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(key)))
        .isEqualTo("rw-------");
    assertThat(Files.getPosixFilePermissions(folder.resolve("peer.toml")))
        .isEqualTo(Files.getPosixFilePermissions(key));
    assertThat(folder.resolve("a.card")).content().doesNotContain("PRIVATE");
    PeerFile peer = PeerFile.read(folder);
    assertThat(Fingerprint.of(Keys.load(peer).get(0).certificate()))
        .isEqualTo(facts.get("fingerprint").asText())
        .isEqualTo(MemberCard.read(folder.resolve("a.card")).fingerprint());
    assertThat(peer.role()).isEqualTo(Role.INPUT_PEER);
    assertThat(peer.monitor())
        .isEqualTo(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 9742));
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-r--r--"));
    assertThatThrownBy(() -> Keys.load(peer)).hasMessageContaining("chmod 600");
  }

  @Test
  void nothingIsOverwritten() throws IOException {
    sepia("keygen a --organisation A --dir", folder).text();
    String key = Files.readString(folder.resolve("a.key"));
    for (String obstacle : List.of("peer.toml", "a.card", "a.key")) {
      sepia("keygen a --organisation A --dir", folder).isRefused(obstacle, "never overwritten");
      assertThat(folder.resolve("a.key")).hasContent(key);
      Files.delete(folder.resolve(obstacle));
    }
  }

  @Test
  void flagsFillThePeersFile() {
    FederationFolder setup = new FederationFolder(folder);
    setup.keygen("p", "--address", "[::1]:7001", "--monitor", "off");
    assertThat(setup.peer("p").listen())
        .isEqualTo(new InetSocketAddress(InetAddresses.forString("::1"), 7001));
    assertThat(setup.peer("p").monitor()).isNull();
    setup.keygen("a", "--set", "never-share=10.0.0.0/8,::1/128", "--set", "data.flows.files=in");
    PeerFile peer = setup.peer("a");
    assertThat(peer.neverShare()).containsExactly("10.0.0.0/8", "::1/128");
    assertThat(peer.sources()).containsOnlyKeys("flows");
    assertThat(peer.source("flows").keys()).containsExactly("files");
    assertThat(peer.source("flows").text("files")).isEqualTo("in");
    assertThat(peer.source("flows").place("files")).contains("peer.toml, line ");
    assertThat(peer.federation()).isEqualTo(setup.file());
  }

  @Test
  void oneCommandMakesBothPeersOfAHostAndGivesEachItsSettings() throws IOException {
    JsonNode facts =
        sepia(
                "keygen a --organisation A --role both --address a.example --monitor 127.0.0.1:9000 --json",
                List.of(
                    "--set",
                    "listen=192.0.2.1",
                    "--set",
                    "state=kept",
                    "--set",
                    "data.flows.listen=0.0.0.0:2055",
                    "--set",
                    "data.flows.exporters=192.0.2.2,192.0.2.3"),
                "--dir",
                folder)
            .json();
    PeerFile input = PeerFile.read(folder.resolve("input"));
    PeerFile privacy = PeerFile.read(folder.resolve("privacy"));
    assertThat(List.of(input, privacy))
        .extracting(
            PeerFile::name,
            PeerFile::role,
            peer -> peer.monitor().getPort(),
            peer -> folder.relativize(peer.state()).toString())
        .containsExactly(
            tuple("a", Role.INPUT_PEER, 9001, "input/kept"),
            tuple("a-privacy", Role.PRIVACY_PEER, 9000, "privacy/kept"));
    assertThat(privacy.listen().getHostString()).isEqualTo("192.0.2.1");
    assertThat(input.source("flows").texts("exporters")).containsExactly("192.0.2.2", "192.0.2.3");
    assertThat(facts.at("/input_peer/fingerprint").asText())
        .isEqualTo(Fingerprint.of(Keys.load(input).get(0).certificate()))
        .isNotEqualTo(facts.at("/privacy_peer/fingerprint").asText());
  }

  @ParameterizedTest
  @CsvSource({
    "keygen a, --organisation is missing",
    "keygen ../a --organisation A, cannot be a name",
    "keygen a --organisation A --role privacy-peer, needs one",
    "keygen a --organisation A --monitor example.org, not an IP address",
    "keygen a --organisation A --set listen=127.0.0.1, does not apply to role input-peer",
    "keygen a --organisation A --set colour=red, there is no key 'colour'",
    "keygen a --organisation A --set name=b, changes the name",
    "keygen a --organisation A --set state.x=1, not a table",
    "keygen a --organisation A --set data.flows.file=in, is no key of [data.flows]",
    "keygen a --organisation A --set own-prefixes=192.0.2.0/33, not an address with a prefix",
    "keygen a --organisation A --role both, needs one",
    "keygen a --organisation A --role both --address a.example --from a.pem, each peer needs its own",
    "keygen a --organisation A --role both --address a.example --set listen=a.example, not an IP address",
    "keygen --rotate, no such file"
  })
  void aRefusalLeavesNoFile(String words, String complaint) {
    sepia(words + " --dir", folder).isRefused(complaint);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aTypoInThePeersFileIsRefusedWithItsLine() throws IOException {
    sepia("keygen a --organisation A --dir", folder).text();
    int line = edit(folder.resolve("peer.toml"), "never-share", "never_share");
    assertThatThrownBy(() -> PeerFile.read(folder))
        .hasMessageContainingAll("line " + line, "did you mean 'never-share'?");
  }

  @Test
  void aRotatedPeerHoldsTheKeysOfBothEditions() {
    FederationFolder setup = FederationFolder.in(folder);
    Member old = setup.edition().members().privacyPeers().get(0);
    sepia("keygen --rotate --dir", setup.home("pp1")).text();
    setup.federation("add --replace --next", setup.home("pp1").resolve("pp1.2.card")).text();
    Member renewed = setup.edition().members().privacyPeers().get(0);
    assertThat(Keys.load(setup.peer("pp1")))
        .extracting(Identity::certificate)
        .containsExactly(old.certificate(), renewed.certificate());
    assertThat(sepia("keygen --rotate --dir", setup.home("pp1")).text()).contains("pp1.3.card");
  }

  @ParameterizedTest
  @CsvSource({"EC, 384", "RSA, 2048"})
  void aKeyFromOnesOwnAuthorityIsUsedWhereItIs(String algorithm, int bits) throws Exception {
    KeyPair pair = pair(algorithm, bits);
    X509Certificate certificate = certify(pair, END);
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setKeyEntry(
        "a", pair.getPrivate(), "sesame".toCharArray(), new Certificate[] {certificate});
    Path p12 = Files.createTempFile(folder, "", ".p12");
    try (OutputStream out = Files.newOutputStream(p12)) {
      store.store(out, "sesame".toCharArray());
    }
    Object encrypted =
        new JcaPKCS8Generator(
            pair.getPrivate(),
            new JceOpenSSLPKCS8EncryptorBuilder(JcaPKCS8Generator.AES_256_CBC)
                .setProvider(new BouncyCastleProvider())
                .setPassword("sesame".toCharArray())
                .build());
    Path password = Files.writeString(folder.resolve("password"), "sesame\r\n");
    Path chain = pem(certify(pair("EC", 256), END), certificate);
    FederationFolder setup = new FederationFolder(folder);
    setup.keygen("a", "--from", p12, "--password-file", password);
    setup.keygen("b", "--from", pem(encrypted), "--from", chain, "--password-file", password);
    setup.keygen("c", "--from", pem(new JcaPKCS8Generator(pair.getPrivate(), null), certificate));
    for (String name : List.of("a", "b", "c")) {
      assertThat(Keys.load(setup.peer(name)))
          .extracting(Identity::certificate)
          .containsExactly(certificate);
      assertThat(setup.home(name)).isDirectoryNotContaining("glob:**.key");
    }
    String words = "keygen d --organisation D --dir";
    sepia(words, folder, "--from", p12).isRefused("needs a password");
    sepia(words, folder, "--from", chain).isRefused("no private key");
    sepia(words, folder, "--from", pem(encrypted), "--password-file", password)
        .isRefused("no certificate");
    sepia(words, folder, "--from", pem(encrypted), "--password-file", chain)
        .isRefused("password is wrong");
  }

  @Test
  void aWeakKeyIsRefused() throws Exception {
    KeyPair pair = pair("RSA", 1024);
    sepia(
            "keygen a --organisation A --dir",
            folder,
            "--from",
            pem(pair.getPrivate(), certify(pair, END)))
        .isRefused("2048 bits or more");
  }

  @Test
  void anExpiredCertificateIsWarnedOfAndRenewedForTheSameKey() throws Exception {
    FederationFolder setup = FederationFolder.in(folder);
    KeyPair pair = pair("RSA", 2048);
    Path old = pem(pair.getPrivate(), certify(pair, Instant.parse("2001-01-01T00:00:00Z")));
    setup.federation("add", setup.keygen("d", "--from", old)).text();
    assertThat(setup.federation("check").err()).contains("certificate of d expired at 2001");
    sepia("keygen --rotate --dir", setup.home("d"), "--from", pem(certify(pair, END))).text();
    setup.federation("add --replace", setup.home("d").resolve("d.2.card")).text();
    assertThat(Keys.load(setup.peer("d"))).hasSize(2);
    assertThat(setup.federation("check").err()).isEmpty();
    assertThat(EditionWarnings.of(setup.edition(), END.minusSeconds(60)))
        .singleElement()
        .asString()
        .contains("d expires at 2100");
  }

  private static KeyPair pair(String algorithm, int bits) throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
    generator.initialize(bits);
    return generator.generateKeyPair();
  }

  private static X509Certificate certify(KeyPair pair, Instant end) throws Exception {
    return new JcaX509CertificateConverter()
        .getCertificate(
            new JcaX509v3CertificateBuilder(
                    new X500Principal("CN=authority"),
                    BigInteger.ONE,
                    Date.from(Instant.EPOCH),
                    Date.from(end),
                    new X500Principal("CN=peer"),
                    pair.getPublic())
                .build(
                    new JcaContentSignerBuilder("SHA256withECDSA")
                        .build(pair("EC", 256).getPrivate())));
  }

  private Path pem(Object... blocks) throws IOException {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      for (Object block : blocks) {
        writer.writeObject(block);
      }
    }
    return Files.writeString(Files.createTempFile(folder, "", ".pem"), text.toString());
  }
}
