package org.sepia.inputpeer.internal.feed;

import org.sepia.inputpeer.internal.summary.NeverShare;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.toMap;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.source.Format;
import org.sepia.capture.internal.source.Source;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.summary.Settings;
import org.sepia.inputpeer.internal.summary.Summary;
import org.sepia.protocol.Input;

/** The inputs of jobs that name no feature: a plain vector or table, less what is never shared. */
final class PlainInputs {
  private PlainInputs() {}

  /** Reads a file, or the files in and below a folder added up. */
  static Reading read(Path input, List<JobTerms> jobs, NeverShare neverShare)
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
      Input kept = byKind.get(JobSettings.kind(job));
      if (kept == null) {
        Summary summary = Summary.read(input, JobSettings.kind(job), Settings.PLAIN);
        kept = neverShare.withhold(summary.input());
        withheld += summary.input().size() - kept.size();
        warnings.addAll(summary.warnings());
        byKind.put(JobSettings.kind(job), kept);
      }
      inputs.put(job.name(), kept);
    }
    return new Reading(inputs, withheld, warnings);
  }

  /** Takes one vector or table as the input of every job. */
  static Reading take(Input input, List<JobTerms> jobs, NeverShare neverShare) {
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
}
