package org.sepia.capture.internal.scan;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Ints;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Vector;
import java.util.stream.IntStream;
import org.bouncycastle.tls.CertificateRequest;
import org.bouncycastle.tls.CipherSuite;
import org.bouncycastle.tls.DefaultTlsClient;
import org.bouncycastle.tls.NameType;
import org.bouncycastle.tls.NamedGroup;
import org.bouncycastle.tls.ProtocolVersion;
import org.bouncycastle.tls.ServerName;
import org.bouncycastle.tls.TlsAuthentication;
import org.bouncycastle.tls.TlsCredentials;
import org.bouncycastle.tls.TlsDHGroupVerifier;
import org.bouncycastle.tls.TlsServerCertificate;
import org.bouncycastle.tls.TlsUtils;
import org.bouncycastle.tls.crypto.TlsCertificate;
import org.bouncycastle.tls.crypto.TlsCrypto;
import org.bouncycastle.tls.crypto.impl.bc.BcTlsCrypto;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.tls.Flight;

/**
 * Offers what a browser does and then what is obsolete, and accepts any certificate, so it must
 * never carry data. The JDK's client would refuse the very servers that a survey is to find.
 */
@SuppressWarnings({"JdkObsolete", "rawtypes"}) // Bouncy Castle asks for raw Vectors
final class SurveyClient extends DefaultTlsClient implements TlsAuthentication {
  private static final TlsCrypto CRYPTO = new BcTlsCrypto(new SecureRandom());
  private static final int LARGEST_PRIME_BITS = 8192;
  private static final int MOST_CERTIFICATES = 32;

  private static final int[] OBSOLETE_SUITES = {
    CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA,
    CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA,
    CipherSuite.TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA,
    CipherSuite.TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA,
    CipherSuite.TLS_DHE_RSA_WITH_AES_256_CBC_SHA,
    CipherSuite.TLS_RSA_WITH_AES_128_GCM_SHA256,
    CipherSuite.TLS_RSA_WITH_AES_256_GCM_SHA384,
    CipherSuite.TLS_RSA_WITH_AES_128_CBC_SHA,
    CipherSuite.TLS_RSA_WITH_AES_256_CBC_SHA,
    CipherSuite.TLS_RSA_WITH_3DES_EDE_CBC_SHA
  };

  /** In DER, once they have come. */
  final List<byte[]> certificates = new ArrayList<>();

  private final @Nullable String serverName;

  SurveyClient(@Nullable String serverName) {
    super(CRYPTO);
    this.serverName = serverName;
  }

  @Override
  protected ProtocolVersion[] getSupportedVersions() {
    return ProtocolVersion.TLSv13.downTo(ProtocolVersion.SSLv3);
  }

  @Override
  protected int[] getSupportedCipherSuites() {
    int[] first = {
      CipherSuite.TLS_AES_128_GCM_SHA256,
      CipherSuite.TLS_AES_256_GCM_SHA384,
      CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,
      CipherSuite.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,
      CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,
      CipherSuite.TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
    };
    int[] all = Ints.concat(first, super.getSupportedCipherSuites(), OBSOLETE_SUITES);
    return TlsUtils.getSupportedCipherSuites(CRYPTO, IntStream.of(all).distinct().toArray());
  }

  @Override
  protected Vector getSupportedGroups(Vector roles) {
    return new Vector<>(
        List.of(
            NamedGroup.X25519MLKEM768,
            NamedGroup.x25519,
            NamedGroup.secp256r1,
            NamedGroup.secp384r1,
            NamedGroup.secp521r1,
            NamedGroup.x448));
  }

  @Override
  public Vector getEarlyKeyShareGroups() {
    return new Vector<>(List.of(NamedGroup.X25519MLKEM768, NamedGroup.x25519));
  }

  @Override
  protected @Nullable Vector getSNIServerNames() {
    return serverName == null
        ? null
        : new Vector<>(List.of(new ServerName(NameType.host_name, serverName.getBytes(US_ASCII))));
  }

  @Override
  public TlsDHGroupVerifier getDHGroupVerifier() {
    return group -> group.getP().bitLength() <= LARGEST_PRIME_BITS;
  }

  @Override
  public int getMaxHandshakeMessageSize() {
    return Flight.LONGEST;
  }

  @Override
  public int getMaxCertificateChainLength() {
    return MOST_CERTIFICATES;
  }

  /** By default a server from before RFC 5746 is refused. */
  @Override
  public void notifySecureRenegotiation(boolean secure) {}

  @Override
  public TlsAuthentication getAuthentication() {
    return this;
  }

  @Override
  public void notifyServerCertificate(TlsServerCertificate sent) throws IOException {
    for (TlsCertificate certificate : sent.getCertificate().getCertificateList()) {
      certificates.add(certificate.getEncoded());
    }
  }

  @Override
  public @Nullable TlsCredentials getClientCredentials(CertificateRequest request) {
    return null;
  }
}
