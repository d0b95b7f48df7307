package org.sepia.capture.internal.tls;

import com.google.common.base.Ascii;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import org.jspecify.annotations.Nullable;

/** Whether a certificate is for the host that the client asked for. */
public enum HostMatch {
  MATCH,
  /** It has no alternative DNS names, and its common name fits. Browsers no longer accept that. */
  COMMON_NAME_ONLY,
  MISMATCH,
  /** The client named no host, or its hello was not seen. */
  NO_NAME;

  private static final Integer DNS_NAME = 2;

  /** The hosts that a certificate names, in lower case. */
  record Names(List<String> alternative, List<String> common) {
    static Names of(X509Certificate certificate)
        throws CertificateParsingException, InvalidNameException {
      Collection<List<?>> listed = certificate.getSubjectAlternativeNames();
      return new Names(
          Stream.ofNullable(listed)
              .flatMap(Collection::stream)
              .filter(name -> DNS_NAME.equals(name.get(0)))
              .map(name -> Ascii.toLowerCase(String.valueOf(name.get(1))))
              .toList(),
          // This only parses the name; it asks no directory.
          new LdapName(certificate.getSubjectX500Principal().getName())
              .getRdns().stream()
                  .filter(part -> part.getType().equals("CN"))
                  .map(part -> Ascii.toLowerCase(String.valueOf(part.getValue())))
                  .toList());
    }

    HostMatch match(@Nullable String serverName) {
      if (serverName == null) {
        return NO_NAME;
      }
      String host = Ascii.toLowerCase(serverName).replaceFirst("\\.$", "");
      if (alternative.isEmpty()) {
        return common.stream().anyMatch(name -> covers(name, host)) ? COMMON_NAME_ONLY : MISMATCH;
      }
      return alternative.stream().anyMatch(name -> covers(name, host)) ? MATCH : MISMATCH;
    }

    /** A wildcard stands for the whole of the first label, and needs two more after it. */
    private static boolean covers(String name, String host) {
      if (!name.startsWith("*")) {
        return name.equals(host);
      }
      int dot = host.indexOf('.');
      return dot > 0 && name.lastIndexOf('.') > 1 && name.equals("*" + host.substring(dot));
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
