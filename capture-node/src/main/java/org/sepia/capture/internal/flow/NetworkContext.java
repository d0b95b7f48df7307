package org.sepia.capture.internal.flow;

import java.util.List;
import org.sepia.capture.internal.tls.TrustStore;

/**
 * What a member knows of the networks around it: whose flows are whose, their AS numbers, and whose
 * certificates it trusts.
 */
public final class NetworkContext {
  /** Counts every flow, as the exporter gave it. */
  public static final NetworkContext NONE = new NetworkContext(List.of(), List.of(), AsTable.EMPTY);

  private final PrefixSet own;
  private final PrefixSet others;
  private final boolean alone;
  private final AsTable origins;
  private final TrustStore trust;

  /** Where the two lists overlap an address is the member's own, so all can use one list. */
  public NetworkContext(List<Prefix> ownPrefixes, List<Prefix> otherMembers, AsTable origins) {
    this(ownPrefixes, otherMembers, origins, TrustStore.JDK);
  }

  /** The same, with other roots than the JDK's. */
  public NetworkContext(
      List<Prefix> ownPrefixes, List<Prefix> otherMembers, AsTable origins, TrustStore trust) {
    this.trust = trust;
    own = new PrefixSet(ownPrefixes);
    others = new PrefixSet(otherMembers);
    alone = otherMembers.isEmpty();
    this.origins = origins;
  }

  /**
   * Whether another member counts this flow. It belongs to the member of its source, and failing
   * that to the member of its destination. An alert or a download belongs to whoever logged it.
   */
  public boolean isAnothers(FlowRecord flow) {
    if (alone || flow.isAlert() || flow.download != null || own.containsSource(flow)) {
      return false;
    }
    return others.containsSource(flow)
        || (others.containsDestination(flow) && !own.containsDestination(flow));
  }

  /** Gives the flow the AS numbers that its exporter left out. */
  public void complete(FlowRecord flow) {
    origins.fill(flow);
  }

  public TrustStore trust() {
    return trust;
  }
}
