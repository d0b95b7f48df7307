package org.sepia.protocols;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.sepia.internal.engine.MemoryNetwork;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.internal.window.StoredShares;
import org.sepia.internal.window.WindowRun;
import org.sepia.protocol.Job;

/** Runs a window on submissions that a test made itself, honest or not. */
final class Windows {
  private Windows() {}

  static Outcome run(Layout layout, List<List<byte[]>> submissions, MemoryNetwork.Tap tap) {
    Map<String, List<byte[]>> named = new LinkedHashMap<>();
    submissions.forEach(shares -> named.put("input-" + (named.size() + 1), shares));
    Job job = layout.job();
    int[] points = IntStream.rangeClosed(1, job.privacyPeers()).toArray();
    List<Outcome> outcomes =
        new MemoryNetwork(
                points, job.threshold(), job.isActive(), Duration.ofMinutes(1), tap.relay())
            .run(
                session -> {
                  Map<String, StoredShares> roster =
                      Maps.transformValues(
                          named, shares -> StoredShares.of(shares.get(session.committee().self())));
                  return new WindowRun(layout, session).verifyAndCompute(roster);
                })
            .values();
    assertThat(outcomes).containsOnly(outcomes.get(0));
    return outcomes.get(0);
  }
}
