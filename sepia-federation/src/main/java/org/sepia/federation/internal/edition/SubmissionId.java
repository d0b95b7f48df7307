package org.sepia.federation.internal.edition;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * The id of a submission, which also says which of its batch's jobs and privacy peers it is not
 * for. So a roster, as a list of ids, settles that too. A random UUID is for all of them. One of
 * version 8 has a bit for each job that it leaves out, and zeros in the place of that job's shares.
 */
public final class SubmissionId {
  private static final int VERSION = 8;

  /** The jobs from the last bit's on share it, and are left out together. */
  private static final int BITS = 62;

  /** Stands in a roster for a member that refuses a question. It has no shares. */
  public static final UUID VETO = withMask(0, -1);

  /**
   * The most privacy peers that a submission can be withheld from. Each has a place of 7 bits, at
   * the id's start.
   */
  public static final int MAX_WITHHELD = 3;

  private static final int PLACE_BITS = 7;
  private static final long RANDOM_BITS = -1L >>> (MAX_WITHHELD * PLACE_BITS);

  private SubmissionId() {}

  /** A new id that leaves out the jobs that fail a test. */
  public static UUID fresh(Batch batch, Predicate<JobTerms> isShared) {
    List<JobTerms> jobs = batch.terms().jobs();
    long mask = 0;
    for (int job = 0; job < jobs.size(); job++) {
      mask |= isShared.test(jobs.get(job)) ? 0 : bit(job);
    }
    UUID random = UUID.randomUUID();
    return mask == 0 ? random : withMask(random.getMostSignificantBits() & RANDOM_BITS, mask);
  }

  /**
   * The same id for a submission of which these privacy peers must get no share, not even by a
   * repair.
   */
  public static UUID withholding(UUID id, Edition edition, Set<String> distrusted) {
    List<String> peers = edition.privacyPeers().stream().filter(distrusted::contains).toList();
    if (peers.isEmpty()) {
      return id;
    }
    checkArgument(
        peers.size() <= MAX_WITHHELD,
        "A member can distrust %s privacy peers at most.",
        MAX_WITHHELD);
    long high = id.getMostSignificantBits() & RANDOM_BITS;
    for (int i = 0; i < peers.size(); i++) {
      high |=
          (edition.privacyPeers().indexOf(peers.get(i)) + 1L) << (Long.SIZE - PLACE_BITS * (i + 1));
    }
    return withMask(high, id.version() == VERSION ? id.getLeastSignificantBits() : 0);
  }

  /** The privacy peers that a submission is withheld from. */
  public static Set<String> withheldFrom(UUID id, Edition edition) {
    Set<String> peers = new TreeSet<>();
    for (int i = 0; i < MAX_WITHHELD && id.version() == VERSION; i++) {
      int place =
          (int) (id.getMostSignificantBits() >>> (Long.SIZE - PLACE_BITS * (i + 1)))
              & ((1 << PLACE_BITS) - 1);
      if (place >= 1 && place <= edition.privacyPeers().size()) {
        peers.add(edition.privacyPeers().get(place - 1));
      }
    }
    return peers;
  }

  private static UUID withMask(long high, long mask) {
    return new UUID(
        (high & ~0xf000L) | (VERSION << 12), Long.MIN_VALUE | (mask & ((1L << BITS) - 1)));
  }

  private static long bit(int job) {
    return 1L << Math.min(job, BITS - 1);
  }

  /** Whether a submission has shares for a job. In format 1 it has for all. */
  public static boolean covers(UUID id, Batch batch, JobTerms job) {
    int place = Iterables.indexOf(batch.terms().jobs(), each -> each.name().equals(job.name()));
    return batch.edition().format() == 1
        || id.version() != VERSION
        || (id.getLeastSignificantBits() & bit(place)) == 0;
  }
}
