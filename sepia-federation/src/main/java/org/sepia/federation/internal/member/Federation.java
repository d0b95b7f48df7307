package org.sepia.federation.internal.member;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterables;
import java.security.cert.Certificate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.sepia.internal.sharing.Threshold;
import org.sepia.protocol.Job;

/** Who takes part and in which role. It is public, and every member holds a copy. Immutable. */
public final class Federation {
  private static final int MAX_NAME_LENGTH = 255;

  private final List<Member.PrivacyPeer> privacyPeers;
  private final int threshold;
  private final List<Member.InputPeer> inputPeers;

  private Federation(
      List<Member.PrivacyPeer> privacyPeers, int threshold, List<Member.InputPeer> inputPeers) {
    this.privacyPeers = List.copyOf(privacyPeers);
    this.threshold = threshold;
    this.inputPeers = List.copyOf(inputPeers);
    Set<String> names = new HashSet<>();
    Map<Certificate, Member> byCertificate = new HashMap<>();
    for (Member member : Iterables.<Member>concat(this.privacyPeers, this.inputPeers)) {
      String name = member.name();
      checkArgument(
          !name.isBlank()
              && name.length() <= MAX_NAME_LENGTH
              && name.chars().noneMatch(Character::isISOControl),
          "A member's name must have 1 to %s printable characters.",
          MAX_NAME_LENGTH);
      checkArgument(names.add(name), "Two members are named %s. Rename one.", name);
      Member twin = byCertificate.put(member.certificate(), member);
      if (twin != null) {
        throw new IllegalArgumentException(
            twin.name() + " and " + name + " have the same certificate. Give each its own key.");
      }
    }
  }

  /**
   * A federation. The order of the privacy peers decides which share each gets, so it must be the
   * same at every member.
   *
   * @param threshold the most privacy peers that may collude, t; there must be 2t + 1 at least
   * @throws IllegalArgumentException if the threshold does not fit, or a name or a certificate is
   *     used twice
   */
  public static Federation of(
      List<Member.PrivacyPeer> privacyPeers, int threshold, List<Member.InputPeer> inputPeers) {
    Threshold.check(privacyPeers.size(), threshold);
    checkArgument(
        inputPeers.size() <= Job.MAX_INPUT_PEERS,
        "A federation can have %s input peers at most, not %s.",
        Job.MAX_INPUT_PEERS,
        inputPeers.size());
    return new Federation(privacyPeers, threshold, inputPeers);
  }

  /** The privacy peers, in the order of their shares. */
  public List<Member.PrivacyPeer> privacyPeers() {
    return privacyPeers;
  }

  /** The most privacy peers that may collude, t. */
  public int threshold() {
    return threshold;
  }

  /** The input peers. */
  public List<Member.InputPeer> inputPeers() {
    return inputPeers;
  }
}
