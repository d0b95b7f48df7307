package org.sepia.privacypeer.internal.daemon;

import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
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
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.daemon.internal.store.DamagedJournalException;
import org.sepia.daemon.internal.store.Database;
import org.sepia.daemon.internal.store.MemoryShares;
import org.sepia.daemon.internal.store.ShareFiles;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.privacypeer.internal.mesh.Mesh;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A privacy peer's daemon: it opens a {@link BatchRun} for every batch, and hands each its
 * messages.
 */
public final class PrivacyNode implements Node {
  private static final Logger LOG = LoggerFactory.getLogger(PrivacyNode.class);
  private static final Duration CLEANUP_PERIOD = Duration.ofSeconds(1);

  /** How long a disk's failure is shown, since it may be as long until the next write. */
  private static final Duration TROUBLE_SHOWN = Duration.ofSeconds(30);

  /** The old results that one member may fetch in a second. */
  private static final long MAX_REPORTED_BYTES = 8 << 20;

  private final PeerContext context;
  private final FinishedBatches finished;
  private final QuestionCalls questions;
  private final NavigableMap<BatchId, BatchRun> runs = new TreeMap<>();
  private final Map<String, Long> reportedBytes = new HashMap<>();
  private boolean hasTicked;
  private Instant openedUntil;
  private Instant fence = Instant.MIN;
  private Instant lastCleanup = Instant.MIN;
  private Editions editions;
  private final Map<String, Object> latest = new TreeMap<>();
  private String trouble = "";
  private Instant troubleAt = Instant.MIN;

  /**
   * Resumes from the journal, which it takes over.
   *
   * @param state its private folder, or null if it keeps its shares in memory and never restarts
   * @param restored whether the operator says that the state folder has been rolled back
   */
  public PrivacyNode(
      NodeEnvironment environment,
      Database database,
      @Nullable Path state,
      AssignmentExecutor executor,
      boolean restored) {
    PrivacyJournal journal = new PrivacyJournal(database);
    Instant now = environment.clock().instant();
    context =
        new PeerContext(
            environment,
            journal,
            state == null
                ? batch -> {}
                : RestoreDetector.start(state, journal, restored, now)::cover,
            state == null ? new MemoryShares() : new ShareFiles(state),
            executor,
            now,
            new TreeSet<>(),
            PrivacyMetrics.in(environment.metrics()));
    finished = new FinishedBatches(context);
    questions = new QuestionCalls(context);
    editions = environment.editions().get();
    openedUntil = earliestAlive();
    guarded(context.files()::deleteDrafts);
    // It sits these windows out, so no conclusion would delete the shares of a lost journal.
    guarded(
        () ->
            editions
                .ending(openedUntil, Comparators.min(journal.fence(), now))
                .forEach(context.files()::delete));
  }

  /** The daemon's node, computing over the links that it tells {@code mesh} of. */
  public static PrivacyNode open(
      NodeEnvironment environment, Path state, Mesh mesh, boolean restored) {
    return new PrivacyNode(
        environment,
        Database.open(Database.journal(state, Role.PRIVACY_PEER)),
        state,
        new MeshExecutor(mesh, environment.workers()),
        restored);
  }

  private Instant earliestAlive() {
    return context.now().minus(editions.longest(Batch::expiry));
  }

  @Override
  public void tick() {
    Instant now = context.now();
    guarded(
        () -> {
          if (!hasTicked || now.isBefore(openedUntil)) {
            forgetTheFuture(now);
          }
          if (!context.environment().editions().get().all().equals(editions.all())) {
            editions = context.environment().editions().get();
            openedUntil = earliestAlive(); // one installed late may govern windows that have ended
          }
          editions.ending(Comparators.max(openedUntil, earliestAlive()), now).forEach(this::runOf);
          openedUntil = now;
          questions.repeat(runs.values());
        });
    List.copyOf(runs.keySet()).forEach(this::advance);
    if (Duration.between(lastCleanup, now).abs().compareTo(CLEANUP_PERIOD) >= 0) {
      lastCleanup = now;
      reportedBytes.clear();
      guarded(
          () -> {
            context.files().expire(now);
            context.metrics().open().set(runs.size());
            if (runs.size() <= BatchQueue.MAX_BUSY
                || now.getEpochSecond() % 10 == 0) { // it visits every file
              context.metrics().shareBytes().set((double) context.files().bytes());
            }
            context.journal().prune(now);
            fence = context.journal().fence();
          });
    }
  }

  /** After the clock has been set back, perhaps while the daemon was stopped. */
  private void forgetTheFuture(Instant now) {
    context.journal().retract(now);
    runs.values().removeIf(run -> run.batch().due().isAfter(now) && run.ledger().version() == 0);
    hasTicked = true;
  }

