package org.sepia.capture.internal.sampling;

import com.google.common.base.Preconditions;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.Packet;

/**
 * The first N payload bytes of each TCP connection, both directions together, in constant memory
 * (Braun 2014, section 6.2.4).
 *
 * <p>A SYN followed shortly by any other packet opens a connection with a budget of N. Payload is
 * taken from the budget in the order of arrival, and a FIN or RST takes all that is left.
 */
public final class BloomSampler implements PacketSampler {
  private static final int HASHES = 3;
  private static final long HANDSHAKE = 3 * CaptureTime.SECOND;

  private final long limit;
  private final long seed;
  private final int stride;
  private final TimeoutBloomFilter started;
  private final TimeoutBloomFilter stopped;
  private final CountMinSketch budgets;
  private final CaptureTime time = new CaptureTime();
  private final int[] key = new int[HASHES];

  /** Each filter has so many entries. Whoever knows the seed can make connections collide. */
  public BloomSampler(long limit, int entries, long seed) {
    Preconditions.checkArgument(limit > 0 && entries >= HASHES);
    this.limit = limit;
    this.seed = seed;
    stride = entries / HASHES;
    started = new TimeoutBloomFilter(entries);
    stopped = new TimeoutBloomFilter(entries);
    budgets = new CountMinSketch(entries);
  }

  @Override
  public boolean selects(Packet packet) {
    if (packet.protocol != FlowRecord.TCP || !packet.hasPorts) {
      return false;
    }
    long now = time.advance(packet.nanos);
    locate(packet);
    if ((packet.tcpFlags & Packet.SYN) != 0) {
      started.put(key, now);
      return true;
    }
    boolean closes = (packet.tcpFlags & (Packet.FIN | Packet.RST)) != 0;
    long before = budgets.get(key);
    if (before == 0 && (closes || !isOpening(now))) {
      return false;
    }
    long budget = before == 0 ? limit : before;
    long after = closes ? 0 : Math.max(0, budget - packet.payloadLength);
    budgets.add(key, after - before);
    if (after == 0) {
      stopped.put(key, now);
    }
    return true;
  }

  private boolean isOpening(long now) {
    long start = started.get(key);
    return now - start <= HANDSHAKE && start > stopped.get(key);
  }

  /** Each hash has its own part of the filters, or a counter hit twice could go negative. */
  private void locate(Packet packet) {
    long hash = BiFlows.hash(packet, seed);
    for (int i = 0; i < HASHES; i++) {
      key[i] = i * stride + BiFlows.index(hash, i, stride);
    }
  }

  @Override
  public long limit() {
    return limit;
  }
}
