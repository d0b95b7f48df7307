package org.sepia.inputpeer.internal.feed;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.classify.Model;
import org.sepia.capture.internal.flow.NetworkContext;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.capture.internal.stream.SourceContent;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.summary.BenignKeys;
import org.sepia.inputpeer.internal.summary.NeverShare;
import org.sepia.inputpeer.internal.summary.Settings;
import org.sepia.inputpeer.internal.summary.Summaries;
import org.sepia.inputpeer.internal.summary.Summary;
import org.sepia.protocol.Input;

/** The {@link Summaries} that a batch's jobs ask for, of one window of one data source. */
public final class JobInputs {
  /** Those that have a summary, in its order. */
  private final List<JobTerms> jobs = new ArrayList<>();

  private final UnmetNeeds unmet;
  private final NeverShare neverShare;
  private final Summaries summaries;

  /** Starts empty, without the jobs that have {@link UnmetNeeds}. */
  public JobInputs(
      List<JobTerms> wanted,
      List<Prefix> ownPrefixes,
      NeverShare neverShare,
      NetworkContext context,
      List<Model> models,
      TableOptions table)
      throws BadInputException {
    this.neverShare = neverShare;
    unmet = new UnmetNeeds(wanted);
    List<Summaries.Request> requests = new ArrayList<>();
    for (JobTerms job : wanted) {
      try {
        if (JobSettings.isPlain(job) && !wanted.stream().allMatch(JobSettings::isPlain)) {
          throw new BadInputException(
              "Job " + job.name(),
              "it has no feature, but other jobs read its data as traffic",
              "give it a feature, or a data source of its own");
        }
        Settings settings =
            JobSettings.of(job, ownPrefixes, models)
                .from(context)
                .with(table.withExactKeys(JobSettings.hasExactKeys(job)));
        settings.checkTakes(JobSettings.kind(job));
        requests.add(new Summaries.Request(settings, JobSettings.kind(job)));
        jobs.add(job);
      } catch (BadInputException e) {
        unmet.add(job, e);
      }
    }
    summaries = new Summaries(requests, neverShare);
  }

  /** Takes one vector or table as the input of every job. */
  public static Reading take(
      Input input, List<JobTerms> jobs, List<Prefix> ownPrefixes, NeverShare neverShare) {
    if (input.kind() == Input.Kind.EVENTS && jobs.stream().allMatch(JobSettings::takesEvents)) {
      try {
        JobInputs inputs =
            new JobInputs(
                jobs,
                ownPrefixes,
                neverShare,
                NetworkContext.NONE,
                List.of(),
                TableOptions.DEFAULT);
        inputs.summaries.addEvents("The input", input);
        return inputs.finish("The input");
      } catch (BadInputException e) {
        throw new IllegalArgumentException(e.getMessage(), e);
      }
    }
    for (JobTerms job : jobs) {
      // The never-share list could not be applied to a summary that was made elsewhere.
      checkArgument(
          JobSettings.isPlain(job),
          "The job %s summarises traffic; give it a feed, or use 'sepia submit'.",
          job.name());
    }
    Input kept = neverShare.withhold(input);
    return new Reading(
        jobs.stream().collect(toMap(JobTerms::name, job -> kept)),
        input.size() - kept.size(),
        List.of());
  }

  /** Where the data is added. */
  public Summaries summaries() {
    return summaries;
  }

  /** Gives up the jobs that count what none of the continuous sources can give. */
  void checkFoundIn(Set<SourceContent> contents) throws BadInputException {
    summaries.checkEach(
        (i, request) -> {
          SourceContent needed = request.settings().needs();
          if (contents.contains(SourceContent.KEYS)
              && (needed == SourceContent.KEYS || !contents.contains(needed))) {
            request.checkTakesKeys("Job " + jobs.get(i).name());
          } else if (!contents.contains(needed)) {
            throw new BadInputException(
                "Job " + jobs.get(i).name(),
                "it counts %s, and no source in [data.%s] gives those"
                    .formatted(needed, jobs.get(i).data()),
                switch (needed) {
                  case FLOWS -> "add a source of flows";
                  case SIZES -> "add an interface, or give captures as files";
                  case ALERTS ->
                      "follow an EVE, fast or notice log, or that of a server or a firewall";
                  case QUERIES -> "follow an EVE log or Zeek's dns log";
                  case REQUESTS -> "follow the access log of nginx, Apache or Squid";
                  case KEYS ->
                      "give the job a feature, or follow a log with a pattern or a key-column";
                  case HANDSHAKES ->
                      "add tls-scan or an interface with tls = true, or give captures as files";
                });
          }
        });
  }

  /** Gives each job over traffic room for so many keys, or for four times the events it takes. */
  void limitKeys(int maxKeys) {
    for (int i = 0; i < jobs.size(); i++) {
      summaries.limitKeys(i, Math.max(maxKeys, 4L * jobs.get(i).layout().job().bounds().length()));
    }
  }

  NeverShare neverShare() {
    return neverShare;
  }

  /** The inputs so far; messages call the data {@code name}. */
  public Reading finish(String name) throws BadInputException {
    Map<String, Input> inputs = new LinkedHashMap<>();
    Map<String, Long> respelled = new LinkedHashMap<>();
    Set<String> warnings = new LinkedHashSet<>();
    Set<String> shed = new LinkedHashSet<>();
    for (int i = 0; i < jobs.size(); i++) {
      JobTerms job = jobs.get(i);
      Summary summary;
      try {
        summary = summaries.finish(i, name);
      } catch (BadInputException e) {
        unmet.add(job, e);
        continue;
      }
      Input input = JobSettings.withHostPrefixes(job, summary.input());
      // What is kept for later is sifted when it is shared, by the terms of that time.
      inputs.put(
          job.name(),
          job.scope().isEachWindow()
              ? new BenignKeys(job.scope().benign()).removeFrom(input)
              : input);
      respelled.put(job.name(), summaries.respelled(i));
      warnings.addAll(summary.warnings());
      if (summary.shed() || summaries.isInexact(i)) {
        shed.add(job.name());
      }
    }
    return new Reading(
            inputs,
            summaries.withheld(),
            List.copyOf(warnings),
            shed,
            respelled,
            Map.of(),
            Map.of())
        .leavingOut(unmet.byJob());
  }
}
