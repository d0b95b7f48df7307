package org.sepia.testfederation;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.sepia.federation.internal.config.FederationFile;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.testsupport.Samples;

/**
 * A copy of what {@code compatibility/make-samples} kept of a release's peers a and p1, and of a's
 * collector. That script has the inputs and jobs behind the figures that tests expect.
 */
public record StoredFederation(Path folder, Edition edition) {
  /** For {@code @MethodSource}. */
  public static final String RELEASES = "org.sepia.testfederation.StoredFederation#releases";

  static List<String> releases() throws IOException {
    try (Stream<Path> samples = Files.list(Samples.path(""))) {
      return samples
          .map(sample -> sample.getFileName().toString())
          .filter(name -> name.startsWith("test-only-"))
          .sorted()
          .toList();
    }
  }

  public static StoredFederation copy(String release, Path into) throws IOException {
    Samples.copy(release, into);
    return new StoredFederation(into, FederationFile.read(into.resolve("a/state/editions/1.toml")));
  }

  public PeerFile peer(String name) {
    return PeerFile.read(folder.resolve(name));
  }

  /** The first window. */
  public Batch ended(String data) {
    return new Batch(edition, data, edition.effective());
  }

  /** The second, in which the peers were stopped. */
  public Batch underWay(String data) {
    return new Batch(edition, data, ended(data).end());
  }

  public JobTerms job(String name) {
    return edition.jobs().stream().filter(job -> job.name().equals(name)).findAny().orElseThrow();
  }

  /** The same in a new journal and a migrated one, unless a released step has been edited. */
  public static List<String> schema(Path journal) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + journal);
        Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name")) {
      List<String> schema = new ArrayList<>();
      while (rows.next()) {
        schema.add(rows.getString(1).replaceAll("\\s+", " "));
      }
      return schema;
    }
  }
}
