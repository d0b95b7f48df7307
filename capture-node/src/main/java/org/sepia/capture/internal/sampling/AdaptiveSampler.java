package org.sepia.capture.internal.sampling;

import com.google.common.base.Preconditions;
import com.google.common.base.Ticker;
import org.sepia.capture.internal.packet.Packet;

/**
 * The first N bytes of each bi-flow, with N as large as the reader of a buffer can keep up with
 * (Braun 2014, section 7.3.1). Transport headers count, so that empty packets use N up too.
 */
public final class AdaptiveSampler implements PacketSampler {
  /** A flow that was cut stays cut when N rises: an IDS can use a prefix, but not scraps. */
  private static final long CUT = Long.MAX_VALUE;

  private final LimitController controller;
  private final BiFlowTable flows;
  private final long seed;
  private final PcapBuffer buffer;
  private final Ticker ticker;
  private final CaptureTime time = new CaptureTime();
  private long observed;

  /** N stays within the two bounds. The ticker is the time in which the buffer's reader lives. */
  public AdaptiveSampler(
      long least, long greatest, int entries, long seed, PcapBuffer buffer, Ticker ticker) {
    Preconditions.checkArgument(0 < least && least <= greatest);
    controller = new LimitController(least, greatest);
    flows = new BiFlowTable(entries);
    this.seed = seed;
    this.buffer = buffer;
    this.ticker = ticker;
    observed = ticker.read();
  }

  @Override
  public boolean selects(Packet packet) {
    long now = ticker.read();
    controller.observe(buffer.fill(), (now - observed) / 1e9);
    observed = now;

    int flow = flows.find(BiFlows.hash(packet, seed), time.advance(packet.nanos));
    boolean reopens = (packet.tcpFlags & (Packet.SYN | Packet.ACK)) == Packet.SYN;
    long passed = reopens ? 0 : flows.counters[flow];
    boolean selected = passed < controller.limit();
    int size = packet.ipLength - (packet.transportOffset - packet.ipOffset);
    flows.counters[flow] = selected ? passed + Math.max(1, size) : CUT;
    return selected;
  }

  @Override
  public long limit() {
    return controller.limit();
  }
}
