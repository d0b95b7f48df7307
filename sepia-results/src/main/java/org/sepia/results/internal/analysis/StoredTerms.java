package org.sepia.results.internal.analysis;

import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Term;
import org.sepia.protocol.Key;
import org.sepia.results.internal.store.ResultShape;
import org.sepia.results.internal.store.TypedResult;

/**
 * A job's terms in one edition, readable without that edition or its plug-ins.
 *
 * @param description the protocol's own sentence on what it reveals
 * @param settings as in {@link JobTerms#terms}: {@code feature}, {@code options.k} and so on
 * @param labels the names of a vector's positions, if they have any
 * @param shape what the results are
 */
public record StoredTerms(
    String federation,
    int edition,
    String job,
    String protocol,
    String description,
    long windowSeconds,
    Map<String, String> settings,
    List<String> labels,
    ResultShape shape) {
  public StoredTerms {
    shape = Objects.requireNonNullElse(shape, ResultShape.NONE); // 1.0.0 stored none
  }

  public static StoredTerms of(Edition edition, JobTerms job) {
    return new StoredTerms(
        edition.name(),
        edition.number(),
        job.name(),
        job.layout().protocol().name(),
        job.layout().protocol().description(),
        job.every(edition.timing().window()).toSeconds(),
        job.terms(),
        job.layout().job().bounds().labels(),
        TypedResult.shape(job.layout().protocol(), job.layout().job()).orElse(ResultShape.NONE));
  }

  public StoredTerms with(ResultShape other) {
    return new StoredTerms(
        federation, edition, job, protocol, description, windowSeconds, settings, labels, other);
  }

  /** The length of the input vector, or 0 if the input is events. */
  public int length() {
    return Integer.parseInt(settings.getOrDefault("length", "0"));
  }

  /**
   * Whether values under the two terms measure the same thing. A term that only one of two formats
   * has says how it is computed, so a series goes on across them, unless keys that are text come to
   * be respelled.
   */
  public boolean measuresAs(StoredTerms other) {
    if (settings.equals(other.settings)) { // asked for each window of a year
      return windowSeconds == other.windowSeconds;
    }
    MapDifference<String, String> change = Maps.difference(measured(), other.measured());
    boolean sameFormat = Objects.equals(settings.get("format"), other.settings.get("format"));
    return windowSeconds == other.windowSeconds
        && change.entriesDiffering().isEmpty()
        && (sameFormat ? change.areEqual() : summary().equals(other.summary()));
  }

  private Map<String, String> measured() {
    Map<String, String> measured = new HashMap<>(settings);
    measured.remove("format");
    measured.remove(Edition.SECURITY);
    measured.keySet().removeIf(key -> key.startsWith("replay-") || key.equals("benign"));
    measured.remove(Term.TLP.name());
    String exact = measured.remove(Term.EXACT_KEYS.name());
    if (settings.getOrDefault("keys", "").contains(Key.Kind.TEXT.name())) {
      measured.put(Term.EXACT_KEYS.name(), Objects.requireNonNullElse(exact, "1"));
    }
    return measured;
  }

  /** These are in every format, and absent where a job does not set them. */
  private Map<String, String> summary() {
    return Maps.filterKeys(settings, Term.summaryKeys()::contains);
  }

  /** A position of the job's vector, as people call it. */
  public String label(int position) {
    if (position < labels.size()) {
      return labels.get(position);
    }
    String feature = settings.getOrDefault("feature", "");
    return (feature.endsWith("-port")
            ? "port "
            : feature.equals("protocol") ? "protocol " : "position ")
        + position;
  }
}
