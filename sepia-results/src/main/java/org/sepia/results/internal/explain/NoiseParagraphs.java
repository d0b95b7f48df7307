package org.sepia.results.internal.explain;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.BudgetLimit;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobScope;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.protocol.Noise;
import org.sepia.results.internal.publish.PublicFigures;
import org.sepia.results.internal.store.NoiseLevel;
import org.sepia.results.internal.text.Text;

/** Says in words what a job's noise protects, what it does not, and what it costs. */
final class NoiseParagraphs {
  private NoiseParagraphs() {}

  /** None for a job without noise. */
  static List<Explanation.Part> of(
      Edition edition, JobTerms job, @Nullable PeerFile own, NoiseUse use) {
    return Noise.of(job.job()).stream()
        .flatMap(
            noise ->
                Stream.of(
                    new Explanation.Part("What the noise protects", protects(job, noise, own)),
                    new Explanation.Part("What the noise does not protect", limits(job)),
                    new Explanation.Part("How large the noise is", size(job, use)),
                    new Explanation.Part(
                        "Your privacy budget", budget(edition, job, noise, own, use))))
        .toList();
  }

  private static boolean isTraffic(JobTerms job) {
    return job.summary().containsKey("feature");
  }

  private static List<String> protects(JobTerms job, Noise noise, @Nullable PeerFile own) {
    List<String> paragraphs = new ArrayList<>();
    String cap = Text.number(noise.sensitivity());
    if (isTraffic(job)) {
      int windows = job.scope().windows();
      paragraphs.add(
          "One host of yours (for IPv6, one /64) in one result. Each record is charged to its source if that is in your own prefixes, and otherwise to its destination; other records are left out. Your input peer lets a host add at most %s %s%s, and leaves out the rest."
              .formatted(
                  cap,
                  job.scope().keepsSameKeys()
                      ? "to the different values"
                      : "over all positions together",
                  windows == 1
                      ? ""
                      : ", which is %s in each of the %s windows"
                          .formatted(Text.number(noise.sensitivity() / windows), windows)));
      if (own != null && own.ownPrefixes().isEmpty()) {
        paragraphs.add("You have no own-prefixes, and cannot take part until you set them.");
      }
    } else {
      paragraphs.add(
          "Whatever changes your input to one result by at most %s, over all positions or keys together. SEPIA cannot see who is behind plain numbers or keys: you answer for it that no person or host changes them by more."
              .formatted(cap));
    }
    paragraphs.add(
        "That contribution changes the chance of any result by a factor of at most e^%s%s, but for an error under 2^-40. That is differential privacy. No peer knows the noise, and a result that is computed again gets the same."
            .formatted(
                plain(noise.epsilon()),
                noise.epsilon() > 10
                    ? ", which is so large that it promises next to nothing"
                    : ", or " + NoiseLevel.spell(Math.exp(noise.epsilon()))));
    paragraphs.add(
        PublicFigures.allows(job.terms())
            ? "The job is marked TLP:CLEAR, so any member may publish its results."
            : "The job is not marked TLP:CLEAR, so 'sepia publish' leaves it out.");
    return paragraphs;
  }

  private static List<String> limits(JobTerms job) {
    return List.of(
        isTraffic(job)
            ? "What a host causes elsewhere. A scanner of N hosts is N units, and a person with two addresses is two."
            : "A contribution that is N times as large is N units.",
        "Your network as a whole: what many units have in common is what the result is meant to show.",
        "Whether you took part, which the members learn. Your peer stays out if its data is silent or not whole, and a single host could cause that.",
        "The same data in a job without noise. Its results go to every member, and void this promise towards them.");
  }

  private static List<String> size(JobTerms job, NoiseUse use) {
    NoiseLevel level = NoiseLevel.of(job.job()).orElseThrow();
    Map.Entry<String, Double> typical = use.typical();
    return List.of(
        "Each value has noise with a standard deviation of %s, and in 19 cases of 20 is off by no more than %s. It may be negative."
            .formatted(
                NoiseLevel.spell(level.standardDeviation()), Text.number(level.reach(0.025) - 1)),
        typical == null || typical.getValue() <= 0
            ? "There are no values of yours to set beside that yet; 'sepia submit --dry-run' shows those of a window."
            : "Your own largest value (%s) has had a median of %s in the last 30 days. The standard deviation is %s%% of that."
                .formatted(
                    typical.getKey(),
                    NoiseLevel.spell(typical.getValue()),
                    NoiseLevel.spell(100 * level.standardDeviation() / typical.getValue())));
  }

  private static List<String> budget(
      Edition edition, JobTerms job, Noise noise, @Nullable PeerFile own, NoiseUse use) {
    List<String> paragraphs = new ArrayList<>();
    double daily = daily(edition, job);
    double all = edition.jobs().stream().mapToDouble(each -> daily(edition, each)).sum();
    paragraphs.add(
        "A host's loss adds up over results: epsilon %s for each, so %s in a day and %s in a year.%s"
            .formatted(
                plain(noise.epsilon()),
                plain(daily),
                plain(365 * daily),
                all > daily
                    ? " All jobs with noise together make %s and %s."
                        .formatted(plain(all), plain(365 * all))
                    : ""));
    JobScope.Replay replay = job.scope().replay();
    if (replay != null) {
      long results =
          Duration.between(replay.from(), replay.until())
              .dividedBy(job.every(edition.timing().window()));
      paragraphs.add(
          "Its replay adds " + plain(results * noise.epsilon()) + ", charged as it runs.");
    }
    if (own != null) {
      BudgetLimit limit = own.budget();
      String period = Timing.spell(limit.period());
      paragraphs.add(
          (limit.epsilon() == null
                  ? "You have set no limit; budget and budget-period in your peer's file set one."
                  : "Your limit is %s in any %s, over all jobs and editions. When it is spent, your peer stays out of jobs with noise."
                      .formatted(plain(limit.epsilon()), period))
              + (use.spent() == null
                  ? ""
                  : " You have spent %s in the last %s.".formatted(plain(use.spent()), period)));
    }
    return paragraphs;
  }

  private static double daily(Edition edition, JobTerms job) {
    double results =
        job.isQuestion()
            ? (double) job.scope().perDay() * edition.inputPeers().size()
            : 86_400.0 / job.every(edition.timing().window()).toSeconds();
    return results * Noise.of(job.job()).map(Noise::epsilon).orElse(0.0);
  }

  private static String plain(double epsilon) {
    return new BigDecimal(epsilon, new MathContext(6)).stripTrailingZeros().toPlainString();
  }
}
