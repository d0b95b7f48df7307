package org.sepia.federation.internal.member;

import java.security.GeneralSecurityException;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;

/**
 * Signatures with the keys that members also use for TLS. Each signed text begins with "SEPIA" and
 * its purpose, whereas what TLS 1.3 signs begins with 64 spaces.
 */
public final class Signatures {
  private Signatures() {}

  public static byte[] sign(Identity signer, byte[] text) {
    try {
      Signature signature = algorithm(signer.certificate());
      signature.initSign(signer.key());
      signature.update(text);
      return signature.sign();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java runtime cannot sign with the peer's key.", e);
    }
  }

  public static boolean isValid(X509Certificate signer, byte[] text, byte[] claimed) {
    try {
      Signature signature = algorithm(signer);
      signature.initVerify(signer.getPublicKey());
      signature.update(text);
      return signature.verify(claimed);
    } catch (GeneralSecurityException malformed) {
      return false;
    }
  }

  private static Signature algorithm(X509Certificate certificate) throws GeneralSecurityException {
    return Signature.getInstance(
        certificate.getPublicKey() instanceof RSAKey ? "SHA256withRSA" : "SHA256withECDSA");
  }
}
