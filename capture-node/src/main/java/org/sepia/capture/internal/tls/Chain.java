package org.sepia.capture.internal.tls;

import com.google.common.collect.ImmutableSortedMap;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * A server's certificates, as they stood when they were seen.
 *
 * @param sent how many certificates the server sent
 * @param intermediates those that are neither its own nor self-signed: the chain's length
 * @param weak whether a key or a signature below the root falls short of today's minimum
 * @param errors the gravest first; empty if the chain leads to the trust store and is in date
 */
public record Chain(
    Leaf leaf,
    int sent,
    int intermediates,
    boolean weak,
    List<Flaw> errors,
    String validity,
    HostMatch host) {

  /** What can be wrong with a chain, the gravest first. */
  public enum Flaw {
    BAD_SIGNATURE,
    NOT_A_CA,
    SELF_SIGNED,
    UNTRUSTED_ROOT,
    UNKNOWN_ISSUER,
    EXPIRED,
    NOT_YET_VALID,
    /** It breaks another rule of RFC 5280, or a signature cannot be checked. */
    OTHER;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** The days that a public certificate may last, by the date from which it is valid. */
  private static final ImmutableSortedMap<Instant, Integer> LIFETIMES =
      ImmutableSortedMap.of(
          Instant.MIN,
          398,
          Instant.parse("2026-03-15T00:00:00Z"),
          200,
          Instant.parse("2027-03-15T00:00:00Z"),
          100,
          Instant.parse("2029-03-15T00:00:00Z"),
          47);

  private static final int ACCEPTABLE_DAYS = 825;

  /** The three grades of a valid certificate in Braun's thesis (10.4.2.11), or {@code invalid}. */
  public String grade() {
    if (!errors.isEmpty() || host == HostMatch.MISMATCH) {
      return "invalid";
    }
    if (weak
        || host == HostMatch.COMMON_NAME_ONLY
        || intermediates > 3
        || leaf.days() > ACCEPTABLE_DAYS) {
      return "poor";
    }
    int allowed = Objects.requireNonNull(LIFETIMES.floorEntry(leaf.notBefore())).getValue();
    return intermediates <= 2 && leaf.days() <= allowed ? "good" : "acceptable";
  }
}
