package org.sepia.federation.internal.config;

import com.google.common.collect.Iterables;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.JobScope;
import org.sepia.federation.internal.edition.Term;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Noise;
import org.sepia.protocol.Option;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.WeightUse;

/** Reads the {@link JobScope} in a job's table. */
final class ScopeTable {
  private static final Duration LONGEST_PERIOD = Duration.ofDays(31);
  private static final Duration LONGEST_LOOK_BACK = Duration.ofDays(400);
  private static final int MAX_BENIGN = 100_000;
  private static final int USUAL_PER_DAY = 24;
  private static final int MAX_PER_DAY = 1440;
  private static final Duration USUAL_PACE = Duration.ofSeconds(2);
  private static final List<String> REPLAY =
      List.of("replay-from", "replay-until", "replay-at", "replay-pace");

  private final ConfigTable table;
  private final Protocol<?> protocol;
  private final JobTable.Context context;
  private final Duration window;

  /** Less any that a plug-in's options have taken. */
  private final List<String> keys;

  ScopeTable(ConfigTable table, Protocol<?> protocol, JobTable.Context context) {
    this.table = table;
    this.protocol = protocol;
    this.context = context;
    window = context.timing().window();
    keys = Term.scopeKeys(protocol);
  }

  private boolean has(String key) {
    return keys.contains(key) && table.has(key);
  }

  /** The time between two results. */
  Duration period() {
    return multiple("every", window, "the window", LONGEST_PERIOD);
  }

  /** How far the data looks back. */
  Duration span() {
    return multiple("over", period(), has("every") ? "every" : "the window", LONGEST_LOOK_BACK);
  }

  private Duration multiple(String key, Duration unit, String unitName, Duration longest) {
    Duration value = has(key) ? table.duration(key).orElseThrow() : unit;
    if (value.compareTo(longest) > 0) {
      throw table.error(key, key + " is longer than " + longest.toDays() + " days", "shorten it");
    }
    if (value.toSeconds() % unit.toSeconds() != 0) {
      throw table.error(
          key,
          "%s is no multiple of %s, %s"
              .formatted(Timing.spell(value), unitName, Timing.spell(unit)),
          "give one, such as " + Timing.spell(unit.multipliedBy(value.dividedBy(unit) + 1)));
    }
    return value;
  }

  JobScope read(Job job) {
    if (job.format() == 1) {
      return JobScope.EACH_WINDOW;
    }
    boolean asks = protocol.questionSize().isPresent();
    if (asks) {
      checkQuestion(job);
    } else if (has("per-day")) {
      throw table.error(
          "per-day",
          "per-day limits questions, and " + protocol.name() + " answers none",
          "remove it");
    }
    int windows = (int) period().dividedBy(window);
    if (Noise.of(job).isPresent() && table.has("feature") && job.get(Noise.SENSITIVITY) < windows) {
      throw table.error(
          "every",
          "a host's cap is divided among the period's %s windows, which leaves each less than 1"
              .formatted(windows),
          "set sensitivity to " + windows + " or a multiple");
    }
    return new JobScope(
        period().equals(window) ? null : period(),
        span().equals(period()) ? null : span(),
        list("without"),
        benign(job),
        replay(),
        asks ? (int) table.number("per-day", 1, MAX_PER_DAY, USUAL_PER_DAY) : 0,
        protocol.weightUse(job) == WeightUse.IGNORED,
        windows);
  }

  private void checkQuestion(Job job) {
    for (String key : Iterables.concat(List.of("every"), REPLAY)) {
      if (has(key)) {
        throw table.error(key, "a question is answered when it is asked", "remove " + key);
      }
    }
    if (!has("over")) {
      throw table.error(
          "protocol",
          "the job does not say how far back the members look",
          "add over, such as over = \"30d\"");
    }
    if (!job.isVerified()) {
      throw table.error(
          "verify", "an unverified question could read more than its answer", "remove verify");
    }
    if (!job.isClipping()) {
      throw table.error(
          "clip", "an answer must be able to say that a history was incomplete", "remove clip");
    }
    Option size = protocol.questionSize().orElseThrow();
    if (table.has(size.name()) && job.get(size) > job.bounds().length()) {
      throw table.error(
          size.name(),
          size.name() + " is above max-events, " + job.bounds().length(),
          "lower the one or raise the other");
    }
  }

  private List<String> list(String key) {
    return has(key)
        ? table.texts(key).stream().map(String::strip).distinct().sorted().toList()
        : List.of();
  }

  private List<String> benign(Job job) {
    List<String> benign = list("benign");
    if (!benign.isEmpty() && job.bounds().kind() != Input.Kind.EVENTS) {
      throw table.error(
          "benign", "benign lists keys, and this job takes a vector", "use a filter instead");
    }
    if (benign.size() > MAX_BENIGN) {
      throw table.error(
          "benign", "there are " + benign.size() + " benign keys", "keep to " + MAX_BENIGN);
    }
    return benign;
  }

  private JobScope.@Nullable Replay replay() {
    if (REPLAY.stream().noneMatch(this::has)) {
      return null;
    }
    if (!REPLAY.subList(0, 3).stream().allMatch(this::has)) {
      throw new ConfigException(
          table.place(),
          "a replay needs its past span, and the time at which it is to run",
          "give replay-from, replay-until and replay-at");
    }
    Instant from = boundary("replay-from");
    Instant until = boundary("replay-until");
    Instant at = table.instant("replay-at").truncatedTo(ChronoUnit.SECONDS);
    if (!from.isBefore(until) || Duration.between(from, until).compareTo(LONGEST_LOOK_BACK) > 0) {
      throw table.error(
          "replay-until",
          "a replay ends after it starts, and within " + LONGEST_LOOK_BACK.toDays() + " days",
          "correct the span");
    }
    if (until.isAfter(context.effective())) {
      throw table.error(
          "replay-until",
          "the span reaches into this edition, whose windows are computed anyway",
          "end it by " + context.effective());
    }
    if (at.isBefore(until)) {
      throw table.error(
          "replay-at", "the replay would run before its span has ended", "give a later time");
    }
    Duration pace = table.duration("replay-pace").orElse(USUAL_PACE);
    if (pace.toHours() > 0) {
      throw table.error("replay-pace", "this is an hour or more for each period", "shorten it");
    }
    return new JobScope.Replay(from, until, at, pace);
  }

  private Instant boundary(String key) {
    Instant time = table.instant(key);
    long seconds = Math.max(0, time.getEpochSecond());
    Instant start = Instant.ofEpochSecond(seconds - seconds % period().toSeconds());
    if (!start.equals(time)) {
      throw table.error(
          key,
          "no period of %s starts at %s".formatted(Timing.spell(period()), time),
          "use " + start);
    }
    return time;
  }
}
