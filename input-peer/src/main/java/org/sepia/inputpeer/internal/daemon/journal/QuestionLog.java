package org.sepia.inputpeer.internal.daemon.journal;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import com.google.common.collect.ObjectArrays;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.results.internal.sightings.KeyMatcher;
import org.sepia.results.internal.store.Json;

/** Every member's questions, as far as this peer has heard of them, and the answers to its own. */
public final class QuestionLog {
  /** Part of the journal's second schema. */
  static final String SCHEMA =
      """
      CREATE TABLE questions (
        asker TEXT, job TEXT, asked INTEGER, stance TEXT NOT NULL, expires INTEGER NOT NULL,
        signature BLOB, question TEXT, answer TEXT, PRIMARY KEY (asker, job, asked)) WITHOUT ROWID;
      CREATE INDEX questions_by_expiry ON questions (expires);
      """;

  private static final String WHICH = " WHERE asker = ? AND job = ? AND asked = ?";
  private static final String UNANSWERED =
      " AND stance = 'ASKED' AND (answer IS NULL OR answer ->> 'reason' NOT NULL)";
  private static final Duration DAY = Duration.ofDays(1);

  /** What this peer does about a question. It is decided once. */
  public enum Stance {
    /** It is the peer's own. */
    ASKED,
    /** It is within the asker's quota, and may be answered. */
    CHARGED,
    /** It is over the quota. */
    VETOED,
    /** The peer heard of it too late, or takes no part in the job. */
    NOTED
  }

  /**
   * One of the peer's own questions.
   *
   * @param question JSON that describes it
   * @param answer JSON of how it ended, or null
   */
  public record Own(Instant asked, String question, @Nullable String answer) {}

  private final Database database;
  private final AuditLog audit;

  QuestionLog(Database database, AuditLog audit) {
    this.database = database;
    this.audit = audit;
  }

  private static String job(Batch question) {
    return question.terms().jobs().get(0).name();
  }

  private static Object[] key(Batch question) {
    return new Object[] {
      question.asker().orElseThrow(), job(question), question.start().getEpochSecond()
    };
  }

  public Optional<Stance> stance(Batch question) {
    return database.find(
        "SELECT stance FROM questions" + WHICH,
        row -> Stance.valueOf(row.getString(1)),
        key(question));
  }

  /**
   * If the asker has used up its quota: when it has room again. Later questions count too, so their
   * order of arrival plays no part.
   */
  public Optional<Instant> exhaustedUntil(Batch question) {
    return database.find(
        "SELECT asked FROM questions WHERE asker = ?1 AND job = ?2 AND asked > ?3 AND stance <> 'VETOED' ORDER BY asked DESC LIMIT 1 OFFSET ?4",
        row -> Instant.ofEpochSecond(row.getLong(1)).plus(DAY),
        question.asker().orElseThrow(),
        job(question),
        question.start().minus(DAY).getEpochSecond(),
        question.terms().jobs().get(0).scope().perDay() - 1);
  }

  /** Notes a question with a good signature, and charges it to its asker, unless it is known. */
  public void hear(Batch question, boolean wouldAnswer, Instant now) {
    database.transaction(
        () -> {
          if (stance(question).isEmpty()) {
            add(
                question,
                !wouldAnswer
                    ? Stance.NOTED
                    : exhaustedUntil(question).isPresent() ? Stance.VETOED : Stance.CHARGED,
                null,
                null,
                now);
          }
        });
  }

  /** Notes the peer's own question. Call it in the transaction that journals its shares. */
  public void ask(Batch question, byte[] signature, String description, Instant now) {
    add(question, Stance.ASKED, signature, description, now);
  }

  private void add(
      Batch question,
      Stance stance,
      byte @Nullable [] signature,
      @Nullable String description,
      Instant now) {
    // A row is needed for a day by the quota, and as long as a privacy peer may tell of it again.
    Instant expiry = Comparators.max(question.forgotten(), question.due().plus(DAY)).plus(DAY);
    String asker = question.asker().orElseThrow();
    database.update(
        "INSERT INTO questions VALUES (?, ?, ?, ?, ?, ?, ?, NULL)",
        asker,
        job(question),
        question.start().getEpochSecond(),
        stance.name(),
        expiry.getEpochSecond(),
        signature,
        description);
    audit.add(
        now,
        question,
        "question",
        null,
        "%s asked a question of the job %s at %s."
            .formatted(asker, job(question), question.start()));
  }

  /** That of one of the peer's own questions. */
  public Optional<PeerMessage.Question> signed(Batch question) {
    return database.find(
        "SELECT signature FROM questions" + WHICH + " AND signature NOT NULL",
        row -> new PeerMessage.Question(question.id(), row.getBytes(1)),
        key(question));
  }

  /** Stores how one of the peer's own questions ended. A failure never replaces an answer. */
  public void conclude(Batch question, String answer) {
    database.update(
        "UPDATE questions SET answer = ?" + WHICH + UNANSWERED,
        ObjectArrays.concat(answer, key(question)));
  }

  /** Whether it is the peer's own, and a late answer would be stored. */
  public boolean lacksAnswer(Batch question) {
    return database.exists("SELECT 1 FROM questions" + WHICH + UNANSWERED, key(question));
  }

  /** The peer's latest question to a job, up to a time. */
  public Optional<Own> own(String job, Instant latest) {
    return database.find(
        "SELECT asked, question, answer FROM questions WHERE job = ? AND asked <= ? AND stance = 'ASKED' ORDER BY asked DESC LIMIT 1",
        row -> new Own(Instant.ofEpochSecond(row.getLong(1)), row.getString(2), row.getString(3)),
        job,
        latest.getEpochSecond());
  }

  /** Takes a key out of the peer's own questions and answers, and says how many had it. */
  int erase(KeyMatcher key) {
    int count = 0;
    for (String column : List.of("question", "answer")) {
      for (String json :
          database.query(
              "SELECT %s FROM questions WHERE %<s NOT NULL".formatted(column),
              row -> row.getString(1))) {
        JsonNode tree = Json.parseExactly(json);
        if (key.removeFrom(tree) > 0) {
          count +=
              database.update(
                  "UPDATE questions SET %s = ? WHERE %<s = ?".formatted(column),
                  Json.line(tree),
                  json);
        }
      }
    }
    return count;
  }

  void expire(Instant now) {
    database.expire("questions", now);
  }
}
