package org.sepia.net.internal.peers;

import com.google.common.base.Throwables;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.sepia.federation.internal.config.Values;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.net.internal.link.Admission;
import org.sepia.net.internal.link.Endpoint;
import org.sepia.net.internal.link.Link;
import org.sepia.net.internal.link.LinkFailure;

/** One way to try to reach a privacy peer: an address of it, and a key to show there. */
record Route(Member.PrivacyPeer peer, Identity identity) {
  /** Every way, the likeliest first. While editions overlap there may be several. */
  static List<Route> all(Admission admission, String name) {
    Map<InetSocketAddress, Member.PrivacyPeer> places = new LinkedHashMap<>();
    for (Member entry : admission.trust().entries(name)) {
      if (entry instanceof Member.PrivacyPeer peer) {
        places.putIfAbsent(peer.address(), peer);
      }
    }
    return places.values().stream()
        .flatMap(peer -> admission.identities().stream().map(key -> new Route(peer, key)))
        .toList();
  }

  /** Dials, after looking the host's name up afresh on a thread that may wait. */
  CompletableFuture<Link> dial(Endpoint endpoint, Executor workers, Link.Listener listener) {
    InetSocketAddress written = peer.address();
    return CompletableFuture.supplyAsync(
            () -> new InetSocketAddress(written.getHostString(), written.getPort()), workers)
        .thenCompose(
            address ->
                address.isUnresolved()
                    ? CompletableFuture.failedFuture(
                        new LinkFailure(LinkFailure.Kind.UNKNOWN_HOST, ""))
                    : endpoint.dial(peer, address, identity, listener));
  }

  /** Why dialling failed, in a sentence with the remedy. */
  String explain(Throwable failure) {
    String name = peer.name();
    InetSocketAddress address = peer.address();
    String where = Values.spell(address);
    Throwable cause = Throwables.getRootCause(failure);
    if (!(cause instanceof LinkFailure obstacle)) {
      return "%s cannot be dialled at %s (%s).".formatted(name, where, cause);
    }
    String detail = obstacle.getMessage();
    return switch (obstacle.kind()) {
      case UNKNOWN_HOST ->
          "The host of %s, %s, is not known; check its address in the federation file, and DNS."
              .formatted(name, address.getHostString());
      case NO_ANSWER ->
          "%s cannot be reached at %s; check that its host is up and that firewalls let TCP through to that port."
              .formatted(name, where);
      case PORT_CLOSED ->
          "Nothing listens at %s; start %s, or correct its port in the federation file."
              .formatted(where, name);
      case SILENT ->
          "%s takes the connection but says nothing; %s hangs, or another program has its port."
              .formatted(where, name);
      case NOT_SEPIA ->
          "What listens at %s does not answer as a privacy peer does; check the port of %s in the federation file, and any proxy between."
              .formatted(where, name);
      case WRONG_CERTIFICATE ->
          "%s shows a certificate that is not the one of %s in the federation file (fingerprint %s); check the address, or ask its operator whether its key has changed."
              .formatted(where, name, detail);
      case WRONG_MEMBER ->
          "It is %s that listens at %s, not %s; correct the address in the federation file."
              .formatted(detail, where, name);
      case NOT_ACCEPTED ->
          "%s does not accept this peer's certificate, so it is not in the federation file there; have its operator install the edition that lists it."
              .formatted(name);
      case DECLINED -> String.valueOf(detail);
    };
  }
}