  /** The batch's run, opened if need be; none if it is over or this peer takes no part. */
  @CanIgnoreReturnValue
  private @Nullable BatchRun runOf(Batch batch) {
    BatchRun run = runs.get(batch.id());
    if (run == null && whyNot(batch) == null && context.journal().conclusion(batch).isEmpty()) {
      run = new BatchRun(batch, context, this::advance);
      runs.put(batch.id(), run);
    }
    return run;
  }

  private @Nullable String whyNot(Batch batch) {
    if (!batch.edition().privacyPeers().contains(context.self())) {
      return context.self() + " is not a privacy peer in " + batch.edition() + ".";
    } else if (batch.terms().jobs().isEmpty()) {
      return "No job is computed for each window of " + batch.data() + ".";
    } else if (!batch.due().isAfter(context.journal().fence())) {
      return context.self()
          + (context.now().isBefore(batch.forgotten())
              ? " remembers nothing of this window, which ended before it was set up or restored."
              : " remembers nothing of this window: its results are no longer kept.");
    } else if (!context.now().isBefore(batch.expiry())) {
      return context.self() + " was away until this window's shares had expired.";
    } else if (context.journal().conflicts(batch)) {
      return context.self() + " has taken part in this window under another edition.";
    }
    return null;
  }

  private void advance(BatchId id) {
    BatchRun run = runs.get(id);
    if (run == null) {
      return;
    }
    Batch batch = run.batch();
    guarded(
        () -> {
          String obstacle = null;
          if (!context.now().isBefore(batch.expiry())) {
            obstacle = run.obstacle();
          } else if (editions.find(id).isEmpty()) {
            obstacle = context.self() + " installed a new edition while the window was under way.";
          } else {
            run.advance(BatchQueue.hasRoomFor(run, runs.values()));
            run.leader().ifPresent(name -> latest.put("leader", name));
          }
          boolean isFinal = run.ledger().isFinal(batch);
          if (isFinal || obstacle != null) {
            run.stop();
            finished.conclude(
                batch, new PrivacyJournal.Conclusion(run.ledger(), isFinal ? null : obstacle));
            runs.remove(id);
            latest.put("last_window_ended", batch.start().toString());
          }
        });
  }

  @Override
  public void received(String member, PeerMessage message) {
    Batch batch = context.environment().editions().get().find(message.batch()).orElse(null);
    if (batch == null) {
      refuse(
          member,
          message,
          false,
          context.self()
              + " holds another edition of the federation file for this window; run sepia doctor.");
    } else if (!(message instanceof PeerMessage.Coordination
            ? batch.edition().privacyPeers()
            : batch.inputPeers())
        .contains(member)) {
      refuse(member, message, true, member + " has no such part in " + batch.edition() + ".");
    } else if (context.now().isBefore(batch.opening())) {
      refuse(
          member,
          message,
          false,
          "The window has not begun by the clock of " + context.self() + "; run sepia doctor.");
    } else if (!guarded(() -> deliver(member, message, batch))) {
      refuse(member, message, false, context.self() + " cannot write to its disk just now.");
    }
  }

  private void deliver(String member, PeerMessage message, Batch batch) {
    if (batch.asker().isPresent() && !admits(member, message, batch)) {
      return;
    }
    BatchRun run = runOf(batch);
    if (run == null) {
      answerAfterwards(member, message, batch);
      return;
    }
    if (run.isOver() && message instanceof PeerMessage.Submission) {
      refuse(member, message, true, "The window is over.");
    } else if (message instanceof PeerMessage.Submission submission) {
      Optional<PeerMessage> answer =
          run.submissions().take(member, submission, run.ledger().roster());
      if (answer.isEmpty()) {
        return;
      }
      reply(member, answer.get());
    } else if (message instanceof PeerMessage.Abstention) {
      run.submissions().abstain(member);
    } else if (message instanceof PeerMessage.Veto && batch.asker().isPresent()) {
      run.submissions().veto(member);
    } else if (message instanceof PeerMessage.Coordination coordination) {
      read(member, coordination)
          .filter(body -> CoordinationLimits.allow(batch, coordination, body))
          .ifPresent(body -> run.receive(member, body));
    }
    advance(batch.id());
  }

