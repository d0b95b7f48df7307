package org.sepia.privacypeer.internal.agreement;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.Sets;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.internal.sharing.Threshold;

/**
 * All that the privacy peers have agreed about one batch. The leader proposes each version whole,
 * and the first proposal of a version to be committed is that version. So a peer may also take a
 * later version from any other peer that has it.
 *
 * @param roster the submissions that count, by input peer. It never changes once set.
 * @param verdict who failed verification. It never changes once set, and nothing else is opened
 *     before.
 * @param attempt the work to do now. It lapses with this version, whose number it goes by.
 * @param finishes the jobs that are over
 * @param failures how many attempts have failed
 * @param strikes how many of the latest failed although nobody dropped out or was awaited
 */
public record Ledger(
    int version,
    @JsonSetter(nulls = Nulls.SET) @Nullable NavigableMap<String, UUID> roster,
    @JsonSetter(nulls = Nulls.SET) @Nullable Verdict verdict,
    @JsonSetter(nulls = Nulls.SET) @Nullable Attempt attempt,
    NavigableMap<String, Finish> finishes,
    int failures,
    int strikes) {
  public static final Ledger BLANK = new Ledger(0, null, null, null, ImmutableSortedMap.of(), 0, 0);

  /**
   * The outcome of verification.
   *
   * @param disqualified the input peers left out, each with the check that it failed
   * @param checkedBy the privacy peers whose shares were part of the check
   * @param attempt under active security, the attempt whose decoding of the inputs stands
   */
  public record Verdict(
      NavigableMap<String, String> disqualified,
      List<String> checkedBy,
      @JsonInclude(JsonInclude.Include.NON_NULL) @JsonSetter(nulls = Nulls.SET)
          @Nullable Integer attempt) {
    /**
     * In the place of a check, for a submission that too few of the committee held. It blames
     * nobody.
     */
    public static final String ABSENT = "";

    public Verdict(NavigableMap<String, String> disqualified, List<String> checkedBy) {
      this(disqualified, checkedBy, null);
    }

    /** Those that failed a check. */
    public Map<String, String> faults() {
      return Maps.filterValues(disqualified, check -> !check.equals(ABSENT));
    }
  }

  /** The submissions that a committee needs: the roster, less those that a verdict leaves out. */
  public static Map<String, UUID> needed(Map<String, UUID> roster, @Nullable Verdict verdict) {
    return verdict == null
        ? roster
        : Maps.filterKeys(roster, input -> !verdict.disqualified().containsKey(input));
  }

  /** The privacy peers that must get no share of some of these submissions. */
  public static Set<String> withheldFrom(Map<String, UUID> submissions, Edition edition) {
    Set<String> peers = new TreeSet<>();
    submissions.values().forEach(id -> peers.addAll(SubmissionId.withheldFrom(id, edition)));
    return peers;
  }

  /**
   * Under active security, the peers that a verification must do without: those that most
   * submissions are withheld from, as far as enough others are at hand. Any other submission that
   * is withheld from a member of the committee is left out.
   */
  public static Set<String> excluded(
      Map<String, UUID> roster, Edition edition, Set<String> atHand) {
    Multiset<Set<String>> wishes = LinkedHashMultiset.create();
    roster.values().forEach(id -> wishes.add(SubmissionId.withheldFrom(id, edition)));
    Set<String> excluded = new TreeSet<>();
    for (Set<String> wish : Multisets.copyHighestCountFirst(wishes).elementSet()) {
      if (Sets.difference(atHand, Sets.union(excluded, wish)).size()
          >= Threshold.activeCommittee(edition.members().threshold())) {
        excluded.addAll(wish);
      }
    }
    return excluded;
  }

  /**
   * Verification while there is no verdict, and then computation.
   *
   * @param committee who does it, each with the {@link PeerStatus#incarnation} that is meant
   * @param sources the members whose shares are used, and from which the others' are repaired; or
   *     null if each uses its own
   */
  public record Attempt(
      NavigableMap<String, Long> committee,
      List<String> jobs,
      @JsonInclude(JsonInclude.Include.NON_NULL) @JsonSetter(nulls = Nulls.SET)
          @Nullable List<String> sources) {}

  /**
   * How a job ended.
   *
   * @param attempt the one whose outcome stands; another's may list the same rows in another order
   * @param failure why there is no result, or null if there is one
   */
  public record Finish(int attempt, @JsonSetter(nulls = Nulls.SET) @Nullable String failure) {}

  public boolean isFinal(Batch batch) {
    return openJobs(batch).isEmpty();
  }

  public List<JobTerms> openJobs(Batch batch) {
    return batch.jobs().stream().filter(job -> !finishes.containsKey(job.name())).toList();
  }

  /** Whether this is a later version that goes back on nothing. */
  public boolean follows(Ledger earlier) {
    return version > earlier.version
        && (earlier.roster == null || earlier.roster.equals(roster))
        && (earlier.verdict == null || earlier.verdict.equals(verdict))
        && finishes.entrySet().containsAll(earlier.finishes.entrySet());
  }
}
