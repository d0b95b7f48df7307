package org.sepia.capture.internal.sampling;

import org.sepia.capture.internal.packet.Packet;

/** Decides which packets an IDS gets to see. It must be shown every packet, in order. */
public sealed interface PacketSampler permits BloomSampler, AdaptiveSampler {
  /** Whether to pass on this IP packet. */
  boolean selects(Packet packet);

  /** The present number of bytes to pass on from the start of a flow. */
  long limit();
}
