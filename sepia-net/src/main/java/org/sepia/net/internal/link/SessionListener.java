package org.sepia.net.internal.link;

import org.sepia.net.internal.wire.WireMessage;

/**
 * Who hears the engine's frames between privacy peers. They bypass the daemon's own thread: it is
 * told on each link's event loop, of a link's opening before any message from it, and may not wait.
 */
public interface SessionListener {
  /** For an input peer, which has no sessions. */
  SessionListener NONE =
      new SessionListener() {
        @Override
        public void opened(Link link) {}

        @Override
        public void received(Link link, WireMessage.OfSession message) {}

        @Override
        public void closed(Link link, String sentence) {}
      };

  /** There is a link to another privacy peer. It takes the place of any earlier one. */
  void opened(Link link);

  void received(Link link, WireMessage.OfSession message);

  void closed(Link link, String sentence);
}
