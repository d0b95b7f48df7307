package org.sepia.capture.internal.tls;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import javax.naming.InvalidNameException;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.tls.Chain.Flaw;

/** The roots against which chains are judged. Threads can share one. */
public final class TrustStore {
  /** The JDK's own, which is read when the first certificate is seen. */
  public static final TrustStore JDK = new TrustStore(TrustStore::ofJdk);

  private static final int LARGEST_FILE = 16 << 20;
  private static final int MOST_CERTIFICATES = 32;

  /** What holds of a chain whenever and for whomever it is sent. */
  private record Findings(
      List<Leaf> path,
      int sent,
      int intermediates,
      Set<Flaw> flaws,
      HostMatch.Names names,
      int size) {}

  private final Supplier<ListMultimap<X500Principal, X509Certificate>> roots;

  /** A few chains make up most handshakes, and their signatures are slow to check. */
  private final Cache<HashCode, Findings> known =
      CacheBuilder.newBuilder()
          .maximumWeight(16 << 20)
          .weigher((HashCode hash, Findings findings) -> findings.size())
          .build();

  private TrustStore(Supplier<List<X509Certificate>> certificates) {
    roots =
        Suppliers.memoize(
            () -> Multimaps.index(certificates.get(), X509Certificate::getSubjectX500Principal));
  }

  /** Reads certificates in PEM, or one in DER. They replace the JDK's. */
  public static TrustStore read(Path file) throws BadInputException {
    List<X509Certificate> certificates = new ArrayList<>();
    try (InputStream in = Files.newInputStream(file)) {
      byte[] content = in.readNBytes(LARGEST_FILE + 1);
      if (content.length > LARGEST_FILE) {
        throw notRoots(file, "it is larger than 16 MiB");
      }
      CertificateFactory.getInstance("X.509")
          .generateCertificates(new ByteArrayInputStream(content))
          .forEach(certificate -> certificates.add((X509Certificate) certificate));
    } catch (IOException e) {
      throw BadInputException.unreadable(file.toString(), e);
    } catch (CertificateException e) {
      throw notRoots(file, "it holds something other than certificates");
    }
    if (certificates.isEmpty()) {
      throw notRoots(file, "it holds no certificate");
    }
    return new TrustStore(() -> certificates);
  }

  private static BadInputException notRoots(Path file, String cause) {
    return new BadInputException(
        file.toString(), cause, "give the trusted roots in PEM, one after another");
  }

  private static List<X509Certificate> ofJdk() {
    try {
      TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
      factory.init((KeyStore) null);
      return List.of(((X509TrustManager) factory.getTrustManagers()[0]).getAcceptedIssuers());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(
          "the JDK's trust store cannot be read; name a file of roots", e);
    }
  }

  /** Judges the body of a Certificate message. Empty if that cannot be read. */
  Optional<Chain> examine(byte[] message, @Nullable String serverName, Instant time) {
    HashCode hash = Hashing.sha256().hashBytes(message);
    Findings findings = known.getIfPresent(hash);
    if (findings == null) {
      ListMultimap<X500Principal, X509Certificate> trusted = roots.get();
      try {
        findings = findings(message, trusted);
      } catch (GeneralSecurityException | IOException | InvalidNameException | RuntimeException e) {
        // The JDK's parsers also throw unchecked exceptions at damaged certificates.
        return Optional.empty();
      }
      known.put(hash, findings);
    }
    Set<Flaw> flaws = EnumSet.noneOf(Flaw.class);
    flaws.addAll(findings.flaws());
    boolean weak = false;
    for (Leaf link : findings.path()) {
      weak |= link.hasWeakKey() || link.hasWeakSignature();
      link.flawAt(time).ifPresent(flaws::add);
    }
    Leaf leaf = findings.path().get(0);
    return Optional.of(
        new Chain(
            leaf,
            findings.sent(),
            findings.intermediates(),
            weak,
            List.copyOf(flaws),
            leaf.flawAt(time).map(Flaw::toString).orElse("valid"),
            findings.names().match(serverName)));
  }

  private static Findings findings(
      byte[] message, ListMultimap<X500Principal, X509Certificate> trusted)
      throws GeneralSecurityException, IOException, InvalidNameException {
    List<X509Certificate> sent = new ArrayList<>();
    ByteBuffer list = TlsVectors.next(ByteBuffer.wrap(message), 3);
    do {
      byte[] der = TlsVectors.bytes(TlsVectors.next(list, 3));
      // The JDK would also read PEM, and would recurse into indefinite lengths without limit.
      if (sent.size() == MOST_CERTIFICATES || der[0] != 0x30 || der[1] == (byte) 0x80) {
        throw new CertificateException("Too many certificates, or not DER.");
      }
      sent.add(
          (X509Certificate)
              CertificateFactory.getInstance("X.509")
                  .generateCertificate(new ByteArrayInputStream(der)));
    } while (list.hasRemaining());
    TrustPath path = new TrustPath(sent, trusted);
    List<Leaf> links = new ArrayList<>();
    for (X509Certificate certificate : path.certificates) {
      links.add(Leaf.of(certificate));
    }
    long intermediates =
        sent.stream().distinct().skip(1).filter(each -> !TrustPath.isSelfIssued(each)).count();
    return new Findings(
        links,
        sent.size(),
        (int) intermediates,
        path.flaws,
        HostMatch.Names.of(sent.get(0)),
        message.length);
  }
}
