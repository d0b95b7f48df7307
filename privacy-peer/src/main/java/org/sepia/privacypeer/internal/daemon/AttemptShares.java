package org.sepia.privacypeer.internal.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.internal.window.RepairStore;
import org.sepia.internal.window.StoredShares;
import org.sepia.internal.window.WindowRun;
import org.sepia.mpc.ComputationException;
import org.sepia.privacypeer.internal.agreement.Admitted;
import org.sepia.privacypeer.internal.agreement.Ledger;

/**
 * The shares that one privacy peer brings to an attempt: as they were submitted, or as they were
 * repaired.
 */
final class AttemptShares {
  /**
   * After an input peer's name. No name has it, so no id that a member chooses can reach these
   * files.
   */
  private static final String REPAIRED = "@repaired";

  private final Assignment assignment;
  private final Batch batch;

  /** The submissions that count, in the roster's order. */
  private final Map<String, UUID> needed = new LinkedHashMap<>();

  private final Map<String, Optional<StoredShares>> submissions = new HashMap<>();
  private final Set<String> unreadable = new TreeSet<>();
  private final List<String> repaired = new ArrayList<>();

  AttemptShares(Assignment assignment) {
    this.assignment = assignment;
    batch = assignment.batch();
    Map<String, UUID> ids = Ledger.needed(assignment.roster(), assignment.ledger().verdict());
    batch.inputPeers().stream()
        .filter(ids::containsKey)
        .forEach(input -> needed.put(input, requireNonNull(ids.get(input))));
  }

  private boolean isSource() {
    List<String> sources = assignment.attempt().sources();
    return sources == null || sources.contains(assignment.self());
  }

  /** Fails unless this peer has all the shares that the attempt expects of it. */
  void checkReadable() {
    for (JobTerms job : isSource() ? assignment.jobs() : List.<JobTerms>of()) {
      unreadable.addAll(Sets.difference(needed.keySet(), own(job).keySet()));
    }
    if (!unreadable.isEmpty()) {
      throw new ComputationException(assignment.self() + " can no longer read some of its shares.");
    }
  }

  Set<String> unreadable() {
    return unreadable;
  }

  /** Those to compute a job on. Where some members lack theirs, it takes a repair in this run. */
  Map<String, StoredShares> of(JobTerms job, WindowRun run) {
    List<String> sources = assignment.attempt().sources();
    return sources == null || sources.containsAll(assignment.attempt().committee().keySet())
        ? own(job)
        : run.restore(
            List.copyOf(needed.keySet()),
            Set.copyOf(sources),
            isSource() ? own(job) : Map.of(),
            store(job));
  }

  /**
   * Those that it can read, by input peer. Once there is a verdict, they are the ones that it was
   * reached on.
   */
  Map<String, StoredShares> own(JobTerms job) {
    Admitted admitted = assignment.ledger().verdict() == null ? null : assignment.admitted();
    Map<String, StoredShares> shares = new LinkedHashMap<>();
    needed.forEach(
        (input, id) ->
            (admitted != null && admitted.repaired().contains(name(job, input))
                    ? open(
                            input + REPAIRED,
                            repairId(job, requireNonNull(admitted.verdict().attempt())))
                        .map(StoredShares::repaired)
                    : submissions
                        .computeIfAbsent(input, unused -> open(input, id))
                        .map(all -> all.from(batch.offset(job, assignment.self()))))
                .ifPresent(own -> shares.put(input, own)));
    return shares;
  }

  /** Puts repaired shares on disk, under a name that no other attempt uses. */
  RepairStore store(JobTerms job) {
    UUID id = repairId(job, assignment.ledger().version());
    return (input, shares) -> {
      assignment.files().write(batch, input + REPAIRED, id, shares);
      repaired.add(name(job, input));
      return open(input + REPAIRED, id)
          .orElseThrow(
              () -> new ComputationException(assignment.self() + " cannot store repaired shares."));
    };
  }

  /** What has been put in a {@link #store}. */
  List<String> repaired() {
    return List.copyOf(repaired);
  }

  private static String name(JobTerms job, String input) {
    return job.name() + "/" + input;
  }

  private static UUID repairId(JobTerms job, int attempt) {
    return UUID.nameUUIDFromBytes((job.name() + "/" + attempt).getBytes(UTF_8));
  }

  /**
   * A failure to read ends this attempt, and the next one finds out whether the shares are lost.
   */
  private Optional<StoredShares> open(String input, UUID id) {
    try {
      return assignment.files().open(batch, input, id).map(shares -> namingFailures(input, shares));
    } catch (StorageException e) {
      return Optional.empty();
    }
  }

  private StoredShares namingFailures(String input, StoredShares shares) {
    return (from, to) -> {
      try {
        return shares.read(from, to);
      } catch (StorageException e) {
        throw new ComputationException(
            "%s can no longer read the shares of %s from its disk."
                .formatted(assignment.self(), input),
            e);
      }
    };
  }
}
