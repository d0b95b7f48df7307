package org.sepia.inputpeer.internal.daemon;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.daemon.internal.status.AlarmText;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.journal.AuditLog;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.lookback.LookBack;
import org.sepia.results.internal.store.Problems;
import org.sepia.results.internal.store.ResultStore;
import org.sepia.results.internal.store.Span;

/**
 * What an {@link InputNode} says of itself in {@code sepia status}.
 *
 * @param reader null in a node that only delivers what others have journalled
 */
record InputStatus(
    NodeEnvironment environment,
    InputJournal journal,
    Decisions approvals,
    LookBack lookBack,
    @Nullable WindowReader reader,
    Problems problems) {
  Map<String, Object> figures(int openWindows) {
    Map<String, Object> status = new LinkedHashMap<>();
    status.put("open_windows", openWindows);
    Map<String, String> latest = new TreeMap<>();
    problems.attempt(
        "status",
        () -> {
          for (JobTerms job : edition().jobs()) {
            for (ResultStore.Entry entry : journal.results().list(job.name(), Span.ALWAYS, 1)) {
              latest.put(job.name(), entry.window() + ": " + entry.summary());
            }
          }
        });
    status.put("latest", latest);
    if (!approvals.distrusted().isEmpty()) {
      status.put("distrusted", List.copyOf(new TreeSet<>(approvals.distrusted())));
    }
    problems.attempt(
        "status",
        () ->
            journal
                .budget()
                .status(environment.clock().instant())
                .ifPresent(budget -> status.put("privacy_budget", budget)));
    if (lookBack.bytes() > 0) {
      status.put("look_back_bytes", lookBack.bytes());
      status.put("look_back_limit_bytes", lookBack.limit());
    }
    Map<String, Long> leftOut = new TreeMap<>();
    if (reader != null) {
      reader
          .leftOut()
          .forEach(
              (data, totals) ->
                  Maps.filterValues(totals, total -> total > 0)
                      .forEach((reason, total) -> leftOut.put(data + " " + reason, total)));
    }
    if (!leftOut.isEmpty()) {
      status.put("left_out", leftOut);
    }
    return status;
  }

  List<String> problems(List<String> ofOutputs, Set<String> linked) {
    List<String> found = new ArrayList<>(problems.all());
    found.addAll(ofOutputs);
    problems.attempt("alarms", () -> alarmProblem().ifPresent(found::add));
    Edition edition = edition();
    List<String> away =
        edition.privacyPeers().stream().filter(peer -> !linked.contains(peer)).toList();
    if (!edition.inputPeers().contains(environment.self())) {
      found.add(
          "%s is no input peer of %s, and takes no part until an edition that names it is in effect."
              .formatted(environment.self(), edition));
    } else if (edition.privacyPeers().size() - away.size() < edition.quorum()) {
      found.add(
          "There is no link to %s, which leaves too few privacy peers; run 'sepia doctor'."
              .formatted(String.join(", ", away)));
    }
    if (reader != null) {
      Instant now = environment.clock().instant();
      // Of the editions to come too, so that the operator hears in good time.
      Editions editions = environment.editions().get();
      int current = editions.at(now).map(Edition::number).orElse(0);
      editions.all().stream()
          .filter(each -> each.number() >= current)
          .forEach(
              each -> found.addAll(Consent.undecided(each, environment.self(), approvals.get())));
      found.addAll(reader.problems(now));
      lookBack.problem(now).ifPresent(found::add);
    }
    return found.stream().distinct().toList();
  }

  private Optional<String> alarmProblem() {
    List<AuditLog.Entry> recent =
        journal.audit().alarms(environment.clock().instant().minus(Duration.ofDays(1)));
    return recent.stream()
        .findFirst()
        .map(
            latest ->
                AlarmText.problem(
                    recent.size(), "window " + latest.window() + " of " + latest.data()));
  }

  private Edition edition() {
    Editions editions = environment.editions().get();
    return editions.atOrLatest(environment.clock().instant());
  }
}
