package org.sepia.inputpeer.internal.feed;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.classify.Model;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.capture.internal.filter.FlowFilter;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.flow.Vantage;
import org.sepia.capture.internal.log.LogTime;
import org.sepia.capture.internal.source.Format;
import org.sepia.capture.internal.source.Source;
import org.sepia.capture.internal.stream.Content;
import org.sepia.inputpeer.internal.summary.Count;
import org.sepia.inputpeer.internal.summary.Feature;
import org.sepia.inputpeer.internal.summary.Settings;
import org.sepia.inputpeer.internal.summary.Summary;
import org.sepia.inputpeer.internal.summary.TrafficSummary;
import org.sepia.net.internal.edition.JobTerms;
import org.sepia.protocol.Input;

/**
 * Turns one window of one data into the input of each job over it. An instance is for one thread,
 * and is discarded after an exception.
 */
public final class JobInputs {

  /** One for each job. */
  private final List<TrafficSummary> summaries = new ArrayList<>();

  private final List<JobTerms> jobs;
  private final List<Settings> settings = new ArrayList<>();
  private final NeverShare neverShare;
  private final Vantage vantage;
  private boolean sawFlow;
  private long withheld;
  private long skipped;
  private final List<String> ofReaders = new ArrayList<>();

  /** Starts with no flows. Every job must name a feature. */
  public JobInputs(
      List<JobTerms> jobs, List<Prefix> ownPrefixes, NeverShare neverShare, Vantage vantage)
      throws BadInputException {
    this(jobs, ownPrefixes, neverShare, vantage, List.of());
  }

  /** The same, with the models that the jobs may name. */
  JobInputs(
      List<JobTerms> jobs,
      List<Prefix> ownPrefixes,
      NeverShare neverShare,
      Vantage vantage,
      List<Model> models)
      throws BadInputException {
    this.neverShare = neverShare;
    this.jobs = jobs;
    this.vantage = vantage;
    for (JobTerms job : jobs) {
      if (isPlain(job)) {
        throw new BadInputException(
            "Job " + job.name(),
            "it has no feature, but other jobs read its data as traffic",
            "give it a feature, or data of its own");
      }
      Settings own = classified(job, settings(job, ownPrefixes), models).from(vantage);
      settings.add(own);
      summaries.add(new TrafficSummary(own, kind(job)));
    }
  }

  /**
   * Checks what only an input peer understands of a job.
   *
   * @throws IllegalArgumentException if its feature, count or filter is wrong or does not fit its
   *     bounds, with a sentence that says why
   */
  public static void check(JobTerms job) {
    try {
      for (String key : job.summary().keySet()) {
        if (!JobTerms.SUMMARY_KEYS.contains(key)) {
          throw new BadInputException(
              "Key " + BadInputException.quote(key),
              "there is no such key",
              "use " + String.join(", ", JobTerms.SUMMARY_KEYS));
        }
        if (isPlain(job)) {
          throw new BadInputException(
              "Key " + key,
              "it applies to traffic, and the job has no feature",
              "add a feature or leave it out");
        }
      }
      Feature feature = settings(job, List.of()).feature();
      if (feature != null && !feature.needsModel()) { // that is checked once the model is at hand
        feature.checkFits(job.layout().job().bounds());
      }
    } catch (BadInputException e) {
      throw new IllegalArgumentException("Job " + job.name() + ": " + e.getMessage(), e);
    }
  }

  /** Reads a file, or the files in and below a folder added up: traffic, or plain data. */
  public static Reading read(
      Path input,
      List<JobTerms> jobs,
      List<Prefix> ownPrefixes,
      NeverShare neverShare,
      Vantage vantage)
      throws BadInputException {
    if (jobs.stream().allMatch(JobInputs::isPlain)) {
      return readPlain(input, jobs, neverShare);
    }
    JobInputs inputs = new JobInputs(jobs, ownPrefixes, neverShare, vantage);
    inputs.addFiles(input, null);
    return inputs.finish(input.toString());
  }

  /**
   * Adds a file or a folder of traffic; given options, it reads captures as the exports in them.
   * Returns false if there were only empty logs of alerts.
   */
  @CanIgnoreReturnValue
  boolean addFiles(Path input, @Nullable ExportOptions exports) throws BadInputException {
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
  void checkFoundIn(Set<Content> contents) throws BadInputException {
    for (int i = 0; i < jobs.size(); i++) {
      Content needed = settings.get(i).needs();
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
            .anyMatch(needed -> needed == Content.FLOWS || needed == Content.SIZES);
  }

  private void survey(Path file, boolean readAgain) throws BadInputException {
    try (Source source = Source.open(file)) {
      if (readAgain && !Files.isRegularFile(file)) {
        throw new BadInputException(
            source.name(),
            "jobs over both flows and handshakes read their data twice",
            "save it in a file and give that");
      }
      addAll(source.handshakes(vantage.trust()));
    }
  }

  static Reading readPlain(Path input, List<JobTerms> jobs, NeverShare neverShare)
      throws BadInputException {
    // Standard input cannot be looked at first and read afterwards.
    for (Path file :
        input.equals(Source.STANDARD_INPUT) ? List.<Path>of() : Source.filesOf(input)) {
      try (Source source = Source.open(file)) {
        if (source.format() != Format.PLAIN) {
          throw new BadInputException(
              source.name(),
              "this is traffic (" + source.formatName() + "), and the jobs name no feature",
              "give a plain vector or table");
        }
      }
    }
    Map<Input.Kind, Input> byKind = new EnumMap<>(Input.Kind.class);
    Map<String, Input> inputs = new LinkedHashMap<>();
    List<String> warnings = new ArrayList<>();
    long withheld = 0;
    for (JobTerms job : jobs) {
      Input kept = byKind.get(kind(job));
      if (kept == null) {
        Summary summary = Summary.read(input, kind(job), Settings.PLAIN);
        kept = neverShare.withhold(summary.input());
        withheld += summary.input().size() - kept.size();
        warnings.addAll(summary.warnings());
        byKind.put(kind(job), kept);
      }
      inputs.put(job.name(), kept);
    }
    return new Reading(inputs, withheld, warnings);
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

  static boolean isPlain(JobTerms job) {
    return !job.summary().containsKey("feature");
  }

  private static Input.Kind kind(JobTerms job) {
    return job.layout().job().bounds().kind();
  }

  private static Settings settings(JobTerms job, List<Prefix> ownPrefixes)
      throws BadInputException {
    String feature = job.summary().get("feature");
    String count = job.summary().get("count");
    String filter = job.summary().get("filter");
    Feature parsed = feature == null ? null : Feature.parse(feature);
    return new Settings(
        parsed,
        Count.choose(count, parsed),
        filter == null ? null : FlowFilter.parse(filter),
        ownPrefixes);
  }

  /** Gives the feature the model that the job names, if it needs one. */
  private static Settings classified(JobTerms job, Settings settings, List<Model> models)
      throws BadInputException {
    Feature feature = settings.feature();
    if (feature == null || !feature.needsModel()) {
      return settings;
    }
    String hash = job.summary().get("model");
    Feature fitted =
        feature.with(
            models.stream()
                .filter(model -> model.hash().equals(hash))
                .findAny()
                .orElseThrow(
                    () ->
                        new BadInputException(
                            "Job " + job.name(),
                            "none of this peer's models has the SHA-256 " + hash,
                            "get that file from its author, and list it as models in [data."
                                + job.data()
                                + "]")));
    fitted.checkFits(job.layout().job().bounds());
    return new Settings(fitted, settings.count(), settings.filter(), settings.ownPrefixes());
  }
}
