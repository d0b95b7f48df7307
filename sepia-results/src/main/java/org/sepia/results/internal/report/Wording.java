package org.sepia.results.internal.report;

import com.google.common.base.Ascii;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.feature.FeatureSpec;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.analysis.Verdict;
import org.sepia.results.internal.store.NoiseLevel;
import org.sepia.results.internal.store.ResultShape;
import org.sepia.results.internal.text.Text;

/** Series, amounts and lengths of time, as people say them. */
final class Wording {
  private static final Pattern VOLUME =
      Pattern.compile("(flows|packets|bytes)_(?:total|(tcp|udp|icmp)_(in|out))");

  /** The terms that keep a key from being revealed, with N for their value. */
  private static final List<Map.Entry<String, String>> CONDITIONS =
      List.of(
          Map.entry("options.min-peers", "N or more networks reported it"),
          Map.entry("options.min-weight", "its total weight reached N"),
          Map.entry("options.k", "it was among the N heaviest"));

  private Wording() {}

  static String series(StoredTerms terms, String name) {
    Matcher volume = VOLUME.matcher(name);
    if (volume.matches()) {
      return volume.group(2) == null
          ? "all " + volume.group(1)
          : "%s %s %s"
              .formatted(
                  volume.group(3).equals("in") ? "incoming" : "outgoing",
                  Ascii.toUpperCase(volume.group(2)),
                  volume.group(1));
    }
    ResultShape shape = terms.shape();
    boolean traffic = terms.settings().containsKey("feature");
    return switch (shape.kind()) {
      case ROWS -> "revealed keys of " + terms.job();
      case SCALARS -> {
        String what = shape.count() ? name + " count" : name;
        yield traffic ? feature(terms) + " " + what : what + " of " + terms.job();
      }
      case VECTOR -> {
        String what = shape.hasTotal() ? unit(terms) : shape.names().get(0);
        yield switch (name) {
          case Series.TOTAL -> "%s over every %s".formatted(what, feature(terms));
          case Series.BUSIEST_OTHER ->
              (shape.hasTotal() ? "%s for the busiest other %s" : "highest %s for any other %s")
                  .formatted(what, feature(terms));
          default -> shape.hasTotal() && !traffic ? name : what + " for " + name;
        };
      }
    };
  }

  /** The standard deviation of the noise on a series' aggregate, if it has any. */
  static @Nullable String noise(StoredTerms terms, Series series) {
    return NoiseLevel.of(terms.settings()).isEmpty() ? null : NoiseLevel.spell(series.noise(terms));
  }

  /** What follows a value of a series, if anything. */
  static String unit(StoredTerms terms, String series) {
    Matcher volume = VOLUME.matcher(series);
    if (volume.matches()) {
      return volume.group(1);
    }
    ResultShape shape = terms.shape();
    boolean traffic = terms.settings().containsKey("feature");
    return switch (shape.kind()) {
      case ROWS -> "keys";
      case SCALARS -> shape.count() ? series + (traffic ? " values" : "") : "(" + series + ")";
      case VECTOR -> traffic && !shape.own() ? unit(terms) : "(" + shape.names().get(0) + ")";
    };
  }

  /** What a job groups its records by. */
  static String feature(StoredTerms terms) {
    return terms
        .settings()
        .getOrDefault("feature", "position")
        .replace("src-", "source ")
        .replace("dst-", "destination ")
        .replace(" ip", " address")
        .replace(" as", " AS");
  }

  /** What it counts. */
  static String unit(StoredTerms terms) {
    String feature = terms.settings().getOrDefault("feature", "");
    String usual = FeatureSpec.parse(feature).map(FeatureSpec::usualCount).orElse("counts");
    return terms.settings().getOrDefault("count", usual);
  }

  /** Three digits, or for an entropy near 1 enough to tell it from 1. */
  static String amount(double value) {
    if (value < 0) {
      return "-" + amount(-value);
    }
    if (value >= 1e6) {
      int unit = Math.min(5, (int) Math.log10(value) / 3 - 1);
      return rounded(value / Math.pow(1000, unit + 1), 3) + "MGTPE".charAt(unit - 1);
    }
    if (value >= 100) {
      return Text.number(Math.round(value));
    }
    return rounded(value, value > 0.9 && value < 1 ? 2 - (int) Math.log10(1 - value) : 3);
  }

  /** Such as 2.4 times, or 0.13 times. */
  static String times(double ratio) {
    return (ratio >= 100 ? amount(ratio) : rounded(ratio, ratio > 0.9 && ratio < 1.1 ? 3 : 2))
        + "\u00d7";
  }

  private static String rounded(double value, int digits) {
    return new BigDecimal(value, new MathContext(digits)).stripTrailingZeros().toPlainString();
  }

  /** In its two largest units. */
  static String duration(Duration time) {
    long[] amounts = {
      time.toDays(), time.toHoursPart(), time.toMinutesPart(), time.toSecondsPart()
    };
    List<String> units = List.of(amounts[0] == 1 ? "day" : "days", "h", "min", "s");
    int first = 0;
    while (first < 3 && amounts[first] == 0) {
      first++;
    }
    String text = amounts[first] + " " + units.get(first);
    return first < 3 && amounts[first + 1] > 0
        ? text + " " + amounts[first + 1] + " " + units.get(first + 1)
        : text;
  }

  static String jobs(Collection<Excerpt> jobs) {
    return (jobs.size() == 1 ? "the job " : "the jobs ")
        + String.join(", ", jobs.stream().map(Excerpt::name).toList());
  }

  /** Why a window has no verdict. */
  static String unjudged(Verdict verdict) {
    return switch (verdict) {
      case NO_RESULT -> "no result";
      case NO_VALUE -> "no values";
      case LEARNING -> "the detector was still learning";
      case NEW_ROSTER -> "the participants had just changed";
      case NORMAL, BORDERLINE, HIGH, LOW ->
          throw new IllegalArgumentException(verdict + " is a verdict.");
    };
  }

  /** Which keys a job reveals, from its terms, or else in its protocol's own words. */
  static String threshold(StoredTerms terms) {
    Map<String, String> settings = terms.settings();
    List<String> conditions = new ArrayList<>();

    for (Map.Entry<String, String> condition : CONDITIONS) {
      Optional.ofNullable(settings.get(condition.getKey()))
          .filter(
              value ->
                  !value.equals("0")
                      && !(value.equals("1") && condition.getKey().endsWith("weight")))
          .ifPresent(value -> conditions.add(condition.getValue().replace("N", value)));
    }
    String span =
        settings.getOrDefault("over", duration(Duration.ofSeconds(terms.windowSeconds())));
    String rule =
        conditions.isEmpty()
            ? terms.description()
            : "This job reveals a key only if, within %s, %s."
                .formatted(span, String.join(", and ", conditions));
    String most = settings.get("max-events");
    return rule
        + (most == null ? "" : " Each member submits at most " + most + " keys at a time.")
        + (settings.containsKey("benign") ? " None submits what the job lists as benign." : "");
  }

  static String closed(String sentence) {
    return sentence.endsWith(".") ? sentence : sentence + ".";
  }

  static String method(Detector detector) {
    String normal =
        detector instanceof Detector.Paper
            ? "the mean of the first %s, plus or minus three standard deviations"
                .formatted(duration(detector.training()))
            : "what the same time of day looked like in the week before, with a margin for noise";
    return "Normal is %s. A change of participants or a window without a result is marked as that, and is no anomaly."
        .formatted(normal);
  }
}
