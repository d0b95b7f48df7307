package org.sepia.net.internal.letter;

/** Sends letters. It never waits, and drops a letter to a member with which there is no link. */
@FunctionalInterface
public interface Post {
  void send(String member, Letter letter);
}
