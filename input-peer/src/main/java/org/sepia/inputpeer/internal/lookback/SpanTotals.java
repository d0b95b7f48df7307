package org.sepia.inputpeer.internal.lookback;

import com.google.common.collect.Comparators;
import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.feed.Clipping;
import org.sepia.inputpeer.internal.summary.BenignKeys;
import org.sepia.inputpeer.internal.summary.HeavyKeys;
import org.sepia.inputpeer.internal.summary.KeyBudget;
import org.sepia.inputpeer.internal.summary.KeyBytes;
import org.sepia.inputpeer.internal.summary.KeyedSample;
import org.sepia.inputpeer.internal.summary.NeverShare;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/** The sum of a span's chunks for one job, in no more memory than its bounds call for. */
final class SpanTotals {
  /** So that most keys which are dropped for room would have been clipped anyway. */
  private static final int KEYS_FOR_EACH_EVENT = 4;

  private final JobTerms job;
  private final Bounds bounds;
  private final NeverShare neverShare;
  private final BenignKeys benign;
  private final long[] values;
  private final KeyedSample sample;
  private final HeavyKeys heavy = HeavyKeys.ofKeys();

  /** The widest key of each kind that the job does not take. */
  private final Map<Key.Kind, Key> foreign = new EnumMap<>(Key.Kind.class);

  private final List<String> losses = new ArrayList<>();

  SpanTotals(JobTerms job, NeverShare neverShare) {
    this.job = job;
    this.neverShare = neverShare;
    bounds = job.job().bounds();
    benign = new BenignKeys(job.scope().benign());
    values = new long[bounds.kind() == Input.Kind.VECTOR ? bounds.length() : 0];
    sample = new KeyedSample(job.job(), this::isWanted);
    heavy.limitKeys(Math.max(1_000_000, (long) KEYS_FOR_EACH_EVENT * bounds.length()));
    new KeyBudget(KeyBudget.forFiles() / 2).cover(List.of(heavy));
  }

  private boolean isWanted(Key key) {
    if (neverShare.covers(key) || benign.covers(key)) {
      return false;
    }
    boolean admitted = bounds.keyFormat().admits(key);
    if (!admitted) {
      foreign.merge(key.kind(), key, Comparators::max);
    }
    return admitted;
  }

  /** Throws {@link ArithmeticException} if a weight passes 2^62. */
  void add(byte[] key, long total) {
    if (bounds.kind() == Input.Kind.VECTOR) {
      int position = KeyBytes.key(key).value().intValueExact();
      values[position] = LongMath.saturatedAdd(values[position], total);
    } else if (job.scope().keepsSameKeys()) {
      sample.add(key, total);
    } else {
      Key parsed = KeyBytes.key(key);
      if (isWanted(parsed)) {
        heavy.add(parsed, total);
      }
    }
  }

  /** The job's input. Add nothing after this. */
  Input finish() {
    if (bounds.kind() == Input.Kind.VECTOR) {
      return Input.scaled(bounds.decimals(), values);
    }
    Input input = job.scope().keepsSameKeys() ? sample.drain() : heavy.drain(key -> true);
    sample
        .estimate()
        .ifPresent(
            all ->
                losses.add(
                    "about %s of %s keys are left out, and max-events = %s would hold them"
                        .formatted(all - bounds.length(), all, withMargin(all))));
    if (heavy.loss("").isPresent()) {
      losses.add("the lightest keys were dropped for want of memory");
    }
    // A question cannot hold such a key, so no answer misses it.
    if (!foreign.isEmpty() && !job.isQuestion()) {
      losses.add(
          "keys of another kind or too long are left out, and %s would hold them"
              .formatted(Clipping.widening(bounds.keyFormat(), foreign.values())));
    }
    return input;
  }

  /** Three standard errors of an estimate from the sample. */
  private long withMargin(long estimate) {
    return (long) Math.ceil(estimate * (1 + 3 / Math.sqrt(bounds.length())));
  }

  /** After {@link #finish}, a clause for each thing that was left out. */
  List<String> losses() {
    return losses;
  }
}
