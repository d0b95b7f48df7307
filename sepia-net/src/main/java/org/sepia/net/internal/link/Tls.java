package org.sepia.net.internal.link;

import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.sepia.net.Federation;
import org.sepia.net.Identity;

/** Mutual TLS 1.3 in which the only certificates trusted are the members' own. */
final class Tls {
  private static final List<String> CIPHERS =
      List.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256");

  private Tls() {}

  /** A context for accepting connections, which the caller must release. */
  static SslContext server(Identity identity, Federation federation, boolean useNative) {
    return build(
        SslContextBuilder.forServer(new OwnKey(identity)).clientAuth(ClientAuth.REQUIRE),
        federation,
        useNative);
  }

  /** A context for dialling, which the caller must release. Pins take the place of host names. */
  static SslContext client(Identity identity, Federation federation, boolean useNative) {
    return build(
        SslContextBuilder.forClient()
            .keyManager(new OwnKey(identity))
            .endpointIdentificationAlgorithm(null),
        federation,
        useNative);
  }

  private static SslContext build(
      SslContextBuilder builder, Federation federation, boolean useNative) {
    try {
      return builder
          .sslProvider(useNative ? SslProvider.OPENSSL_REFCNT : SslProvider.JDK)
          .protocols("TLSv1.3")
          .ciphers(useNative ? null : CIPHERS) // BoringSSL's order is fixed, and is this one
          .trustManager(new Pins(federation))
          .build();
    } catch (SSLException e) {
      throw new IllegalStateException("TLS 1.3 cannot be set up: " + e.getMessage(), e);
    }
  }

  /** Accepts a certificate only if it is, byte for byte, that of a member. */
  private record Pins(Federation federation) implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType)
        throws CertificateException {
      if (chain.length == 0 || federation.member(chain[0]).isEmpty()) {
        throw new CertificateException("its certificate is not that of any member");
      }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType)
        throws CertificateException {
      checkClientTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }

  /** Offers one key. A key store would do the same, after thousands of rounds of key derivation. */
  private static final class OwnKey extends X509ExtendedKeyManager {
    private static final String ALIAS = "self";

    private final Identity identity;

    OwnKey(Identity identity) {
      this.identity = identity;
    }

    private @Nullable String aliasFor(String... keyTypes) {
      return List.of(keyTypes).contains(identity.key().getAlgorithm()) ? ALIAS : null;
    }

    @Override
    public @Nullable String chooseEngineClientAlias(
        String[] keyTypes, Principal[] issuers, SSLEngine engine) {
      return aliasFor(keyTypes);
    }

    @Override
    public @Nullable String chooseEngineServerAlias(
        String keyType, Principal[] issuers, SSLEngine engine) {
      return aliasFor(keyType);
    }

    @Override
    public @Nullable String chooseClientAlias(
        String[] keyTypes, Principal[] issuers, Socket socket) {
      return aliasFor(keyTypes);
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
      return aliasFor(keyType);
    }

    @Override
    public String[] getClientAliases(String keyType, Principal[] issuers) {
      return new String[] {ALIAS};
    }

    @Override
    public String[] getServerAliases(String keyType, Principal[] issuers) {
      return new String[] {ALIAS};
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
      return new X509Certificate[] {identity.certificate()};
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
      return identity.key();
    }
  }
}
