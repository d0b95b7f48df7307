package org.sepia.inputpeer.internal.daemon;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.NetworkContext;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.Keys;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.QuestionSignature;
import org.sepia.federation.internal.feature.FeatureSpec;
import org.sepia.federation.internal.member.Identity;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.daemon.journal.QuestionLog;
import org.sepia.inputpeer.internal.daemon.journal.Sharing;
import org.sepia.inputpeer.internal.feed.DataSetup;
import org.sepia.inputpeer.internal.feed.JobInputs;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.inputpeer.internal.summary.BenignKeys;
import org.sepia.inputpeer.internal.summary.NeverShare;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;
import org.sepia.results.internal.text.Text;

/** Journals a member's question and waits for its answer, whether or not the daemon is running. */
public final class Asker {
  /** How long past the deadline an answer is waited for, unless the caller says. */
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final PeerSetup setup;
  private final PeerFile file;
  private final Editions editions;
  private final String jobName;
  private final Clock clock;

  /** Throws {@link IllegalArgumentException} if this member cannot ask that job. */
  public Asker(PeerSetup setup, @Nullable String job, Clock clock) {
    this.setup = setup;
    this.clock = clock;
    file = setup.file();
    editions = EditionArchive.view(file);
    Edition edition = editions.atOrLatest(clock.instant());
    List<String> names =
        edition.jobs().stream().filter(JobTerms::isQuestion).map(JobTerms::name).toList();
    checkArgument(
        !names.isEmpty(), "No job of %s, which is in effect, answers questions.", edition);
    checkArgument(
        job == null ? names.size() == 1 : names.contains(job),
        "Say with --job which job to ask: %s.",
        String.join(" or ", names));
    jobName = job == null ? names.get(0) : job;
    var unused = question();
  }

