package org.sepia.capture.internal.tls;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.security.interfaces.DSAPublicKey;
import java.security.interfaces.ECPublicKey;
import java.security.interfaces.EdECPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.PSSParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * What one certificate says of itself. The names are a stranger's text.
 *
 * @param fingerprint the SHA-256 of its encoding, in hexadecimal
 * @param keyFingerprint the same of its public key
 * @param keyType {@code rsa}, {@code ec}, {@code dsa}, {@code eddsa} or {@code other}
 * @param signature its issuer's algorithm, such as {@code rsa-sha256}, or else the algorithm's OID
 */
public record Leaf(
    String fingerprint,
    String keyFingerprint,
    String subject,
    String issuer,
    String keyType,
    int keyBits,
    String signature,
    String signatureOid,
    Instant notBefore,
    Instant notAfter) {

  static Leaf of(X509Certificate certificate) throws GeneralSecurityException, IOException {
    PublicKey key = certificate.getPublicKey();
    return new Leaf(
        Hashing.sha256().hashBytes(certificate.getEncoded()).toString(),
        Hashing.sha256().hashBytes(key.getEncoded()).toString(),
        certificate.getSubjectX500Principal().getName(),
        certificate.getIssuerX500Principal().getName(),
        switch (key.getAlgorithm()) {
          case "RSA", "RSASSA-PSS" -> "rsa";
          case "EC", "DSA", "EdDSA" -> Ascii.toLowerCase(key.getAlgorithm());
          default -> "other";
        },
        bits(key),
        signature(certificate),
        certificate.getSigAlgOID(),
        certificate.getNotBefore().toInstant(),
        certificate.getNotAfter().toInstant());
  }

  static int bits(PublicKey key) {
    if (key instanceof RSAPublicKey rsa) {
      return rsa.getModulus().bitLength();
    }
    if (key instanceof ECPublicKey ec) {
      return ec.getParams().getCurve().getField().getFieldSize();
    }
    if (key instanceof EdECPublicKey edwards) {
      return edwards.getParams().getName().equals("Ed448") ? 448 : 256;
    }
    return key instanceof DSAPublicKey dsa && dsa.getParams() != null
        ? dsa.getParams().getP().bitLength()
        : 0;
  }

  private static String signature(X509Certificate certificate)
      throws GeneralSecurityException, IOException {
    String name = Ascii.toLowerCase(certificate.getSigAlgName());
    byte[] encoded = certificate.getSigAlgParams();
    if (name.equals("rsassa-pss") && encoded != null) {
      AlgorithmParameters parameters = AlgorithmParameters.getInstance("RSASSA-PSS");
      parameters.init(encoded);
      String digest = parameters.getParameterSpec(PSSParameterSpec.class).getDigestAlgorithm();
      return "rsa-pss-" + Ascii.toLowerCase(digest).replace("-", "");
    }
    return name.replaceFirst("(.+)with(.+)", "$2-$1");
  }

  /** How long it is valid, rounded up. */
  public long days() {
    return Math.floorDiv(Duration.between(notBefore, notAfter).toSeconds() + 86_399, 86_400);
  }

  boolean hasWeakKey() {
    return switch (keyType) {
      case "rsa" -> keyBits < 2048;
      case "ec" -> keyBits < 256;
      default -> keyType.equals("dsa");
    };
  }

  boolean hasWeakSignature() {
    return signature.matches(".*-(md[245]|sha1)");
  }

  Optional<Chain.Flaw> flawAt(Instant time) {
    if (time.isBefore(notBefore)) {
      return Optional.of(Chain.Flaw.NOT_YET_VALID);
    }
    boolean expired = time.getEpochSecond() > notAfter.getEpochSecond();
    return expired ? Optional.of(Chain.Flaw.EXPIRED) : Optional.empty();
  }
}
