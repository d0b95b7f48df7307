package org.sepia.federation.internal.edition;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.util.Optional;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;

/**
 * An asker's signature on the name of its question, so that no privacy peer can ask in its name.
 */
public final class QuestionSignature {
  private QuestionSignature() {}

  public static byte[] sign(Batch question, Identity asker) {
    try {
      Signature signature = algorithm(asker.certificate());
      signature.initSign(asker.key());
      signature.update(text(question));
      return signature.sign();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java runtime cannot sign with the peer's key.", e);
    }
  }

  /** Whether it is a question, and this is the signature of the member that it names. */
  public static boolean isValid(Batch question, byte[] claimed) {
    Optional<X509Certificate> certificate = certificate(question);
    if (certificate.isEmpty()) {
      return false;
    }
    try {
      Signature signature = algorithm(certificate.get());
      signature.initVerify(certificate.get().getPublicKey());
      signature.update(text(question));
      return signature.verify(claimed);
    } catch (GeneralSecurityException malformed) {
      return false;
    }
  }

  /** The asker's, in the question's edition. */
  public static Optional<X509Certificate> certificate(Batch question) {
    return question.edition().members().inputPeers().stream()
        .filter(member -> question.asker().equals(Optional.of(member.name())))
        .map(Member::certificate)
        .findAny();
  }

  private static Signature algorithm(X509Certificate certificate) throws GeneralSecurityException {
    return Signature.getInstance(
        certificate.getPublicKey() instanceof RSAKey ? "SHA256withRSA" : "SHA256withECDSA");
  }

  /** What TLS 1.3 signs with the same key begins with 64 spaces. */
  private static byte[] text(Batch question) {
    return "SEPIA question 1\n%s\n%s\n%s"
        .formatted(question.edition().digest(), question.group(), question.start().getEpochSecond())
        .getBytes(UTF_8);
  }
}
