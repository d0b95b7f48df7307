package org.sepia.net.internal.link;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Fingerprint;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;

/** Mutual TLS 1.3 in which the only certificates trusted are the members' own. */
final class Tls {
  private static final List<String> CIPHERS =
      List.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256");

  private static final int MAX_LABELS = 8;

  private Tls() {}

  /** A context for accepting connections, which the caller must release. */
  static SslContext server(
      Supplier<List<Identity>> identities,
      Function<Certificate, Optional<Member>> members,
      boolean useNative) {
    return build(
        SslContextBuilder.forServer(new OwnKeys(identities)).clientAuth(ClientAuth.REQUIRE),
        members,
        useNative);
  }

  /** A context for dialling, which the caller must release. Pins take the place of host names. */
  static SslContext client(
      Identity identity, Function<Certificate, Optional<Member>> members, boolean useNative) {
    return build(
        SslContextBuilder.forClient()
            .keyManager(new OwnKeys(() -> List.of(identity)))
            .endpointIdentificationAlgorithm(null),
        members,
        useNative);
  }

  private static SslContext build(
      SslContextBuilder builder,
      Function<Certificate, Optional<Member>> members,
      boolean useNative) {
    try {
      return builder
          .sslProvider(useNative ? SslProvider.OPENSSL_REFCNT : SslProvider.JDK)
          .protocols("TLSv1.3")
          .ciphers(useNative ? null : CIPHERS) // BoringSSL's order is fixed, and is this one
          .trustManager(new Pins(members))
          .build();
    } catch (SSLException e) {
      throw new IllegalStateException("TLS 1.3 cannot be set up: " + e.getMessage(), e);
    }
  }

  /** Accepts a certificate only if it is, byte for byte, that of a member. */
  private record Pins(Function<Certificate, Optional<Member>> members) implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType)
        throws CertificateException {
      if (chain.length == 0) {
        throw new CertificateException("it showed no certificate");
      } else if (members.apply(chain[0]).isEmpty()) {
        throw new Stranger(chain[0]);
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

  /** A certificate that is not pinned. */
  static final class Stranger extends CertificateException {
    final String fingerprint;

    Stranger(X509Certificate certificate) {
      super("its certificate is not that of any member");
      this.fingerprint = Fingerprint.of(certificate);
    }
  }

  /**
   * Tells a listener which of its certificates would do, in the one field that it reads before it
   * chooses: the server name, with a label for each.
   */
  static void askFor(SSLEngine engine, List<X509Certificate> certificates) {
    if (!certificates.isEmpty()) {
      String name =
          certificates.stream()
              .limit(MAX_LABELS)
              .map(Tls::label)
              .collect(Collectors.joining(".", "", ".invalid"));
      SSLParameters parameters = engine.getSSLParameters();
      parameters.setServerNames(List.of(new SNIHostName(name)));
      engine.setSSLParameters(parameters);
    }
  }

  private static String label(X509Certificate certificate) {
    return Ascii.toLowerCase(Fingerprint.of(certificate).replace(" ", "").substring(0, 16));
  }

  /**
   * Offers the key that was asked for, or else the first. A key store would take thousands of
   * rounds of key derivation.
   */
  private static final class OwnKeys extends X509ExtendedKeyManager {
    private final Supplier<List<Identity>> identities;

    OwnKeys(Supplier<List<Identity>> identities) {
      this.identities = identities;
    }

    private @Nullable String aliasFor(List<String> asked, String... keyTypes) {
      Identity chosen = find(asked);
      return List.of(keyTypes).contains(chosen.key().getAlgorithm())
          ? label(chosen.certificate())
          : null;
    }

    private Identity find(List<String> labels) {
      List<Identity> all = identities.get();
      return all.stream()
          .filter(key -> labels.contains(label(key.certificate())))
          .findFirst()
          .orElse(all.get(0));
    }

    private static List<String> asked(SSLEngine engine) {
      if (engine.getHandshakeSession() instanceof ExtendedSSLSession session) {
        for (SNIServerName name : session.getRequestedServerNames()) {
          if (name instanceof SNIHostName host) {
            return Splitter.on('.').splitToList(host.getAsciiName());
          }
        }
      }
      return List.of();
    }

    @Override
    public @Nullable String chooseEngineClientAlias(
        String[] keyTypes, Principal[] issuers, SSLEngine engine) {
      return aliasFor(List.of(), keyTypes);
    }

    @Override
    public @Nullable String chooseEngineServerAlias(
        String keyType, Principal[] issuers, SSLEngine engine) {
      return aliasFor(asked(engine), keyType);
    }

    @Override
    public @Nullable String chooseClientAlias(
        String[] keyTypes, Principal[] issuers, Socket socket) {
      return aliasFor(List.of(), keyTypes);
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
      return aliasFor(List.of(), keyType);
    }

    @Override
    public String[] getClientAliases(String keyType, Principal[] issuers) {
      return identities.get().stream().map(key -> label(key.certificate())).toArray(String[]::new);
    }

    @Override
    public String[] getServerAliases(String keyType, Principal[] issuers) {
      return identities.get().stream().map(key -> label(key.certificate())).toArray(String[]::new);
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
      return new X509Certificate[] {find(List.of(alias)).certificate()};
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
      return find(List.of(alias)).key();
    }
  }
}
