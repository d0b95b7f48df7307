package org.sepia.federation.internal.edition;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;

/** A certificate's SHA-256 hash, in groups of four hexadecimal digits that can be read aloud. */
public final class Fingerprint {
  private Fingerprint() {}

  public static String of(X509Certificate certificate) {
    try {
      byte[] hash = Hashing.sha256().hashBytes(certificate.getEncoded()).asBytes();
      return BaseEncoding.base16().withSeparator(" ", 4).encode(hash);
    } catch (CertificateEncodingException e) {
      throw new IllegalArgumentException("A certificate cannot be encoded.", e);
    }
  }
}
