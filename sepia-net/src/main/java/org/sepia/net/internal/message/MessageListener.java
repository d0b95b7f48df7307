package org.sepia.net.internal.message;

/**
 * Who is told about links and messages, one call at a time. A member's name comes from its
 * certificate, and a message has been held to the sender's role. For each member, {@link #linked}
 * and {@link #unlinked} alternate, and messages come only in between.
 */
public interface MessageListener {
  void linked(String member);

  void unlinked(String member, String sentence);

  void received(String member, PeerMessage message);
}
