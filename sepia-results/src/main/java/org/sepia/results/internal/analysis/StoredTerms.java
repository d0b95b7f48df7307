package org.sepia.results.internal.analysis;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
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
        edition.timing().window().toSeconds(),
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

  /** Whether values under the two terms measure the same thing. */
  public boolean measuresAs(StoredTerms other) {
    return windowSeconds == other.windowSeconds && measured().equals(other.measured());
  }

  /** A format changes what is measured only through other terms, so a series goes on across it. */
  private Map<String, String> measured() {
    return Maps.filterKeys(settings, key -> !key.equals("format"));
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
