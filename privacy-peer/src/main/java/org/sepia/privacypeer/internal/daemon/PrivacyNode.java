package org.sepia.privacypeer.internal.daemon;

import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.Node;
import org.sepia.daemon.internal.Surroundings;
import org.sepia.daemon.internal.store.Database;
import org.sepia.daemon.internal.store.ShareFiles;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.net.internal.edition.Batch;
import org.sepia.net.internal.edition.BatchId;
import org.sepia.net.internal.edition.Edition;
import org.sepia.net.internal.edition.Editions;
import org.sepia.net.internal.letter.Letter;
import org.sepia.privacypeer.internal.mesh.Mesh;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A privacy peer's daemon: it opens a {@link Sitting} for every batch, and hands each its letters.
 */
public final class PrivacyNode implements Node {
  private static final Logger LOG = LoggerFactory.getLogger(PrivacyNode.class);
  private static final Duration CHORES = Duration.ofSeconds(1);

  /** How long a disk's failure is shown, since it may be as long until the next write. */
  private static final Duration TROUBLE_SHOWN = Duration.ofSeconds(30);

  /** The most batches computed side by side, if the heap allows. */
  private static final int MAX_BUSY = 4;

  /** The old results that one member may fetch in a second. */
  private static final long MAX_REPORTED_BYTES = 8 << 20;

  private final Office office;
  private final Endings endings;
  private final NavigableMap<BatchId, Sitting> sittings = new TreeMap<>();
  private final Map<String, Long> reportedBytes = new HashMap<>();
  private boolean hasTicked;
  private Instant openedUntil;
  private Instant fence = Instant.MIN;
  private Instant lastChores = Instant.MIN;
  private Editions editions;
  private final Map<String, Object> latest = new TreeMap<>();
  private String trouble = "";
  private Instant troubleAt = Instant.MIN;

  /**
   * Resumes from the journal, which it takes over.
   *
   * @param restored whether the operator says that the state folder has been rolled back
   */
  public PrivacyNode(Surroundings world, Database database, Computer computer, boolean restored) {
    Journal journal = new Journal(database);
    Seal seal = new Seal(world.state(), journal);
    Instant now = world.clock().instant();
    if (restored || !seal.isIntact()) {
      LOG.info(
          "The journal is new or restored, so this peer sits out the windows that ended before {}.",
          now.truncatedTo(ChronoUnit.SECONDS));
      journal.raiseFence(now);
      seal.renew();
    }
    office =
        new Office(
            world,
            journal,
            seal,
            new ShareFiles(world.state()),
            computer,
            now,
            new TreeSet<>(),
            Gauges.in(world.metrics()));
    endings = new Endings(office);
    editions = world.editions().get();
    openedUntil = earliestAlive();
  }

  /** The daemon's node, computing over the links that it tells {@code mesh} of. */
  public static PrivacyNode open(Surroundings world, Mesh mesh, boolean restored) {
    return new PrivacyNode(
        world,
        Database.open(world.state().resolve("privacy-peer.sqlite")),
        new MeshComputer(mesh, world.workers()),
        restored);
  }

  private Instant earliestAlive() {
    return office
        .now()
        .minus(
            editions.all().stream()
                .map(e -> e.timing().keepShares())
                .max(Comparator.naturalOrder())
                .orElseThrow());
  }

  @Override
  public void tick() {
    Instant now = office.now();
    guarded(
        () -> {
          if (!hasTicked || now.isBefore(openedUntil)) {
            forgetTheFuture(now);
          }
          if (!office.world().editions().get().all().equals(editions.all())) {
            editions = office.world().editions().get();
            openedUntil = earliestAlive(); // one installed late may govern windows that have ended
          }
          editions
              .ending(Comparators.max(openedUntil, earliestAlive()), now)
              .forEach(this::sittingOf);
          openedUntil = now;
        });
    List.copyOf(sittings.keySet()).forEach(this::advance);
    if (Duration.between(lastChores, now).abs().compareTo(CHORES) >= 0) {
      lastChores = now;
      reportedBytes.clear();
      guarded(
          () -> {
            office.files().expire(now);
            office.gauges().open().set(sittings.size());
            if (sittings.size() <= MAX_BUSY
                || now.getEpochSecond() % 10 == 0) { // it visits every file
              office.gauges().shareBytes().set((double) office.files().bytes());
            }
            office.journal().prune(now);
            fence = office.journal().fence();
          });
    }
  }

