package org.sepia.net.internal.letter;

/**
 * Who is told about links and letters, one call at a time. A member's name comes from its
 * certificate, and a letter has been held to the sender's role. For each member, {@link #linked}
 * and {@link #unlinked} alternate, and letters come only in between.
 */
public interface Recipient {
  void linked(String member);

  void unlinked(String member, String sentence);

  void received(String member, Letter letter);
}
