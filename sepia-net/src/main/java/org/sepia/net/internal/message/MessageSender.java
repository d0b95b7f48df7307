package org.sepia.net.internal.message;

/** Sends messages. It never waits, and drops a message to a member with which there is no link. */
@FunctionalInterface
public interface MessageSender {
  void send(String member, PeerMessage message);
}
