package org.sepia.benchmarks.sampling;

import com.google.common.base.Ticker;
import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.sepia.capture.internal.packet.Packet;
import org.sepia.capture.internal.sampling.AdaptiveSampler;
import org.sepia.capture.internal.sampling.PcapBuffer;

/** An IDS behind a 4 MiB buffer, in simulated time. It stalls for the last 0.5 s of every 3 s. */
final class SlowReader extends Ticker {
  /** A flow's start is its packets until so many bytes, transport headers included, have passed. */
  static final int START = 2000;

  /** A hole is a packet that the reader missed although it got a later one of the same flow. */
  record Outcome(long readBytes, long lost, int damagedStarts, int flowsWithHoles) {}

  private static final long STEP_NANOS = 100_000;
  private static final long PERIOD_NANOS = 3_000_000_000L;
  private static final long STALL_NANOS = 500_000_000;

  private final PcapBuffer buffer = new PcapBuffer(4 << 20);
  private final int bytesPerStep;
  private long now;

  SlowReader(long bytesPerSecond) {
    bytesPerStep = (int) (bytesPerSecond * STEP_NANOS / 1_000_000_000);
  }

  Outcome unsampled(List<Sent> traffic) throws IOException {
    return run(traffic, packet -> true);
  }

  Outcome sampled(List<Sent> traffic, int least, int greatest) throws IOException {
    return run(traffic, new AdaptiveSampler(least, greatest, 1_000_000, 1, buffer, this)::selects);
  }

  private Outcome run(List<Sent> traffic, Predicate<Packet> sampler) throws IOException {
    Map<Integer, Long> sentBefore = new HashMap<>();
    BitSet incomplete = new BitSet();
    BitSet damaged = new BitSet();
    BitSet holed = new BitSet();
    Packet packet = new Packet();
    long readBytes = 0;
    long lost = 0;
    for (Sent sent : traffic) {
      advanceTo(sent.nanos());
      long before = sentBefore.getOrDefault(sent.flow(), 0L);
      sentBefore.put(sent.flow(), before + sent.transportLength());
      boolean selected = sampler.test(sent.decode(packet));
      if (selected && buffer.offer(packet)) {
        readBytes += packet.wireLength;
        holed.set(sent.flow(), incomplete.get(sent.flow()));
      } else {
        lost += selected ? 1 : 0;
        incomplete.set(sent.flow());
        if (before < START) {
          damaged.set(sent.flow());
        }
      }
    }
    return new Outcome(readBytes, lost, damaged.cardinality(), holed.cardinality());
  }

  private void advanceTo(long nanos) throws IOException {
    for (; now + STEP_NANOS <= nanos; now += STEP_NANOS) {
      if (now % PERIOD_NANOS < PERIOD_NANOS - STALL_NANOS) {
        buffer.drain(ByteStreams.nullOutputStream(), bytesPerStep);
      }
    }
  }

  @Override
  public long read() {
    return now;
  }
}
