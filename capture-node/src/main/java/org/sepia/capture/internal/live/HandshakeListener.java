package org.sepia.capture.internal.live;

import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.Packet;
import org.sepia.capture.internal.survey.Survey;
import org.sepia.capture.internal.tls.TrustStore;

/** Passes on a lane's flows, and among them its TLS handshakes. Any thread may read the counts. */
final class HandshakeListener implements LaneListener {
  private final LaneListener next;
  private final Survey survey;
  private final FlowRecord handshake = new FlowRecord();
  private volatile long unread;
  private volatile long evicted;

  HandshakeListener(LaneListener next, TrustStore trust) {
    this.next = next;
    survey = new Survey(trust);
  }

  @Override
  public boolean needsPayload() {
    return true;
  }

  @Override
  public void flow(FlowRecord flow) {
    next.flow(flow);
  }

  @Override
  public void packet(Packet packet) {
    survey.add(packet);
  }

  @Override
  public void advance(long millis) {
    survey.advance(millis * 1_000_000);
    while (survey.poll(handshake)) {
      next.flow(handshake);
    }
    unread = survey.unread();
    evicted = survey.evicted();
  }

  long unread() {
    return unread;
  }

  long evicted() {
    return evicted;
  }
}
