package org.sepia.inputpeer.internal.feed;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.toMap;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.classify.Model;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.NetworkContext;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.capture.internal.stream.SourceContent;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.summary.BenignKeys;
import org.sepia.inputpeer.internal.summary.HeavyKeys;
import org.sepia.inputpeer.internal.summary.NeverShare;
import org.sepia.inputpeer.internal.summary.Summaries;
import org.sepia.inputpeer.internal.summary.Summary;
import org.sepia.protocol.Input;

/** The {@link Summaries} that a batch's jobs ask for, of one window of one data source. */
public final class JobInputs {
  private final List<JobTerms> jobs;
  private final List<Summaries.Request> requests = new ArrayList<>();
  private final NeverShare neverShare;
  private final Summaries summaries;

  /** For data whose files need no column named. */
  public JobInputs(
      List<JobTerms> jobs,
      List<Prefix> ownPrefixes,
      NeverShare neverShare,
      NetworkContext context,
      List<Model> models)
      throws BadInputException {
    this(jobs, ownPrefixes, neverShare, context, models, TableOptions.DEFAULT);
  }

  /** Starts empty. Every job must name a feature or none may, and any model must be here. */
  public JobInputs(
      List<JobTerms> jobs,
      List<Prefix> ownPrefixes,
      NeverShare neverShare,
      NetworkContext context,
      List<Model> models,
      TableOptions table)
      throws BadInputException {
    this.jobs = jobs;
    this.neverShare = neverShare;
    if (!jobs.stream().allMatch(JobSettings::isPlain)) {
      checkTraffic(jobs);
    }
    for (JobTerms job : jobs) {
      requests.add(
          new Summaries.Request(
              JobSettings.of(job, ownPrefixes, models)
                  .from(context)
                  .with(table.withExactKeys(JobSettings.hasExactKeys(job))),
              JobSettings.kind(job)));
    }
    summaries = new Summaries(requests, neverShare);
  }

  /** Refuses a job that cannot be over traffic. */
  static void checkTraffic(List<JobTerms> jobs) throws BadInputException {
    for (JobTerms job : jobs) {
      if (JobSettings.isPlain(job)) {
        throw new BadInputException(
            "Job " + job.name(),
            "it has no feature, but other jobs read its data as traffic",
            "give it a feature, or a data source of its own");
      }
    }
  }

  /** Takes one vector or table as the input of every job. */
  public static Reading take(Input input, List<JobTerms> jobs, NeverShare neverShare) {
    if (input.kind() == Input.Kind.EVENTS && jobs.stream().allMatch(JobSettings::takesEvents)) {
      try {
        JobInputs inputs =
            new JobInputs(jobs, List.of(), neverShare, NetworkContext.NONE, List.of());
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

  /** As {@link Summaries#addFiles}. */
  @CanIgnoreReturnValue
  public boolean addFiles(Path input, @Nullable ExportOptions exports) throws BadInputException {
    return summaries.addFiles(input, exports);
  }

  /** As {@link Summaries#divert}. */
  public void divert(Summaries.RecordSink sink) {
    summaries.divert(sink);
  }

  /** As {@link Summaries#readerWarnings}. */
  public List<String> readerWarnings(String name) {
    return summaries.readerWarnings(name);
  }

  /** As {@link Summaries#add}. */
  public void add(FlowRecord flow) {
    summaries.add(flow);
  }

  /** Refuses continuous sources that together cannot give what one of the jobs counts. */
  void checkFoundIn(Set<SourceContent> contents) throws BadInputException {
    for (int i = 0; i < jobs.size(); i++) {
      SourceContent needed = requests.get(i).settings().needs();
      if (contents.contains(SourceContent.KEYS)
          && (needed == SourceContent.KEYS || !contents.contains(needed))) {
        requests.get(i).checkTakesKeys("Job " + jobs.get(i).name());
      } else if (!contents.contains(needed)) {
        throw new BadInputException(
            "Job " + jobs.get(i).name(),
            "it counts %s, and no source in [data.%s] gives those"
                .formatted(needed, jobs.get(i).data()),
            switch (needed) {
              case FLOWS -> "add a source of flows";
              case SIZES -> "add an interface, or give captures as files";
              case ALERTS -> "follow an EVE, fast or notice log, or that of a server or a firewall";
              case QUERIES -> "follow an EVE log or Zeek's dns log";
              case REQUESTS -> "follow the access log of nginx, Apache or Squid";
              case KEYS -> "follow a log with a pattern or a key-column";
              case HANDSHAKES ->
                  "add tls-scan or an interface with tls = true, or give captures as files";
            });
      }
    }
  }

  boolean lacksFlows() {
    return summaries.lacksFlows();
  }

  /** As {@link Summaries#tables}. */
  List<HeavyKeys> tables() {
    return summaries.tables();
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
      Summary summary = summaries.finish(i, name);
      JobTerms job = jobs.get(i);
      Input input = JobSettings.withHostPrefixes(job, summary.input());
      // What is kept for later is sifted when it is shared, by the terms of that time.
      inputs.put(
          job.name(),
          job.scope().isEachWindow()
              ? new BenignKeys(job.scope().benign()).removeFrom(input)
              : input);
      respelled.put(jobs.get(i).name(), summaries.respelled(i));
      warnings.addAll(summary.warnings());
      if (summary.shed() || summaries.isInexact(i)) {
        shed.add(jobs.get(i).name());
      }
    }
    return new Reading(inputs, summaries.withheld(), List.copyOf(warnings), shed, respelled);
  }
}