  /** Only its asker or another privacy peer can open a question, so no member can make one up. */
  private boolean admits(String member, PeerMessage message, Batch question) {
    if (whyNot(question) != null) {
      return true; // which gets the reason for an answer
    }
    if (message instanceof PeerMessage.Question asked) {
      Optional<String> refusal = questions.take(member, question, asked.signature());
      if (refusal.isEmpty()) {
        return true;
      } else if (!isOpened(question)) {
        reply(member, new PeerMessage.NoRecord(question.id(), refusal.get()));
      }
      return false;
    }
    if (message instanceof PeerMessage.Submission && question.asker().equals(Optional.of(member))) {
      // So the asker is in a roster only if an honest peer has called on every member in time.
      return questions.isAsked(question) || context.journal().conclusion(question).isPresent();
    }
    return isOpened(question)
        || (message instanceof PeerMessage.Coordination && questions.mayOpenUnasked(runs.values()));
  }

  private boolean isOpened(Batch question) {
    return runs.containsKey(question.id())
        || questions.isAsked(question)
        || context.journal().conclusion(question).isPresent();
  }

  private void answerAfterwards(String member, PeerMessage message, Batch batch) {
    PrivacyJournal.Conclusion conclusion = context.journal().conclusion(batch).orElse(null);
    if (conclusion == null) {
      refuse(member, message, true, String.valueOf(whyNot(batch)));
    } else if (message instanceof PeerMessage.Coordination coordination) {
      if (conclusion.obstacle() == null
          && read(member, coordination)
              .filter(body -> !(body instanceof CoordinationBody.Concluded))
              .isPresent()) {
        reply(member, new CoordinationBody.Concluded(conclusion.ledger()).about(batch.id()));
      }
    } else if (message instanceof PeerMessage.Inquiry) {
      if (reportedBytes.getOrDefault(member, 0L) < MAX_REPORTED_BYTES) { // or else it asks again
        Alarms.repeat(batch, context, member);
        PeerMessage.Ending ending = finished.of(batch, conclusion);
        ending
            .reports()
            .values()
            .forEach(
                report -> reportedBytes.merge(member, (long) report.outcome().length, Long::sum));
        reply(member, ending);
      }
    } else {
      refuse(member, message, true, "The window is over.");
    }
  }

  private static Optional<CoordinationBody> read(
      String member, PeerMessage.Coordination coordination) {
    try {
      return Optional.of(CoordinationBody.in(coordination));
    } catch (IllegalArgumentException e) {
      LOG.debug("{} sent a coordination message that this release cannot read.", member);
      return Optional.empty();
    }
  }

  private void refuse(String member, PeerMessage message, boolean lasting, String sentence) {
    if (message instanceof PeerMessage.Submission piece) {
      BatchRun run = runs.get(message.batch());
      if (run != null) {
        run.submissions().discard(member);
      }
      if (piece.isLast()) {
        reply(member, new PeerMessage.Refusal(message.batch(), lasting, sentence));
      }
    } else if (message instanceof PeerMessage.Inquiry && lasting) {
      reply(member, new PeerMessage.NoRecord(message.batch(), sentence));
    }
  }

  private void reply(String member, PeerMessage message) {
    if (message instanceof PeerMessage.Refusal) {
      context.metrics().submissions().labelValues("refused").inc();
    }
    context.environment().messages().send(member, message);
  }

  /** Whether the disk held out. What it cut short is tried again at the next tick. */
  @CanIgnoreReturnValue
  private boolean guarded(Runnable work) {
    try {
      work.run();
      return true;
    } catch (DamagedJournalException e) {
      throw e;
    } catch (StorageException e) {
      if (!isTroubled()) {
        LOG.warn("{}", e.getMessage());
      }
      trouble = String.valueOf(e.getMessage());
      troubleAt = context.now();
      return false;
    }
  }

  private boolean isTroubled() {
    return troubleAt.isAfter(context.now().minus(TROUBLE_SHOWN));
  }

  @Override
  public void linked(String member) {
    context.linked().add(member);
    guarded(() -> questions.linked(member));
  }

  @Override
  public void unlinked(String member, String sentence) {
    context.linked().remove(member);
    runs.values().forEach(run -> run.unlinked(member));
  }

  @Override
  public Map<String, Object> status() {
    Map<String, Object> status = new LinkedHashMap<>(latest);
    status.put("open_windows", runs.size());
    status.put(
        "waiting_for",
        runs.values().stream()
            .map(BatchRun::submissions)
            .filter(submissions -> !submissions.isClosed())
            .flatMap(submissions -> submissions.awaited().stream())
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
    if (fence.isAfter(context.now().plusSeconds(5))) {
      problems.add(
          "The clock was ahead, so this peer sits out all windows until %s; if that is too long, stop it, delete privacy-peer.sqlite and start it."
              .formatted(fence));
    }
    guarded(() -> Alarms.problem(context).ifPresent(problems::add));
    problems.addAll(BatchQueue.tooLarge(editions.atOrLatest(context.now())));
    return problems;
  }

  @Override
  public void close() {
    runs.values().forEach(BatchRun::stop);
    context.journal().close();
  }
}
