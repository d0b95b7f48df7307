package org.sepia.internal.window;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import org.sepia.internal.sharing.Threshold;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Noise;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.ResultType;

/**
 * Refuses a job whose terms do not go together, or with its protocol, in a sentence that says why.
 */
final class JobChecks {
  static final String COUNTS_ONLY = "The protocol %s takes no negative numbers or decimals.";

  private JobChecks() {}

  /** What must hold before the protocol is asked for its columns. */
  static void checkTerms(Protocol<?> protocol, Job job) {
    checkArgument(
        protocol.accepts().contains(job.bounds().kind()),
        "The protocol %s does not take %s as input.",
        protocol.name(),
        job.bounds().kind() == Input.Kind.VECTOR ? "a vector" : "events");
    checkArgument(
        protocol.firstFormat() <= job.format(),
        "The protocol %s needs format %s, and the job is in format %s.",
        protocol.name(),
        protocol.firstFormat(),
        job.format());
    if (job.isActive()) {
      Threshold.checkActive(job.privacyPeers(), job.threshold());
      checkArgument(job.format() > 1, "Active security needs format 2.");
      checkArgument(job.isVerified(), "Active security needs verification.");
    }
    checkNoise(protocol, job);
  }

  private static void checkNoise(Protocol<?> protocol, Job job) {
    if (Noise.of(job).isEmpty()) {
      checkArgument(job.get(Noise.SENSITIVITY) == 1, "A sensitivity needs an epsilon.");
      return;
    }
    checkArgument(
        protocol.options().containsAll(List.of(Noise.EPSILON, Noise.SENSITIVITY)),
        "The protocol %s takes no noise.",
        protocol.name());
    checkArgument(
        protocol.resultType(job).filter(type -> type.kind() == ResultType.Kind.ROWS).isEmpty(),
        "The protocol %s reveals keys, which noise does not protect.",
        protocol.name());
    checkArgument(
        job.isVerified(),
        "Noise needs verification, or an input peer could lift a value above any noise.");
    checkArgument(
        job.isClipping(),
        "Noise needs clipping, or one host could decide whether its member takes part.");
  }

  /** Refuses bounds that the protocol would misread, or that nothing would verify. */
  static void checkBounds(Protocol<?> protocol, Job job, List<Column> columns) {
    Bounds bounds = job.bounds();
    if (!isPlain(bounds) || columns.stream().anyMatch(column -> column.ranges() != null)) {
      checkArgument(
          job.format() > 1,
          "Decimals, smallest values and bounds for each position need format 2.");
    }
    if (!isPlain(bounds) && !protocol.acceptsSignedDecimals()) {
      checkArgument(bounds.min() >= 0 && bounds.decimals() == 0, COUNTS_ONLY, protocol.name());
      checkArgument(
          columns.stream().anyMatch(column -> column.ranges() != null),
          "The protocol %s takes only values from 0 to one bound for all positions.",
          protocol.name());
    }
  }

  static boolean isPlain(Bounds bounds) {
    return bounds.isUniform() && bounds.min() == 0 && bounds.decimals() == 0;
  }
}
