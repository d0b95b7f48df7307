package org.sepia.results.internal.outputs;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.results.internal.history.ResultJournal;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.Problems;
import org.sepia.results.internal.store.ResultFiles;
import org.sepia.results.internal.store.ResultSink;
import org.sepia.results.internal.store.ResultStore;
import org.sepia.results.internal.store.Span;

/**
 * All that a peer's file asks to be done with results: its folder, its outputs and its retention.
 * An output that fails holds up no other, and no window.
 */
public final class ResultActions implements ResultSink {
  private static final int FORGOTTEN_AT_ONCE = 200;

  private final Clock clock;
  private final ResultJournal journal;
  private final ResultFiles files;
  private final @Nullable Duration retention;
  private final List<Output> outputs;
  private final Problems problems = new Problems();
  private final Map<Output, OutputQueue> queues = new LinkedHashMap<>();
  private final Map<Output, KeyList> lists = new LinkedHashMap<>();
  private final Supplier<Publisher> publisher;
  private final AggregateMetrics aggregates;
  private final Gauge pending;
  private final Counter dropped;
  private boolean started;
  private long second;

  public ResultActions(
      PeerFile file, List<Output> outputs, ResultJournal journal, NodeEnvironment environment) {
    this.journal = journal;
    this.outputs = outputs;
    clock = environment.clock();
    publisher = () -> new Publisher(environment.self(), environment.editions().get());
    files = new ResultFiles(file.results());
    retention = file.retention();
    aggregates = new AggregateMetrics(journal, environment.metrics());
    pending =
        Gauge.builder()
            .name("sepia_input_output_pending")
            .help("Conclusions or announcements that an output has yet to take.")
            .labelNames("output")
            .register(environment.metrics());
    dropped =
        Counter.builder()
            .name("sepia_input_output_dropped_total")
            .help(
                "Conclusions or announcements that an output refused for good, or that waited too long.")
            .labelNames("output")
            .register(environment.metrics());
    for (Output output : outputs) {
      if (output instanceof Output.Queued queued) {
        Backlog backlog =
            queued.announced() == null
                ? new ResultBacklog(output.name(), journal)
                : new AnnouncementBacklog(output.name(), queued.announced(), journal, publisher);
        queues.put(
            output,
            new OutputQueue(output.name(), backlog, queued.destination().apply(clock), problems));
      } else if (output instanceof Output.Keys keys) {
        lists.put(output, new KeyList(keys, journal.sightings(), problems));
      }
    }
  }

  @Override
  public void accept(Conclusion conclusion) {
    files.accept(conclusion);
    if ((conclusion instanceof Conclusion.Failed failed && failed.provisional())
        || Outputs.givesAnswers(conclusion.job())) {
      return;
    }
    String job = conclusion.job().name();
    Instant window = conclusion.batch().start();
    Instant now = clock.instant();
    queues.forEach(
        (output, queue) -> {
          if (output.takes(job)) {
            queue.add(job, window, now);
          }
        });
    lists.forEach(
        (output, list) -> {
          if (output.takes(job)) {
            journal.results().resultEnd(job, window).ifPresent(end -> list.revealed(end, now));
          }
        });
    show(job);
    // At once, since 'sepia submit' stops as soon as the window has ended.
    advanceQueues(now);
    writeLists(now);
  }

  @Override
  public void retract(ResultStore.Entry failure) {
    problems.attempt("retention", () -> files.delete(failure));
  }

  private void show(String job) {
    List<Output> metrics =
        outputs.stream()
            .filter(output -> output instanceof Output.Metrics && output.takes(job))
            .toList();
    if (!metrics.isEmpty()) {
      aggregates.refresh(job, metrics.stream().anyMatch(output -> output.jobs().contains(job)));
    }
  }

  @Override
  public void tick(Instant now) {
    advanceQueues(now);
    if (now.getEpochSecond() != second) {
      second = now.getEpochSecond();
      writeLists(now);
      problems.attempt("metrics", this::count);
      problems.attempt("retention", () -> forget(now));
    }
  }

  private void advanceQueues(Instant now) {
    queues.forEach(
        (output, queue) -> problems.attempt("queue " + output.name(), () -> queue.advance(now)));
  }

  private void writeLists(Instant now) {
    lists.values().forEach(list -> list.refresh(publisher.get(), now));
  }

  private void count() {
    if (!started) {
      journal.history().jobs().forEach(this::show);
      started = true;
    }
    queues.forEach(
        (output, queue) -> {
          pending.labelValues(output.name()).set(queue.pending());
          long counted = dropped.labelValues(output.name()).getLongValue();
          dropped.labelValues(output.name()).inc(queue.dropped() - counted);
        });
  }

  /** Counts back from the latest result, so that a clock which jumps ahead deletes nothing. */
  private void forget(Instant now) {
    if (retention == null) {
      return;
    }
    Optional<Instant> latest = journal.results().latestResult(null, new Span(Instant.MIN, now));
    if (latest.isEmpty()) {
      return;
    }
    Instant before = latest.get().minus(retention);
    List<ResultStore.Entry> old =
        journal.results().list(null, new Span(Instant.MIN, before), FORGOTTEN_AT_ONCE);
    if (!old.isEmpty()) {
      old.forEach(files::delete);
      journal.transaction(
          () -> {
            old.forEach(journal.results()::delete);
            journal.history().forget(before);
            journal.sightings().forget(before);
          });
    }
  }

  @Override
  public List<String> problems() {
    return problems.all();
  }
}
