package org.sepia.federation.internal.edition;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.stream.Collectors;

/**
 * An edition's 128-bit key, from which each window's hash key is made. Members know it.
 *
 * @param written false if the federation file has none, and it comes from the certificates
 */
public record HashKey(HashCode value, boolean written) {
  /** Its key in the federation file. */
  public static final String NAME = "hash-key";

  private static final int BYTES = 16;

  public static HashKey random() {
    byte[] bytes = new byte[BYTES];
    new SecureRandom().nextBytes(bytes);
    return new HashKey(HashCode.fromBytes(bytes), true);
  }

  /**
   * Only the holder of every member's card can compute it. Input peers show theirs to no outsider.
   */
  public static HashKey ofCertificates(Collection<X509Certificate> certificates) {
    String all = certificates.stream().map(Fingerprint::of).sorted().collect(Collectors.joining());
    return new HashKey(derive(all.getBytes(UTF_8), "certificates"), false);
  }

  /** The 16 bytes for a window. They say nothing of any other window's. */
  byte[] ofWindow(Instant start) {
    return derive(value.asBytes(), "window " + start.getEpochSecond()).asBytes();
  }

  /** What stands for it in digests and logs. */
  String fingerprint() {
    return "fingerprint " + derive(value.asBytes(), "fingerprint");
  }

  private static HashCode derive(byte[] secret, String purpose) {
    // An empty key is refused, and a file that is being drafted may have no members yet.
    byte[] key = Hashing.sha256().hashBytes(secret).asBytes();
    byte[] hash = Hashing.hmacSha256(key).hashString(purpose, UTF_8).asBytes();
    return HashCode.fromBytes(Arrays.copyOf(hash, BYTES));
  }

  @Override
  public String toString() {
    return fingerprint();
  }
}