  /** After the clock has been set back, perhaps while the daemon was stopped. */
  private void forgetTheFuture(Instant now) {
    office.journal().retract(now);
    sittings
        .values()
        .removeIf(sitting -> sitting.batch().end().isAfter(now) && sitting.ledger().version() == 0);
    hasTicked = true;
  }

  /** The batch's sitting, opened if need be; none if it is over or this peer takes no part. */
  @CanIgnoreReturnValue
  private @Nullable Sitting sittingOf(Batch batch) {
    Sitting sitting = sittings.get(batch.id());
    if (sitting == null && whyNot(batch) == null && office.journal().conclusion(batch).isEmpty()) {
      sitting = new Sitting(batch, office, this::advance);
      sittings.put(batch.id(), sitting);
    }
    return sitting;
  }

  private @Nullable String whyNot(Batch batch) {
    if (!batch.edition().privacyPeers().contains(office.self())) {
      return office.self() + " is not a privacy peer in " + batch.edition() + ".";
    } else if (!batch.end().isAfter(office.journal().fence())) {
      return office.self()
          + " remembers nothing of this window: it was set up or restored since, or the results have expired.";
    } else if (!office.now().isBefore(batch.expiry())) {
      return office.self() + " was away until this window's shares had expired.";
    } else if (office.journal().conflicts(batch)) {
      return office.self() + " has taken part in this window under another edition.";
    }
    return null;
  }

  private void advance(BatchId id) {
    Sitting sitting = sittings.get(id);
    if (sitting == null) {
      return;
    }
    Batch batch = sitting.batch();
    guarded(
        () -> {
          String obstacle = null;
          if (!office.now().isBefore(batch.expiry())) {
            obstacle = sitting.obstacle();
          } else if (editions.find(id).isEmpty()) {
            obstacle = office.self() + " installed a new edition while the window was under way.";
          } else {
            sitting.advance(hasRoomFor(sitting));
            sitting.leader().ifPresent(name -> latest.put("leader", name));
          }
          boolean isFinal = sitting.ledger().isFinal(batch);
          if (isFinal || obstacle != null) {
            sitting.stop();
            endings.conclude(
                batch, new Journal.Conclusion(sitting.ledger(), isFinal ? null : obstacle));
            sittings.remove(id);
            latest.put("last_window_ended", batch.start().toString());
          }
        });
  }

  /** Batches take their turns oldest first, so that a backlog is worked off and not thrashed. */
  private boolean hasRoomFor(Sitting next) {
    List<Batch> busy =
        sittings.values().stream()
            .filter(s -> !s.equals(next))
            .filter(
                s ->
                    s.hasAttempt()
                        || (s.isInLine() && s.batch().id().compareTo(next.batch().id()) < 0))
            .limit(MAX_BUSY)
            .map(Sitting::batch)
            .toList();
    return busy.isEmpty()
        || (busy.size() < MAX_BUSY
            && busy.stream().mapToLong(PrivacyNode::memory).sum() + memory(next.batch())
                < Runtime.getRuntime().maxMemory() / 2);
  }

  private static long memory(Batch batch) {
    return (long) batch.size() * batch.edition().inputPeers().size()
        + batch.jobs().stream().mapToLong(job -> job.layout().memory()).max().orElse(0);
  }

  @Override
  public void received(String member, Letter letter) {
    Batch batch = office.world().editions().get().find(letter.batch()).orElse(null);
    if (batch == null) {
      turnAway(
          member,
          letter,
          false,
          office.self()
              + " holds another edition of the federation file for this window; run sepia doctor.");
    } else if (!(letter instanceof Letter.Memo
            ? batch.edition().privacyPeers()
            : batch.edition().inputPeers())
        .contains(member)) {
      turnAway(member, letter, true, member + " has no such part in " + batch.edition() + ".");
    } else if (office.now().isBefore(batch.start())) {
      turnAway(
          member,
          letter,
          false,
          "The window has not begun by the clock of " + office.self() + "; run sepia doctor.");
    } else if (!guarded(() -> deliver(member, letter, batch))) {
      turnAway(member, letter, false, office.self() + " cannot write to its disk just now.");
    }
  }

