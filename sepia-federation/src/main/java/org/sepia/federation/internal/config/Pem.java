package org.sepia.federation.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.stream.Collectors;

/** Certificates and keys as text. */
final class Pem {
  private static final int LINE = 64;

  private Pem() {}

  /** Reads one certificate, however an editor or a mail program has indented it. */
  static X509Certificate certificate(String where, String text) {
    if (text.contains("PRIVATE KEY")) {
      throw new ConfigException(
          where,
          "this is a private key, in a file that is meant to be public",
          "take it out, and have its owner make a new one");
    }
    String lines = text.lines().map(String::strip).collect(Collectors.joining("\n")).strip();
    try {
      return certificate(lines.getBytes(UTF_8));
    } catch (CertificateException e) {
      throw new ConfigException(
          where,
          "the certificate is cut short or damaged",
          "copy it again from the member's card, from its BEGIN line to its END line");
    }
  }

  static X509Certificate certificate(byte[] encoded) throws CertificateException {
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(encoded));
  }

  static String of(X509Certificate certificate) {
    try {
      return block("CERTIFICATE", certificate.getEncoded());
    } catch (CertificateEncodingException e) {
      throw new IllegalArgumentException("A certificate cannot be encoded.", e);
    }
  }

  static String block(String label, byte[] encoded) {
    String body = Base64.getMimeEncoder(LINE, new byte[] {'\n'}).encodeToString(encoded);
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, body, label);
  }
}
