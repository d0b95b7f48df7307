package org.sepia.federation.internal.config;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.JobTerms;

/**
 * One peer's private file, with paths resolved against the file's folder.
 *
 * @param path the file itself
 * @param name the member that it is for
 * @param role what that member does
 * @param keys the files of its keys and certificates, the old and the new during a rotation
 * @param passwordFile what unlocks a PKCS#12 file or an encrypted key
 * @param federation the federation file
 * @param state the folder of the journal and the shares
 * @param listen where a privacy peer listens; by default on every interface, at its port in the
 *     federation file
 * @param monitor where metrics and health are served, or null for nowhere
 * @param results the folder in which an input peer writes each window's results
 * @param retention how long an input peer keeps results and its own values, or null for good
 * @param ownPrefixes an input peer's own addresses
 * @param neverShare prefixes of which nothing leaves the input peer
 * @param approved each job that the input peer takes part in, with the {@link JobTerms#approval} of
 *     its terms, or while they are changing the old and the new with a space between
 * @param declined the jobs that it has decided not to take part in, on any terms
 * @param distrusted the privacy peers to which it gives no shares
 * @param keptBytes the most that an input peer keeps on disk of past windows' data
 * @param budget the privacy loss that an input peer allows
 * @param sources by the name of the data source, the table that says where the input peer finds it
 * @param outputs by name, the tables that say what an input peer does with results
 * @param table the top of the file
 */
public record PeerFile(
    Path path,
    String name,
    Role role,
    List<Path> keys,
    @Nullable Path passwordFile,
    Path federation,
    Path state,
    @Nullable InetSocketAddress listen,
    @Nullable InetSocketAddress monitor,
    Path results,
    @Nullable Duration retention,
    List<String> ownPrefixes,
    List<String> neverShare,
    Map<String, String> approved,
    Set<String> declined,
    Set<String> distrusted,
    long keptBytes,
    BudgetLimit budget,
    Map<String, ConfigTable> sources,
    Map<String, ConfigTable> outputs,
    ConfigTable table) {
  /** What the file is called unless the operator chooses otherwise. */
  public static final String NAME = "peer.toml";

  /** What stands for a declined job among the {@link #decisions}. */
  public static final String DECLINED = "declined";

  /** Reads the file, or the {@value #NAME} in a folder. */
  public static PeerFile read(Path path) {
    Path file = Files.isDirectory(path) ? path.resolve(NAME) : path;
    if (Files.notExists(file)) {
      throw new ConfigException(
          file.toString(),
          "there is no such file",
          below(file)
              .map(other -> "--config " + other)
              .reduce((a, b) -> a + " or " + b)
              .map(choices -> "give " + choices)
              .orElse("name the peer's file with --config, or make one with 'sepia keygen'"));
    }
    return new PeerFileReader(file, ConfigTable.parse(file.toString(), TextFiles.read(file)))
        .read();
  }

  /** A few of the peers' folders beside a missing file, as {@code keygen --dir} makes them. */
  private static Stream<Path> below(Path missing) {
    try (Stream<Path> folders = Files.list(missing.resolveSibling(""))) {
      return folders
          .filter(folder -> Files.exists(folder.resolve(NAME)))
          .sorted()
          .limit(4)
          .toList()
          .stream();
    } catch (IOException | UncheckedIOException e) {
      return Stream.empty();
    }
  }

  /** The file and the line of a key at its top, for a message about it. */
  public String place(String key) {
    return table.place(key);
  }

  /** The table {@code [data.NAME]}, which is empty if the file has none. */
  public ConfigTable source(String data) {
    return sources.containsKey(data) ? sources.get(data) : table.absent("data." + data);
  }

  /** Whether the input peer takes part in a job on these terms. */
  public boolean approves(JobTerms job) {
    return approves(decisions(), job);
  }

  /** Whether this is an input peer that has yet to approve or decline a job that it is in. */
  public boolean isUndecided(JobTerms job) {
    return role == Role.INPUT_PEER
        && !approves(job)
        && !declined.contains(job.name())
        && !job.scope().without().contains(name);
  }

  /** For each job that the member has decided on: its {@link #approved}, or {@link #DECLINED}. */
  public Map<String, String> decisions() {
    Map<String, String> all = new TreeMap<>(approved);
    declined.forEach(job -> all.put(job, DECLINED));
    return all;
  }

  /** The same for the {@link #decisions} of any file. */
  public static boolean approves(Map<String, String> approved, JobTerms job) {
    return Splitter.on(' ')
        .splitToList(approved.getOrDefault(job.name(), ""))
        .contains(job.approval());
  }
}
