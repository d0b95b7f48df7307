package org.sepia.results.internal.history;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.sepia.daemon.internal.store.Database;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Job;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.Option;
import org.sepia.protocol.Protocol;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.ResultShape;
import org.sepia.results.internal.store.TypedResult;

/** The table that says what a history's blocks hold. An era is one job in one edition. */
record Eras(Database database) {
  /**
   * One row.
   *
   * @param followed the positions of a long vector that have a series
   * @param series the names of the blocks' columns. Names are only added, so that no column changes
   *     its meaning when a plug-in is replaced.
   */
  record Era(long id, StoredTerms terms, List<Integer> followed, List<String> series) {
    /** Named values by column, with NaN for those that are absent or infinite; or none at all. */
    double[] columns(List<String> names, List<Double> values) {
      return values.size() != names.size()
          ? new double[0]
          : series.stream()
              .mapToInt(names::indexOf)
              .mapToDouble(
                  i -> i >= 0 && Double.isFinite(values.get(i)) ? values.get(i) : Double.NaN)
              .toArray();
    }
  }

  List<Era> of(String job) {
    return database.query(
        "SELECT id, terms, followed, series FROM eras WHERE job = ? ORDER BY id", Eras::era, job);
  }

  /** The era of a window, which is made or extended as the window needs. */
  Era admit(WindowValues window) {
    StoredTerms terms = window.terms();
    List<Era> alike =
        of(terms.job()).stream().filter(era -> era.terms().measuresAs(terms)).toList();
    Era known =
        alike.stream()
            .filter(era -> era.terms().edition() == terms.edition())
            .filter(era -> era.terms().federation().equals(terms.federation()))
            .reduce((earlier, later) -> later)
            .orElse(null);
    if (known != null && terms.shape().equals(ResultShape.NONE)) {
      return known;
    }
    List<Integer> followed =
        Stream.concat(Stream.ofNullable(known), alike.stream())
            .map(Era::followed)
            .filter(positions -> !positions.isEmpty())
            .findFirst()
            .orElseGet(window::busiest);
    List<String> series =
        Stream.concat(
                Stream.ofNullable(known).flatMap(era -> era.series().stream()),
                WindowValues.names(terms, followed).stream())
            .distinct()
            .limit(WindowValues.MOST_SERIES)
            .toList();
    if (known != null && known.equals(new Era(known.id(), terms, followed, series))) {
      return known;
    }
    List<Long> id =
        database.query(
            "REPLACE INTO eras (id, job, terms, followed, series) VALUES (?, ?, ?, ?, ?) RETURNING id",
            row -> row.getLong(1),
            known == null ? null : known.id(),
            terms.job(),
            Json.line(terms),
            Json.line(followed),
            Json.line(series));
    return new Era(id.get(0), terms, followed, series);
  }

  private static Era era(ResultSet row) throws SQLException {
    StoredTerms terms = Json.parse(row.getString(2), StoredTerms.class);
    List<Integer> followed = List.of(Json.parse(row.getString(3), Integer[].class));
    String series = row.getString(4);
    if (series != null) {
      return new Era(row.getLong(1), terms, followed, List.of(Json.parse(series, String[].class)));
    }
    StoredTerms shaped = terms.with(shapeInFirstSchema(terms));
    return new Era(row.getLong(1), shaped, followed, WindowValues.names(shaped, followed));
  }

  /**
   * 1.0.0 stored no shape. It had series for the built-in protocols alone, which are always there
   * to be asked, so it does not matter if a plug-in is gone.
   */
  private static ResultShape shapeInFirstSchema(StoredTerms terms) {
    try {
      for (Protocol<?> protocol : ServiceLoader.load(Protocol.class)) {
        if (protocol.name().equals(terms.protocol())) {
          Bounds bounds =
              terms.length() > 0
                  ? Bounds.vector(terms.length(), 1)
                  : Bounds.events(1, 1, KeyFormat.fitting(List.of()));
          Job job = Job.of(Job.MAX_INPUT_PEERS, bounds);
          for (Option option : protocol.options()) {
            String value = terms.settings().get("options." + option.name());
            job = value == null ? job : job.with(option, Long.parseLong(value));
          }
          return TypedResult.shape(protocol, job).orElse(ResultShape.NONE);
        }
      }
      return ResultShape.NONE;
    } catch (ServiceConfigurationError | LinkageError | IllegalArgumentException brokenPlugIn) {
      return ResultShape.NONE;
    }
  }
}
