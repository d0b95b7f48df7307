package org.sepia.results.internal.analysis;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;

/**
 * A job's terms in one edition, readable without that edition or its plug-ins.
 *
 * @param description the protocol's own sentence on what it reveals
 * @param settings as in {@link JobTerms#terms}: {@code feature}, {@code options.k} and so on
 * @param labels the names of a vector's positions, if they have any
 */
public record StoredTerms(
    String federation,
    int edition,
    String job,
    String protocol,
    String description,
    long windowSeconds,
    Map<String, String> settings,
    List<String> labels) {
  public static StoredTerms of(Edition edition, JobTerms job) {
    return new StoredTerms(
        edition.name(),
        edition.number(),
        job.name(),
        job.layout().protocol().name(),
        job.layout().protocol().description(),
        edition.timing().window().toSeconds(),
        job.terms(),
        job.layout().job().bounds().labels());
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
