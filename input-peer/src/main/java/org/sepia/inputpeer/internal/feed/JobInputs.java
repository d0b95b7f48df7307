package org.sepia.inputpeer.internal.feed;

import org.sepia.inputpeer.internal.summary.NeverShare;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Files;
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
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.flow.NetworkContext;
import org.sepia.capture.internal.log.LogTime;
import org.sepia.capture.internal.source.Format;
import org.sepia.capture.internal.source.Source;
import org.sepia.capture.internal.stream.SourceContent;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.summary.Count;
import org.sepia.inputpeer.internal.summary.Settings;
import org.sepia.inputpeer.internal.summary.Summary;
import org.sepia.inputpeer.internal.summary.TrafficSummary;
import org.sepia.protocol.Input;

/**
 * Turns one window of one data's traffic into the input of each job over it. An instance is for one
 * thread, and is discarded after an exception.
 */
public final class JobInputs {

  /** One for each job. */
  private final List<TrafficSummary> summaries = new ArrayList<>();

  private final List<JobTerms> jobs;
  private final List<Settings> settings = new ArrayList<>();
  private final NeverShare neverShare;
  private final NetworkContext context;
  private boolean sawFlow;
  private long withheld;
  private long skipped;
  private final List<String> ofReaders = new ArrayList<>();

  /** Starts with no flows. Every job must name a feature, and any model that it needs be here. */
  public JobInputs(
      List<JobTerms> jobs,
      List<Prefix> ownPrefixes,
      NeverShare neverShare,
      NetworkContext context,
      List<Model> models)
      throws BadInputException {
    this.neverShare = neverShare;
    this.jobs = jobs;
    this.context = context;
    for (JobTerms job : jobs) {
      if (JobSettings.isPlain(job)) {
        throw new BadInputException(
            "Job " + job.name(),
            "it has no feature, but other jobs read its data as traffic",
            "give it a feature, or data of its own");
      }
      Settings own = JobSettings.of(job, ownPrefixes, models).from(context);
      settings.add(own);
      summaries.add(new TrafficSummary(own, JobSettings.kind(job)));
    }
  }

  /**
   * Adds a file or a folder of traffic; given options, it reads captures as the exports in them.
   * Returns false if there were only empty logs of alerts.
   */
  @CanIgnoreReturnValue
  public boolean addFiles(Path input, @Nullable ExportOptions exports) throws BadInputException {
    List<Settings> unsurveyed = new ArrayList<>(settings);
    boolean surveyed = unsurveyed.removeIf(each -> each.count() == Count.HANDSHAKES);
    boolean anything = surveyed;
    for (Path file : Source.filesOf(input)) {
      if (surveyed) {
        survey(file, !unsurveyed.isEmpty());
      }
      if (unsurveyed.isEmpty()) {
        continue;
      }
      try (Source source = Source.open(file)) {
        if (source.isEmpty() && settings.stream().allMatch(each -> each.count().isOfAlerts())) {
          continue;
        }
        if (source.format() == Format.PLAIN) {
          throw new BadInputException(
              source.name(),
              "the jobs summarise traffic, and this file is "
                  + (source.isEmpty() ? "empty" : "in no known flow format"),
              "give a flow file");
        }
        for (Settings each : unsurveyed) {
          each.checkFoundIn(source, exports != null);
        }
        addAll(source.flows(LogTime.local(), exports));
        anything = true;
      }
    }
    return anything;
  }

  /** Refuses continuous sources that together cannot give what one of the jobs counts. */
  void checkFoundIn(Set<SourceContent> contents) throws BadInputException {
    for (int i = 0; i < jobs.size(); i++) {
      SourceContent needed = settings.get(i).needs();
      if (!contents.contains(needed)) {
        throw new BadInputException(
            "Job " + jobs.get(i).name(),
            "it counts %s, and no source in [data.%s] gives those"
                .formatted(needed, jobs.get(i).data()),
            switch (needed) {
              case FLOWS -> "add a source of flows";
              case SIZES -> "add an interface, or give captures as files";
              case ALERTS -> "follow an EVE, fast or notice log";
              case HANDSHAKES -> "add an interface with tls = true, or give captures as files";
            });
      }
    }
  }

  /** Whether a job counts flows and none has come, whatever else has. */
  boolean lacksFlows() {
    return !sawFlow
        && settings.stream()
            .map(Settings::needs)
            .anyMatch(needed -> needed == SourceContent.FLOWS || needed == SourceContent.SIZES);
  }

  private void survey(Path file, boolean readAgain) throws BadInputException {
    try (Source source = Source.open(file)) {
      if (readAgain && !Files.isRegularFile(file)) {
        throw new BadInputException(
            source.name(),
            "jobs over both flows and handshakes read their data twice",
            "save it in a file and give that");
      }
      addAll(source.handshakes(context.trust()));
    }
  }

  /**
   * Adds a flow to every job that selects it, unless it touches the never-share list.
   *
   * @throws ArithmeticException if a total passes 2^62
   */
  public void add(FlowRecord flow) {
    sawFlow |= !flow.isAlert() && flow.handshake == null;
    if (neverShare.covers(flow)) {
      withheld++;
      return;
    }
    for (int i = 0; i < summaries.size(); i++) { // an iterator may be allocated
      summaries.get(i).add(flow);
    }
  }

  /** Drops the lightest keys of the jobs that have too many, and says how many went. */
  long shed(int maxKeys) {
    long shed = 0;
    for (int i = 0; i < summaries.size(); i++) {
      // More are left than the job takes, so its input still shows as clipped.
      shed +=
          summaries
              .get(i)
              .shed(Math.max(maxKeys, 4L * jobs.get(i).layout().job().bounds().length()));
    }
    return shed;
  }

  NeverShare neverShare() {
    return neverShare;
  }

  private void addAll(FlowReader reader) throws BadInputException {
    FlowRecord flow = new FlowRecord();
    try {
      while (reader.next(flow)) {
        add(flow);
      }
    } catch (ArithmeticException e) {
      throw new BadInputException(
          reader.place(), "with this record a total passes 2^62", "check the exporter's counters");
    }
    skipped += reader.skipped();
    ofReaders.addAll(reader.warnings());
  }

  /** The inputs so far; messages call the data {@code name}. */
  public Reading finish(String name) throws BadInputException {
    Map<String, Input> inputs = new LinkedHashMap<>();
    Set<String> warnings = new LinkedHashSet<>();
    for (int i = 0; i < jobs.size(); i++) {
      Summary summary = summaries.get(i).finish(name);
      inputs.put(jobs.get(i).name(), summary.input());
      warnings.addAll(summary.warnings());
    }
    if (skipped > 0) {
      warnings.add(
          "%s: records that could not be read (%s) are left out."
              .formatted(BadInputException.escape(name), skipped));
    }
    warnings.addAll(ofReaders);
    return new Reading(inputs, withheld, List.copyOf(warnings));
  }
}
