package org.sepia.federation.internal.config;

import org.sepia.federation.internal.member.Member;

/** What a member does. A host that plays both roles is two members, with a folder each. */
public enum Role {
  PRIVACY_PEER("privacy-peer", 9741),
  INPUT_PEER("input-peer", 9742);

  private final String spelling;
  private final int monitorPort;

  Role(String spelling, int monitorPort) {
    this.spelling = spelling;
    this.monitorPort = monitorPort;
  }

  /** Reads {@code privacy-peer} or {@code input-peer}. */
  public static Role parse(String where, String text) {
    for (Role role : values()) {
      if (role.spelling.equals(text)) {
        return role;
      }
    }
    throw new ConfigException(
        where, "there is no role " + Spelling.quote(text), "use privacy-peer or input-peer");
  }

  /** The role in which a member is listed. */
  public static Role of(Member member) {
    return member instanceof Member.PrivacyPeer ? PRIVACY_PEER : INPUT_PEER;
  }

  /** The table of the federation file that lists the members in this role. */
  public String table() {
    return spelling + "s";
  }

  public int monitorPort() {
    return monitorPort;
  }

  @Override
  public String toString() {
    return spelling;
  }
}
