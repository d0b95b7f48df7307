package org.sepia.inputpeer.internal.daemon;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.Backoff;
import org.sepia.daemon.internal.Node;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.QuestionSignature;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.daemon.journal.QuestionLog;
import org.sepia.inputpeer.internal.feed.Feed;
import org.sepia.inputpeer.internal.lookback.LookBack;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.results.internal.store.Problems;
import org.sepia.results.internal.store.ResultSink;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An input peer's decisions. A window opens here when it has ended by the clock, and passes through
 * {@link WindowReader}, {@link SubmissionSender} and {@link ResultRecorder}. After a restart, the
 * open windows are those that the journal has not seen end and whose results the privacy peers
 * still keep.
 */
public final class InputNode implements Node {
  private static final Logger LOG = LoggerFactory.getLogger(InputNode.class);

  private final NodeEnvironment environment;
  private final Backoff keptSwept = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(10));
  private final InputJournal journal;
  private final Problems problems = new Problems();
  private final InputMetrics metrics;
  private final @Nullable WindowReader reader;
  private final SubmissionSender sender;
  private final ResultRecorder recorder;
  private final ResultSink sink;
  private final InputStatus status;
  private final LookBack lookBack;
  private final Decisions approvals;
  private final NavigableMap<BatchId, OpenWindow> open = new TreeMap<>();

  /** The editions under which all windows up to {@link #scanned} have been opened. */
  private List<Edition> known = List.of();

  /** Windows that had expired by then are none of this peer's business. */
  private @Nullable Instant firstStart;

  private Instant scanned = Instant.MIN;
  private Duration kept = Duration.ZERO;
  private long journalVersion = -1;
  private long sweptSecond;
  private boolean closed;

  /**
   * A node that takes its part in every window.
   *
   * @param journal which {@link #close} closes
   * @param approvals each job that the member takes part in, with {@link JobTerms#approval}
   * @param feeds by the name of their data source; for any other it waits for {@code sepia submit}.
   *     With null, it only delivers what others have journalled, and never abstains.
   * @param lookBack which {@link #close} closes too
   */
  public InputNode(
      NodeEnvironment environment,
      InputJournal journal,
      Decisions approvals,
      @Nullable Map<String, Feed> feeds,
      LookBack lookBack,
      ResultSink sink) {
    this.lookBack = lookBack;
    this.approvals = approvals;
    this.environment = environment;
    this.journal = journal;
    this.sink = sink;
    metrics = new InputMetrics(environment.metrics());
    reader =
        feeds == null
            ? null
            : new WindowReader(
                environment, this::later, journal, approvals, feeds, lookBack, problems, metrics);
    sender = new SubmissionSender(environment.messages(), journal, approvals, problems);
    recorder = new ResultRecorder(journal, sink, problems, metrics, feeds != null);
    status = new InputStatus(environment, journal, approvals, lookBack, reader, problems);
  }

  /** The same, for a federation in one process, which keeps past windows in memory. */
  public InputNode(
      NodeEnvironment environment,
      InputJournal journal,
      Decisions approvals,
      @Nullable Map<String, Feed> feeds,
      ResultSink sink) {
    this(
        environment,
        journal,
        approvals,
        feeds,
        LookBack.in(Database::inMemory, () -> LookBack.Policy.NONE),
        sink);
  }

  private void later(Runnable task) {
    environment
        .loop()
        .execute(
            () -> {
              if (!closed) {
                task.run();
                sender.send(open.descendingMap().values(), environment.clock().instant());
              }
            });
  }

  @Override
  public void tick() {
    Instant now = environment.clock().instant();
    if (now.getEpochSecond() != sweptSecond) {
      sweptSecond = now.getEpochSecond();
      problems.attempt("expiry", () -> sweep(now));
    }
    problems.attempt("opening", () -> openWindows(now));
    open.values().removeIf(window -> isFinished(window, now));
    if (reader != null) {
      reader.advance(open.values(), now);
    }
    sender.send(open.descendingMap().values(), now);
    sink.tick(now);
  }

  private boolean isFinished(OpenWindow window, Instant now) {
    return recorder.advance(window, now) && !(window.awaitsKeeping && reader != null);
  }

  private void sweep(Instant now) {
    journal.expire(now);
    if (keptSwept.isDue(now)) {
      keptSwept.tried(now);
      try {
        lookBack.expire(now);
      } catch (ConfigException e) {
        LOG.debug("The limit on what is kept is not known while the peer's file has an error.", e);
      }
      metrics.keeping(lookBack.bytes(), lookBack.limit());
    }
    metrics.holding(open.size(), journal.shares().bytes());
    if (reader != null) {
      reader.leftOut().forEach(metrics::leftOut);
    }
  }

  private void openWindows(Instant now) {
    if (firstStart == null || now.isBefore(scanned)) { // the clock may have been ahead
      open.values().removeIf(window -> window.batch.due().isAfter(now));
      journal.rewind(now).forEach(sink::retract);
      scanned = Comparators.min(scanned, now);
      firstStart = journal.firstStart(now);
    }
    Editions editions = environment.editions().get();
    if (!editions.all().equals(known)) {
      for (OpenWindow window : List.copyOf(open.values())) {
        if (editions.find(window.batch.id()).isEmpty()) {
          journal.end(window.batch, "Another edition came to govern the window.", now);
          open.remove(window.batch.id());
        }
      }
      openUnended(now);
      known = editions.all();
      kept = editions.longest(Batch::forgotten);
      scanned = Instant.MIN;
    }
    for (Batch batch : editions.ending(Comparators.max(scanned, now.minus(kept)), now)) {
      if (isOurs(batch, now)
          && batch.expiry().isAfter(firstStart)
          && !(batch.terms().jobs().isEmpty() && batch.expiry().isBefore(now))
          && journal.part(batch).filter(InputJournal.Part::ended).isEmpty()) {
        open(batch, now);
      }
    }
    scanned = now;
    long version = journal.version();
    if (version != journalVersion) { // sepia submit or sepia ask has been at work
      openUnended(now);
      open.values().forEach(window -> window.refresh(journal));
      journalVersion = version;
    }
  }

  /**
   * For a caller that has written through this node's own connection, which it would not notice.
   */
  public void rereadJournal() {
    journalVersion = -1;
  }

  private void openUnended(Instant now) {
    for (BatchId id : journal.unended()) {
      find(id).filter(batch -> !batch.due().isAfter(now)).ifPresent(batch -> open(batch, now));
    }
  }

  private Optional<Batch> find(BatchId id) {
    return environment.editions().get().find(id);
  }

  private boolean isOurs(Batch batch, Instant now) {
    return batch.inputPeers().contains(environment.self())
        && !batch.due().isAfter(now)
        && batch.forgotten().isAfter(now);
  }

  private void open(Batch batch, Instant now) {
    if (!open.containsKey(batch.id())) {
      OpenWindow window =
          new OpenWindow(
              batch, environment.self(), now, Objects.requireNonNullElse(firstStart, Instant.MIN));
      window.refresh(journal);
      open.put(batch.id(), window);
    }
  }

  @Override
  public void linked(String member) {
    sender.linked(member, open.values());
  }

  @Override
  public void unlinked(String member, String sentence) {
    sender.unlinked(member);
  }

  @Override
  public void received(String member, PeerMessage message) {
    Instant now = environment.clock().instant();
    if (message instanceof PeerMessage.Alarm) {
      problems.attempt("alarms", () -> noteAlarm(member, message.batch(), now));
      return;
    }
    if (message instanceof PeerMessage.Call call) {
      problems.attempt("questions", () -> hear(call, now));
      return;
    }
    if (message instanceof PeerMessage.Ending ending && !open.containsKey(message.batch())) {
      problems.attempt("opening", () -> reopen(ending, now));
    }
    if (message instanceof PeerMessage.Ending || message instanceof PeerMessage.NoRecord) {
      sender.heard(member, message.batch());
    }
    OpenWindow window = open.get(message.batch());
    if (window == null) {
      if (message instanceof PeerMessage.Receipt receipt) {
        problems.attempt("answers", () -> noteLate(member, receipt));
      }
      return;
    }
    if (!window.progress.containsKey(member)) {
      return; // a privacy peer of another edition has no say
    }
    if (message instanceof PeerMessage.Receipt receipt) {
      sender.received(member, window, receipt);
    } else if (message instanceof PeerMessage.Refusal refusal) {
      sender.refused(member, window, refusal, now);
    } else if (message instanceof PeerMessage.Ending ending) {
      window.quorums.forEach(quorum -> quorum.take(member, ending));
    } else if (message instanceof PeerMessage.NoRecord none) {
      window.quorums.forEach(quorum -> quorum.take(member, none));
    }
    if (isFinished(window, now)) {
      open.remove(message.batch());
    }
  }

  /** One privacy peer's word is enough: a cheat could as well have failed a check. */
  private void noteAlarm(String member, BatchId id, Instant now) {
    Batch batch =
        find(id)
            .filter(
                found ->
                    found.edition().isActive()
                        && found.edition().privacyPeers().contains(member)
                        && now.isAfter(found.opening())
                        && now.isBefore(found.forgotten()))
            .orElse(null);
    // It may come once for each batch that this peer has had a part in, and no more often.
    if (batch != null
        && (open.containsKey(id) || journal.part(batch).isPresent())
        && journal.audit().alarm(batch, member, now)) {
      metrics.alarm();
      LOG.error(
          "ALARM: {} reports that a check between the privacy peers failed in the {}.",
          member,
          batch);
    }
  }

  /** A question is charged on disk before anything is read for it. */
  private void hear(PeerMessage.Call call, Instant now) {
    Batch question =
        find(call.batch())
            .filter(batch -> batch.asker().isPresent() && isOurs(batch, now))
            .orElse(null);
    if (question == null
        || open.containsKey(call.batch())
        || journal.part(question).isPresent()
        || !QuestionSignature.isValid(question, call.signature())) {
      return;
    }
    boolean inTime =
        reader != null
            && now.isBefore(question.deadline())
            && !question.asker().get().equals(environment.self());
    journal
        .questions()
        .hear(question, inTime && PeerFile.approves(approvals.get(), question.jobs().get(0)), now);
    if (inTime) {
      if (journal
          .questions()
          .stance(question)
          .equals(Optional.of(QuestionLog.Stance.VETOED))) { // at once, however busy the reader is
        journal.abstain(
            question,
            "The asker has had its questions for 24 hours, so this one is refused, which voids it.",
            now);
      }
      open(question, now);
    } else {
      journal.end(
          question, "The input peer was not running or not linked when this was asked.", now);
    }
  }

  /** The audit log names all who hold shares, even if the result overtook their receipt. */
  private void noteLate(String member, PeerMessage.Receipt receipt) {
    find(receipt.batch())
        .flatMap(journal::part)
        .filter(part -> receipt.id().equals(part.submission()))
        .ifPresent(part -> journal.audit().answered(receipt.id(), member, null));
  }

  /** A report may come after the job was given up, and a result then replaces the failure. */
  private void reopen(PeerMessage.Ending ending, Instant now) {
    find(ending.batch())
        .filter(batch -> isOurs(batch, now))
        .filter(
            batch ->
                batch.jobs().stream()
                    .map(JobTerms::name)
                    .anyMatch(
                        job ->
                            ending.reports().containsKey(job)
                                && (batch.asker().isEmpty()
                                    ? journal.lacksResult(job, batch)
                                    : journal.questions().lacksAnswer(batch))))
        .ifPresent(batch -> open(batch, now));
  }

  @Override
  public Map<String, Object> status() {
    return status.figures(open.size());
  }

  @Override
  public List<String> problems() {
    return status.problems(sink.problems(), sender.linked());
  }

  @Override
  public void close() {
    closed = true;
    if (reader != null) {
      reader.close();
    }
    lookBack.close();
    journal.close();
  }
}
