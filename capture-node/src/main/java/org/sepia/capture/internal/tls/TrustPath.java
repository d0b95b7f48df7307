package org.sepia.capture.internal.tls;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import java.security.GeneralSecurityException;
import java.security.SignatureException;
import java.security.cert.CertPathValidator;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.security.interfaces.DSAPublicKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.tls.Chain.Flaw;

/**
 * The way from a server's certificate towards a root, with what is wrong with it at any time. The
 * JDK's path builder would only say that there is none, and says so of weak algorithms too, which a
 * survey has to tell apart. Its validator has the last word on a path that is found.
 */
final class TrustPath {
  /** Checking a signature takes time cubic in the size of a key that a stranger chose. */
  private static final int LARGEST_DSA_KEY = 3072;

  private static final int MOST_SIGNATURES = 32;

  /** The server's own first. A root is in it only if it is also that. */
  final List<X509Certificate> certificates = new ArrayList<>();

  final Set<Flaw> flaws = EnumSet.noneOf(Flaw.class);
  private int signatures;

  TrustPath(List<X509Certificate> sent, ListMultimap<X500Principal, X509Certificate> roots)
      throws GeneralSecurityException {
    X509Certificate last = sent.get(0);
    certificates.add(last);
    if (roots.containsEntry(last.getSubjectX500Principal(), last)) {
      return;
    }
    List<X509Certificate> unused = new ArrayList<>(sent.subList(1, sent.size()));
    unused.sort(Comparator.comparing(X509Certificate::getNotAfter).reversed());
    while (true) {
      Set<Flaw> failures = EnumSet.noneOf(Flaw.class);
      X509Certificate root = issuer(last, roots.get(last.getIssuerX500Principal()), failures);
      if (root != null) {
        validate(root);
        return;
      }
      if (isSelfIssued(last) && issuer(last, List.of(last), failures) != null) {
        flaws.add(certificates.size() == 1 ? Flaw.SELF_SIGNED : Flaw.UNTRUSTED_ROOT);
        return;
      }
      X509Certificate next = issuer(last, unused, failures);
      if (next == null) {
        flaws.addAll(failures.isEmpty() ? Set.of(Flaw.UNKNOWN_ISSUER) : failures);
        return;
      }
      boolean[] usage = next.getKeyUsage();
      boolean oldRoot = next.getVersion() == 1 && isSelfIssued(next);
      if ((next.getBasicConstraints() < 0 && !oldRoot) || (usage != null && !usage[5])) {
        flaws.add(Flaw.NOT_A_CA);
      }
      unused.remove(next);
      certificates.add(next);
      last = next;
    }
  }

  static boolean isSelfIssued(X509Certificate certificate) {
    return certificate.getSubjectX500Principal().equals(certificate.getIssuerX500Principal());
  }

  private @Nullable X509Certificate issuer(
      X509Certificate certificate, List<X509Certificate> candidates, Set<Flaw> failures) {
    for (X509Certificate candidate : candidates) {
      if (!candidate.getSubjectX500Principal().equals(certificate.getIssuerX500Principal())) {
        continue;
      }
      if (++signatures > MOST_SIGNATURES
          || (candidate.getPublicKey() instanceof DSAPublicKey key
              && Leaf.bits(key) > LARGEST_DSA_KEY)) {
        failures.add(Flaw.OTHER);
        continue;
      }
      try {
        certificate.verify(candidate.getPublicKey());
        return candidate;
      } catch (SignatureException e) {
        failures.add(Flaw.BAD_SIGNATURE);
      } catch (GeneralSecurityException e) {
        failures.add(Flaw.OTHER);
      }
    }
    return null;
  }

  /** Dates and weak algorithms are judged elsewhere. Without revocation, nothing is fetched. */
  private void validate(X509Certificate root) throws GeneralSecurityException {
    PKIXParameters rules = new PKIXParameters(Set.of(new TrustAnchor(root, null)));
    rules.setRevocationEnabled(false);
    rules.setPolicyQualifiersRejected(false);
    rules.setDate(Collections.max(Lists.transform(certificates, X509Certificate::getNotBefore)));
    try {
      CertPathValidator.getInstance("PKIX")
          .validate(CertificateFactory.getInstance("X.509").generateCertPath(certificates), rules);
    } catch (CertPathValidatorException e) {
      if (flaws.isEmpty()
          && e.getReason() != CertPathValidatorException.BasicReason.ALGORITHM_CONSTRAINED
          && e.getReason() != CertPathValidatorException.BasicReason.EXPIRED) {
        flaws.add(Flaw.OTHER);
      }
    }
  }
}
