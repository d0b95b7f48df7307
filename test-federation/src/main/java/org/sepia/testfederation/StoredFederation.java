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
 * A copy of what {@code compatibility/make-samples} kept of a release's peers. That release's
 * script has the inputs and jobs behind the figures that tests expect.
 */
public record StoredFederation(Path folder, Edition edition) {
  /** For {@code @MethodSource}: the samples in format 1. */
  public static final String RELEASES = "org.sepia.testfederation.StoredFederation#inFormat1";

  /** Those in format 2, which have other jobs, and the privacy peer pp1. */
  public static final String FORMAT_2 = "org.sepia.testfederation.StoredFederation#inFormat2";

  static List<String> inFormat1() throws IOException {
    return releases(1);
  }

  static List<String> inFormat2() throws IOException {
    return releases(2);
  }

  private static List<String> releases(int format) throws IOException {
    try (Stream<Path> samples = Files.list(Samples.path(""))) {
      return samples
          .filter(sample -> sample.getFileName().toString().startsWith("test-only-"))
          .filter(
              sample -> FederationFile.read(sample.resolve("federation.toml")).format() == format)
          .map(sample -> sample.getFileName().toString())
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
