package org.sepia.federation.internal.edition;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.cert.X509Certificate;
import java.util.Optional;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.federation.internal.member.Signatures;

/**
 * An asker's signature on the name of its question, so that no privacy peer can ask in its name.
 */
public final class QuestionSignature {
  private QuestionSignature() {}

  public static byte[] sign(Batch question, Identity asker) {
    return Signatures.sign(asker, text(question));
  }

  /** Whether it is a question, and this is the signature of the member that it names. */
  public static boolean isValid(Batch question, byte[] claimed) {
    return certificate(question)
        .filter(asker -> Signatures.isValid(asker, text(question), claimed))
        .isPresent();
  }

  /** The asker's, in the question's edition. */
  public static Optional<X509Certificate> certificate(Batch question) {
    return question.edition().members().inputPeers().stream()
        .filter(member -> question.asker().equals(Optional.of(member.name())))
        .map(Member::certificate)
        .findAny();
  }

  private static byte[] text(Batch question) {
    return "SEPIA question 1\n%s\n%s\n%s"
        .formatted(question.edition().digest(), question.group(), question.start().getEpochSecond())
        .getBytes(UTF_8);
  }
}
