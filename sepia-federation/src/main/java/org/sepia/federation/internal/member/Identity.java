package org.sepia.federation.internal.member;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.ECParameterSpec;
import java.security.spec.ECPrivateKeySpec;
import org.bouncycastle.asn1.ASN1GeneralizedTime;
import org.bouncycastle.asn1.ASN1UTCTime;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.generators.ECKeyPairGenerator;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECKeyGenerationParameters;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.bc.BcECContentSignerBuilder;

/** A member's private key, and the certificate by which the {@link Federation} knows it. */
public final class Identity {
  private final PrivateKey key;
  private final X509Certificate certificate;

  private Identity(PrivateKey key, X509Certificate certificate) {
    this.key = key;
    this.certificate = certificate;
  }

  /** An identity from a key and the certificate of its public half, whoever signed that. */
  public static Identity of(PrivateKey key, X509Certificate certificate) {
    return new Identity(key, certificate);
  }

  /** A fresh P-256 key, with a self-signed certificate in this name that does not expire. */
  public static Identity generate(String name) {
    try {
      return SelfSigned.generate(name);
    } catch (GeneralSecurityException | OperatorCreationException | IOException e) {
      throw new IllegalStateException("This Java runtime cannot make a P-256 certificate.", e);
    }
  }

  /** The private key, which should never leave its owner's host. */
  public PrivateKey key() {
    return key;
  }

  /** The certificate, which is public. */
  public X509Certificate certificate() {
    return certificate;
  }

  /** Names the certificate's subject only. */
  @Override
  public String toString() {
    return "Identity[" + certificate.getSubjectX500Principal() + "]";
  }

  /** Bouncy Castle's lightweight API, which spares a short run the start-up of its provider. */
  private static final class SelfSigned {
    private static final String CURVE = "secp256r1";
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final ECDomainParameters DOMAIN =
        new ECDomainParameters(CustomNamedCurves.getByName(CURVE));

    static Identity generate(String name)
        throws GeneralSecurityException, OperatorCreationException, IOException {
      ECKeyPairGenerator generator = new ECKeyPairGenerator();
      generator.init(new ECKeyGenerationParameters(DOMAIN, RANDOM));
      AsymmetricCipherKeyPair pair = generator.generateKeyPair();
      ECPrivateKeyParameters secret = (ECPrivateKeyParameters) pair.getPrivate();
      byte[] encoded = certify(name, (ECPublicKeyParameters) pair.getPublic(), secret);

      AlgorithmParameters curve = AlgorithmParameters.getInstance("EC");
      curve.init(new ECGenParameterSpec(CURVE));
      ECParameterSpec parameters = curve.getParameterSpec(ECParameterSpec.class);
      return new Identity(
          KeyFactory.getInstance("EC")
              .generatePrivate(new ECPrivateKeySpec(secret.getD(), parameters)),
          (X509Certificate)
              CertificateFactory.getInstance("X.509")
                  .generateCertificate(new ByteArrayInputStream(encoded)));
    }

    private static byte[] certify(
        String name, ECPublicKeyParameters key, ECPrivateKeyParameters secret)
        throws OperatorCreationException, IOException {
      X500Name subject = new X500Name(new RDN[] {new RDN(BCStyle.CN, new DERUTF8String(name))});
      ContentSigner signer =
          new BcECContentSignerBuilder(
                  new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256),
                  new AlgorithmIdentifier(NISTObjectIdentifiers.id_sha256))
              .setSecureRandom(RANDOM)
              .build(secret);
      // Trust comes from the pin, so the dates are RFC 5280's for "no well-defined expiration".
      return new X509v3CertificateBuilder(
              subject,
              new BigInteger(127, RANDOM).setBit(127),
              new Time(new ASN1UTCTime("000101000000Z")),
              new Time(new ASN1GeneralizedTime("99991231235959Z")),
              subject,
              new SubjectPublicKeyInfo(
                  new AlgorithmIdentifier(
                      X9ObjectIdentifiers.id_ecPublicKey, X9ObjectIdentifiers.prime256v1),
                  key.getQ().getEncoded(false)))
          .build(signer)
          .getEncoded();
    }
  }
}
