package org.sepia.capture.internal.survey;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.function.Consumer;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/** A generated certificate with its keys. */
record Issued(KeyPair keys, X509Certificate certificate) {
  /** When the generated captures were taken. */
  static final Instant NOW = Instant.parse("2026-06-01T00:00:00Z");

  static final String HOST = "www.example.org";
  static final Issued ROOT = issue(null, order -> order.authority("root"));

  /** By default, a good certificate for {@link #HOST}. */
  static final class Order {
    String name = HOST;
    @Nullable String alternativeName = HOST;
    String keyType = "EC";
    int keyBits = 256;
    String digest = "SHA256";
    Instant from = NOW.minus(Duration.ofDays(10));
    int days = 90;
    int depth = -1;
    @Nullable KeyPair keys;

    void authority(String named) {
      name = named;
      alternativeName = null;
      depth = 9;
      from = Instant.EPOCH;
      days = 40_000;
    }

    void rsa(int bits) {
      keyType = "RSA";
      keyBits = bits;
    }
  }

  /** Without an issuer it signs itself. */
  @SuppressWarnings("JavaUtilDate") // Bouncy Castle asks for them
  static Issued issue(@Nullable Issued issuer, Consumer<Order> choices) {
    Order order = new Order();
    choices.accept(order);
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance(order.keyType);
      generator.initialize(order.keyBits);
      KeyPair keys = order.keys != null ? order.keys : generator.generateKeyPair();
      X500Name subject = new X500Name("CN=" + order.name);
      X509v3CertificateBuilder builder =
          new JcaX509v3CertificateBuilder(
              issuer == null
                  ? subject
                  : new X500Name(issuer.certificate.getSubjectX500Principal().getName()),
              BigInteger.ONE,
              Date.from(order.from),
              Date.from(order.from.plus(Duration.ofDays(order.days))),
              subject,
              keys.getPublic());
      if (order.depth >= 0) {
        builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(order.depth));
      }
      if (order.alternativeName != null) {
        GeneralName name = new GeneralName(GeneralName.dNSName, order.alternativeName);
        builder.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(name));
      }
      KeyPair signer = issuer == null ? keys : issuer.keys;
      String algorithm =
          switch (signer.getPublic().getAlgorithm()) {
            case "EC" -> order.digest + "withECDSA";
            case "RSA" -> order.digest + "withRSA";
            default -> "Ed25519";
          };
      return new Issued(
          keys,
          new JcaX509CertificateConverter()
              .getCertificate(
                  builder.build(
                      new JcaContentSignerBuilder(algorithm).build(signer.getPrivate()))));
    } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
      throw new AssertionError(e);
    }
  }

  byte[] encoded() {
    try {
      return certificate.getEncoded();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }
}
