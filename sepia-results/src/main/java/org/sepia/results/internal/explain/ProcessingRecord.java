package org.sepia.results.internal.explain;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Term;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.protocol.Disclosure;
import org.sepia.results.internal.outputs.Outputs;

/**
 * All of an edition's jobs in one document, under the headings of a record of processing.
 *
 * @param member the input peer whose own settings it covers, if any
 * @param parts what holds for every job
 */
public record ProcessingRecord(
    String federation,
    int edition,
    @Nullable String member,
    List<Explanation.Part> parts,
    List<Explanation> jobs) {

  /** With what the peer's own file adds, if it is an input peer's. */
  public static ProcessingRecord of(
      Edition edition, @Nullable PeerFile peer, Function<JobTerms, NoiseUse> use) {
    PeerFile own = peer != null && peer.role() == Role.INPUT_PEER ? peer : null;
    List<String> jobs = new ArrayList<>();
    for (JobTerms job : edition.jobs()) {
      String stance =
          own == null
              ? ""
              : own.declined().contains(job.name())
                  ? " You have declined it."
                  : own.approves(job) ? " You have approved it." : " You have not approved it.";
      jobs.add(job.name() + ": " + purpose(job) + stance);
    }
    return new ProcessingRecord(
        edition.name(),
        edition.number(),
        own == null ? null : own.name(),
        List.of(
            new Explanation.Part("Jobs", jobs.isEmpty() ? List.of("There are none.") : jobs),
            new Explanation.Part(
                "Requests about one address or name",
                List.of(
                    "'sepia sightings KEY' finds what jobs have revealed of it, and 'sepia forget KEY' erases it from this member's results and stores. Each member answers for its own copies.")),
            new Explanation.Part(
                "What this record lacks",
                List.of(
                    "The legal basis, the controllers' contacts and the members' countries are not in the federation file. The logs and captures that an input peer reads are kept by other programs."))),
        edition.jobs().stream().map(job -> job(edition, job, own, use.apply(job))).toList());
  }

  private static String purpose(JobTerms job) {
    return job.layout().protocol().description();
  }

  private static Explanation job(
      Edition edition, JobTerms job, @Nullable PeerFile own, NoiseUse use) {
    Disclosure disclosure = Explanation.disclosure(job.layout().protocol(), job.job());
    List<Explanation.Part> parts = new ArrayList<>();
    parts.add(new Explanation.Part("Data", Explanation.used(edition, job, own)));
    parts.add(new Explanation.Part("Purpose", List.of(purpose(job))));
    parts.add(part("Recipients", Explanation.learnt(edition, job, disclosure), passedOn(job, own)));
    parts.add(part("Retention", Explanation.kept(edition, job), ownRetention(own)));
    parts.add(
        part("Safeguards", Explanation.sent(edition, job), Explanation.assumed(edition, job)));
    parts.addAll(NoiseParagraphs.of(edition, job, own, use));
    parts.add(
        new Explanation.Part("Remaining risks", Explanation.caveats(edition, job, disclosure)));
    return Explanation.of(edition, job, own, parts);
  }

  private static Explanation.Part part(String heading, List<String> first, List<String> second) {
    return new Explanation.Part(heading, Stream.concat(first.stream(), second.stream()).toList());
  }

  private static List<String> passedOn(JobTerms job, @Nullable PeerFile own) {
    List<String> paragraphs = new ArrayList<>();
    if (job.job().format() >= Term.TLP.firstFormat()) {
      paragraphs.add(
          "Members may pass results on as far as TLP:%s allows."
              .formatted(Ascii.toUpperCase(job.job().getText(Term.TLP)).replace('-', '+')));
    }
    if (own != null && !job.isQuestion()) {
      own.outputs().values().stream()
          .filter(
              output -> output.texts("jobs").isEmpty() || output.texts("jobs").contains(job.name()))
          .forEach(
              output -> paragraphs.add("Your input peer feeds " + Outputs.describe(output) + "."));
    }
    return paragraphs;
  }

  private static List<String> ownRetention(@Nullable PeerFile own) {
    if (own == null) {
      return List.of();
    }
    return List.of(
        own.retention() == null
            ? "You keep results and your own values for good; retention in your peer's file limits that."
            : "You keep results and your own values for " + Timing.spell(own.retention()) + ".");
  }

  /** For a terminal or a printer. */
  public String text() {
    StringBuilder text =
        new StringBuilder(
            "Record of processing%s, in edition %s of the federation %s\n"
                .formatted(member == null ? "" : " of " + member, edition, federation));
    parts.forEach(part -> part.appendTo(text));
    jobs.forEach(job -> text.append("\n\n").append(job.body()));
    return text.toString();
  }
}
