package org.sepia.federation.internal.member;

import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;

/** A member of a {@link Federation} in one role. A host that plays both roles is two members. */
public sealed interface Member {
  /** Its name in results and in error messages. */
  String name();

  /** The very certificate it must present. */
  X509Certificate certificate();

  /**
   * A member that shares its data and receives results. It only connects outbound.
   *
   * @param name its name
   * @param certificate its pinned certificate
   */
  record InputPeer(String name, X509Certificate certificate) implements Member {
    @Override
    public String toString() {
      return "input peer " + name;
    }
  }

  /**
   * A member that computes on shares.
   *
   * @param name its name
   * @param certificate its pinned certificate
   * @param address where the others reach it
   */
  record PrivacyPeer(String name, X509Certificate certificate, InetSocketAddress address)
      implements Member {
    @Override
    public String toString() {
      return "privacy peer " + name + " at " + address.getHostString() + ":" + address.getPort();
    }
  }
}
