package org.sepia.benchmarks.sampling;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.function.Predicate;
import org.sepia.capture.internal.packet.Packet;
import org.sepia.capture.internal.sampling.BloomSampler;

/** A sampler's decisions on TCP packets, beside those of the exact tracker. */
record Errors(long wanted, long falsePositives, long falseNegatives, long missedWithPayload) {
  static Errors ofFilters(List<Sent> traffic, int limit, int entries) {
    BloomSampler sampler = new BloomSampler(limit, entries, 1);
    Packet packet = new Packet();
    return of(traffic, limit, sent -> sampler.selects(sent.decode(packet)));
  }

  static Errors ofHashTables(List<Sent> traffic, int limit) {
    return of(traffic, limit, new MapSampler(limit)::selects);
  }

  private static Errors of(List<Sent> traffic, int limit, Predicate<Sent> sampler) {
    ExactTracker tracker = new ExactTracker(limit);
    long wanted = 0;
    long positives = 0;
    long negatives = 0;
    long withPayload = 0;
    for (Sent sent : Iterables.filter(traffic, Sent::tcp)) {
      boolean selected = sampler.test(sent);
      ExactTracker.Verdict verdict = tracker.judge(sent);
      if (verdict == ExactTracker.Verdict.WANTED) {
        wanted++;
        negatives += selected ? 0 : 1;
        withPayload += selected || sent.length() == 0 ? 0 : 1;
      } else if (verdict == ExactTracker.Verdict.UNWANTED && selected) {
        positives++;
      }
    }
    return new Errors(wanted, positives, negatives, withPayload);
  }
}
