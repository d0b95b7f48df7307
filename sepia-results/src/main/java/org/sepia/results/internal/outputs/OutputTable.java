package org.sepia.results.internal.outputs;

import com.google.common.collect.Lists;
import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.ConfigTable;

/** The keys that several types of {@code [outputs.NAME]} have. Every complaint names the line. */
record OutputTable(ConfigTable table) {
  void allow(String... own) {
    table.allow(Lists.asList("type", "jobs", own));
  }

  void require(String key, String remedy) {
    if (table.texts(key).isEmpty()) {
      throw table.error(key, "this output has no " + key, remedy);
    }
  }

  Path path() {
    require("path", "name the file to write");
    return table.path("path").orElseThrow();
  }

  Duration expiry(Duration byDefault) {
    Duration expiry = table.duration("expiry").orElse(byDefault);
    if (expiry.compareTo(Duration.ofDays(30)) > 0) {
      throw table.error("expiry", "addresses change hands sooner", "give at most \"30d\"");
    }
    return expiry;
  }

  int minPeers() {
    return (int) table.number("min-peers", 1, 4096, 1);
  }

  /** What it carries, or null for results, which go alone and only where they are the default. */
  Output.@Nullable Announcements announced(String... byDefault) {
    Set<String> carried =
        Set.copyOf(table.has("carry") ? table.texts("carry") : List.of(byDefault));
    boolean takesResults = List.of(byDefault).contains("results");
    if (takesResults && carried.equals(Set.of("results"))) {
      for (String key : List.of("expiry", "min-peers")) {
        if (table.has(key)) {
          throw table.error(
              key, key + " has no effect on results", "remove it, or add carry = \"sightings\"");
        }
      }
      return null;
    }
    if (carried.isEmpty() || !Set.of("sightings", "anomalies").containsAll(carried)) {
      throw table.error(
          "carry",
          "this output cannot carry that",
          "give \"sightings\", \"anomalies\" or a list of both"
              + (takesResults ? ", or \"results\" alone" : ""));
    }
    return new Output.Announcements(
        carried.contains("sightings"),
        carried.contains("anomalies"),
        expiry(Duration.ofDays(1)),
        minPeers());
  }

  /**
   * A URL that is encrypted, or else stays on this host. It may hold a secret, and is never quoted.
   *
   * @param plain the schemes that are for loopback alone
   */
  URI url(String example, String secure, String... plain) {
    require("url", "add one such as \"" + example + "\"");
    try {
      URI url = new URI(table.text("url"));
      String host = url.getHost();
      if (host != null
          && url.getUserInfo() == null
          && url.getPort() <= 65_535
          && (secure.equals(url.getScheme())
              || (Arrays.asList(plain).contains(url.getScheme()) && isLoopback(host)))) {
        return url;
      }
    } catch (URISyntaxException e) {
      throw table.error("url", "this is no URL", "write it like \"" + example + "\"");
    }
    throw table.error(
        "url",
        "results cannot be sent to this URL",
        "use %s://, or %s:// to a loopback address%s"
            .formatted(
                secure,
                String.join(":// or ", plain),
                secure.equals("https") ? ", and put any secret in token-file" : ""));
  }

  private static boolean isLoopback(String host) {
    return host.equals("localhost")
        || (InetAddresses.isUriInetAddress(host)
            && InetAddresses.forUriString(host).isLoopbackAddress());
  }

  /** Trusts the certificates in {@code ca-file} alone, or without it those that Java trusts. */
  SSLContext tls() {
    Optional<Path> file = table.path("ca-file");
    try {
      return file.isPresent() ? trusting(file.get()) : SSLContext.getDefault();
    } catch (IOException | GeneralSecurityException e) {
      throw table.error(
          "ca-file",
          file.map(path -> path + " cannot be read, or holds no certificate")
              .orElse("Java's trust store cannot be read"),
          "name a PEM file with the certificate of the server's CA in ca-file");
    }
  }

  private static SSLContext trusting(Path file) throws IOException, GeneralSecurityException {
    KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
    trusted.load(null, null);
    try (InputStream in = Files.newInputStream(file)) {
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        trusted.setCertificateEntry("ca-" + trusted.size(), certificate);
      }
    }
    if (trusted.size() == 0) {
      throw new CertificateException("The file is empty.");
    }
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(trusted);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }
}
