package org.sepia.internal.engine;

/**
 * The way out of a session: private, authenticated, ordered delivery to the other privacy peers'
 * {@link Inbox}. The engine bounds how far a sender runs ahead, so a transport needs no flow
 * control of its own.
 */
public interface Transport {
  /** No frame is longer than this. */
  int MAX_FRAME_BYTES = Header.BYTES + Exchange.CHUNK * Long.BYTES;

  /**
   * Sends the first {@code length} bytes to a member of the committee. Called from many threads. It
   * must copy the bytes before it returns, and must not wait for the receiver.
   */
  void send(int member, byte[] frame, int length);
}