  /** The batch of a question that is asked now. */
  private Batch question() {
    Instant start = clock.instant().truncatedTo(ChronoUnit.SECONDS).minusSeconds(1);
    Edition edition =
        editions
            .at(start)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "The federation starts at " + editions.all().get(0).effective() + "."));
    String group = JobGroup.ofQuestions(jobName, file.name());
    checkArgument(
        edition.group(group).isPresent(),
        "%s takes no part in the job %s under %s.",
        file.name(),
        jobName,
        edition);
    return new Batch(edition, group, start);
  }

  /** A question is a list of keys, whatever the histories are made from. */
  private List<JobTerms> asList() {
    JobTerms job = question().jobs().get(0);
    return List.of(
        new JobTerms(job.name(), job.data(), job.layout(), ImmutableSortedMap.of(), job.scope()));
  }

  /** The keys in a file or a folder, respelled as the job's are. */
  public Reading read(Path input, TableOptions columns) throws BadInputException {
    JobInputs keys =
        new JobInputs(
            asList(), List.of(), NeverShare.NONE, NetworkContext.NONE, List.of(), columns);
    keys.summaries().addFiles(input, null);
    return keys.finish(input.toString());
  }

  public Reading take(Collection<Key> keys) {
    return JobInputs.take(
        Input.events(Maps.toMap(keys, key -> 1L)), asList(), List.of(), NeverShare.NONE);
  }

  /**
   * Asks, and returns the {@link AnswerDocument}.
   *
   * @throws IllegalArgumentException if the question is refused; nothing has been sent then
   * @throws ComputationException if it gets no answer
   */
  public ObjectNode ask(Reading keys, @Nullable Duration timeout) {
    try (InputJournal journal = InputJournal.open(file.state())) {
      Batch question = question();
      while (journal.questions().stance(question).isPresent()) { // one a second
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
        question = question();
      }
      Optional<String> lacking = Consent.lacking(question.jobs(), file.decisions());
      checkArgument(
          lacking.isEmpty(),
          "Only a member that takes part in a job can ask it. %s",
          lacking.orElse(""));
      journal(
          journal,
          question,
          keys.input(question.jobs().get(0)),
          new NeverShare(DataSetup.neverShare(file)),
          file.distrusted(),
          signer(question),
          clock.instant());
      return await(journal, question, timeout);
    }
  }

  private Identity signer(Batch question) {
    return Keys.load(file).stream()
        .filter(
            own -> QuestionSignature.certificate(question).equals(Optional.of(own.certificate())))
        .findAny()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "None of this peer's keys is the one in "
                        + question.edition()
                        + "; run 'sepia doctor'."));
  }

  /**
   * Signs a question, shares it, charges it to the asker's own quota and journals it, for any node
   * on the journal to deliver.
   *
   * @throws IllegalArgumentException if it is over the size or the quota, or no key can be asked
   */
  public static void journal(
      InputJournal journal,
      Batch question,
      Input keys,
      NeverShare neverShare,
      Set<String> distrusted,
      Identity signer,
      Instant now) {
    JobTerms job = question.jobs().get(0);
    Bounds bounds = job.job().bounds();
    BenignKeys benign = new BenignKeys(job.scope().benign());
    Map<Key, Long> asked = new HashMap<>();
    List<AnswerDocument.LeftOut> leftOut = new ArrayList<>();
    for (Key listed : keys.events().keySet()) {
      Key key = asInHistories(job, listed).filter(bounds.keyFormat()::admits).orElse(null);
      String reason =
          key == null
              ? "key-kinds"
              : neverShare.covers(key) ? "never-share" : benign.covers(key) ? "benign" : null;
      if (reason == null) {
        asked.put(key, 1L);
      } else {
        leftOut.add(new AnswerDocument.LeftOut(listed, reason));
      }
    }
    checkArgument(
        !asked.isEmpty(),
        keys.size() == 0
            ? "The question has no keys, so %s is not asked."
            : "The job %s can look up none of these keys: they are of other kinds, benign, or on the never-share list.",
        job.name());
    long most =
        Math.min(
            bounds.length(), job.job().get(job.layout().protocol().questionSize().orElseThrow()));
    checkArgument(
        asked.size() <= most,
        "The question has %s keys, and the job %s takes %s at most; ask in parts, each of which counts towards the quota.",
        asked.size(),
        job.name(),
        most);
    checkQuota(journal, question);
    Sharing sharing =
        Reading.of(Map.of(job.name(), Input.events(asked)))
            .share(question)
            .withheldFrom(distrusted);
    byte[] signature = QuestionSignature.sign(question, signer);
    journal.transaction(
        () -> {
          checkQuota(journal, question);
          checkArgument(
              journal.questions().stance(question).isEmpty(),
              "Another question was asked in the same second; ask again.");
          journal
              .questions()
              .ask(
                  question,
                  signature,
                  AnswerDocument.question(question, asked.size(), leftOut),
                  now);
          journal.submit(sharing, now);
        });
  }

  /** Where the histories hold prefixes of one length: the one that holds this key, if one does. */
  private static Optional<Key> asInHistories(JobTerms job, Key key) {
    List<FeatureSpec.Part> parts =
        FeatureSpec.parse(job.summary().getOrDefault("feature", ""))
            .map(FeatureSpec::parts)
            .orElse(List.of());
    if (parts.size() != 1 || !(parts.get(0) instanceof FeatureSpec.Masked masked)) {
      return Optional.of(key);
    }
    return Prefix.tryParse(key.toString())
        .flatMap(
            prefix -> {
              int version = prefix.ipVersion();
              int length = version == 4 ? masked.ipv4Length() : masked.ipv6Length();
              return prefix.length() < length
                  ? Optional.empty()
                  : Optional.of(
                      Key.parse(
                          new Prefix(version, prefix.high(), prefix.low(), length).toString()));
            });
  }

  private static void checkQuota(InputJournal journal, Batch question) {
    JobTerms job = question.jobs().get(0);
    Optional<Instant> until = journal.questions().exhaustedUntil(question);
    checkArgument(
        until.isEmpty(),
        "The job %s has a quota of %s from a member in 24 hours, and it is used up; ask again after %s.",
        job.name(),
        Text.count(job.scope().perDay(), "question"),
        until.orElse(null));
  }

  /**
   * The answer to an earlier question: the last that was asked up to a time. It waits if that is
   * still under way.
   */
  public ObjectNode earlier(Instant time, @Nullable Duration timeout) {
    try (InputJournal journal = InputJournal.open(file.state())) {
      QuestionLog.Own own =
          journal
              .questions()
              .own(jobName, time)
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          "No such question to "
                              + jobName
                              + " is kept; give a file of keys to ask one."));
      return editions
          .at(own.asked())
          .flatMap(
              edition ->
                  editions.find(
                      new BatchId(
                          own.asked(),
                          JobGroup.ofQuestions(jobName, file.name()),
                          edition.digest())))
          .map(question -> await(journal, question, timeout))
          .orElseGet(() -> AnswerDocument.of(own));
    }
  }

  private ObjectNode await(InputJournal journal, Batch question, @Nullable Duration timeout) {
    Duration usual = Duration.between(question.due(), question.deadline()).plus(PATIENCE);
    var unused =
        new BatchDelivery(setup, journal, clock)
            .deliver(question, true, Objects.requireNonNullElse(timeout, usual));
    return AnswerDocument.of(journal.questions().own(jobName, question.start()).orElseThrow());
  }
}