  private void deliver(String member, Letter letter, Batch batch) {
    Sitting sitting = sittingOf(batch);
    if (sitting == null) {
      answerAfterwards(member, letter, batch);
      return;
    }
    if (sitting.isOver() && letter instanceof Letter.Submission) {
      turnAway(member, letter, true, "The window is over.");
    } else if (letter instanceof Letter.Submission submission) {
      reply(member, sitting.intake().take(member, submission, sitting.ledger().roster()));
    } else if (letter instanceof Letter.Abstention) {
      sitting.intake().abstain(member);
    } else if (letter instanceof Letter.Memo memo) {
      read(member, memo).ifPresent(note -> sitting.receive(member, note));
    }
    advance(batch.id());
  }

  private void answerAfterwards(String member, Letter letter, Batch batch) {
    Journal.Conclusion conclusion = office.journal().conclusion(batch).orElse(null);
    if (conclusion == null) {
      turnAway(member, letter, true, String.valueOf(whyNot(batch)));
    } else if (letter instanceof Letter.Memo memo) {
      if (conclusion.obstacle() == null
          && read(member, memo).filter(note -> !(note instanceof Note.Concluded)).isPresent()) {
        reply(member, new Note.Concluded(conclusion.ledger()).about(batch.id()));
      }
    } else if (letter instanceof Letter.Inquiry) {
      if (reportedBytes.getOrDefault(member, 0L) < MAX_REPORTED_BYTES) { // or else it asks again
        Letter.Ending ending = endings.of(batch, conclusion);
        ending
            .reports()
            .values()
            .forEach(
                report -> reportedBytes.merge(member, (long) report.outcome().length, Long::sum));
        reply(member, ending);
      }
    } else {
      turnAway(member, letter, true, "The window is over.");
    }
  }

  private static Optional<Note> read(String member, Letter.Memo memo) {
    try {
      return Optional.of(Note.in(memo));
    } catch (IllegalArgumentException e) {
      LOG.debug("{} sent a memo that this release cannot read.", member);
      return Optional.empty();
    }
  }

  private void turnAway(String member, Letter letter, boolean lasting, String sentence) {
    if (letter instanceof Letter.Submission) {
      reply(member, new Letter.Refusal(letter.batch(), lasting, sentence));
    } else if (letter instanceof Letter.Inquiry && lasting) {
      reply(member, new Letter.NoRecord(letter.batch(), sentence));
    }
  }

  private void reply(String member, Letter letter) {
    if (letter instanceof Letter.Refusal) {
      office.gauges().submissions().labelValues("refused").inc();
    }
    office.world().post().send(member, letter);
  }

  /** Whether the disk held out. What it cut short is tried again at the next tick. */
  @CanIgnoreReturnValue
  private boolean guarded(Runnable work) {
    try {
      work.run();
      return true;
    } catch (StorageException e) {
      if (!isTroubled()) {
        LOG.warn("{}", e.getMessage());
      }
      trouble = String.valueOf(e.getMessage());
      troubleAt = office.now();
      return false;
    }
  }

  private boolean isTroubled() {
    return troubleAt.isAfter(office.now().minus(TROUBLE_SHOWN));
  }

  @Override
  public void linked(String member) {
    office.linked().add(member);
  }

  @Override
  public void unlinked(String member, String sentence) {
    office.linked().remove(member);
    sittings.values().forEach(sitting -> sitting.unlinked(member));
  }

  @Override
  public Map<String, Object> status() {
    Map<String, Object> status = new LinkedHashMap<>(latest);
    status.put("open_windows", sittings.size());
    status.put(
        "waiting_for",
        sittings.values().stream()
            .map(Sitting::intake)
            .filter(intake -> !intake.isClosed())
            .flatMap(intake -> intake.awaited().stream())
            .distinct()
            .sorted()
            .toList());
    return status;
  }

  @Override
  public List<String> problems() {
    List<String> problems = new ArrayList<>();
    if (isTroubled()) {
      problems.add(trouble);
    }
    if (fence.isAfter(office.now().plusSeconds(5))) {
      problems.add(
          "The clock was ahead, so this peer sits out all windows until %s; if that is too long, stop it, delete privacy-peer.sqlite and start it."
              .formatted(fence));
    }
    Edition edition = editions.atOrLatest(office.now());
    for (String data : edition.data()) {
      long needed = memory(new Batch(edition, data, edition.effective()));
      if (needed > Runtime.getRuntime().maxMemory()) {
        problems.add(
            "The jobs over %s need %d MiB of heap; raise Java's -Xmx, or lower their bounds."
                .formatted(data, needed >> 20));
      }
    }
    return problems;
  }

  @Override
  public void close() {
    sittings.values().forEach(Sitting::stop);
    office.journal().close();
  }
}
