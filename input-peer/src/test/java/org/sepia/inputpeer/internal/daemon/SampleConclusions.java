package org.sepia.inputpeer.internal.daemon;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.ImmutableLongArray;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.internal.window.Outcome;
import org.sepia.mpc.Cost;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.Result;
import org.sepia.protocols.Correlate;
import org.sepia.results.internal.store.Conclusion;

/** Conclusions of the {@link InputNodeFixture}'s federation, made up without running a protocol. */
public final class SampleConclusions {
  public static final List<String> ALL = List.of("a", "b", "c", "d");
  public static final JobTerms TOTAL = InputNodeFixture.TOTAL;
  public static final JobTerms SCANNERS =
      InputNodeFixture.job(
          "scanners",
          "flows",
          new Correlate(),
          Bounds.events(10, 1000, new KeyFormat(Set.of(Key.Kind.IPV4), 32)),
          Map.of());

  private SampleConclusions() {}

  public static Batch batch(Edition edition, int window) {
    return new Batch(
        edition,
        "flows",
        InputNodeFixture.START.plus(edition.timing().window().multipliedBy(window)));
  }

  public static Conclusion sum(Batch batch, JobTerms job, List<String> inputs, long... sums) {
    Outcome outcome = new Outcome(inputs, Map.of(), false, ImmutableLongArray.copyOf(sums));
    return new Conclusion.Computed(
        batch, job, outcome, outcome.read(job.layout().protocol(), job.layout().job(), Cost.NONE));
  }

  /** With any value that prints as the protocol's own would. */
  public static Conclusion value(Batch batch, JobTerms job, Object value) {
    return new Conclusion.Computed(
        batch,
        job,
        new Outcome(ALL, Map.of(), false, ImmutableLongArray.of()),
        new Result<>(value, ALL, Map.of(), false, Cost.NONE));
  }

  /** Each key with a weight of 7. */
  public static Conclusion events(Batch batch, int peers, String... keys) {
    return value(
        batch,
        SCANNERS,
        Map.of(
            "events",
            Stream.of(keys)
                .map(key -> ImmutableMap.of("key", key, "peers", peers, "weight", 7))
                .toList()));
  }
}
