package org.sepia.federation.internal.config;

import com.google.common.base.Ascii;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Comparators;
import com.google.common.collect.ListMultimap;
import com.google.common.hash.HashCode;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.HashKey;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Overlaps;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.federation.internal.member.Federation;
import org.sepia.federation.internal.member.Member;
import org.sepia.internal.check.CoreLimits;
import org.sepia.internal.sharing.Threshold;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Job;

/** Reads the file that every member holds a copy of. */
public final class FederationFile {
  /** A peer holds the shares of this many windows at most, which bounds its disk. */
  private static final int MAX_WINDOWS_KEPT = 300;

  private static final int MAX_JOBS = 256;
  private static final Duration LONGEST_WINDOW = Duration.ofDays(31);
  private static final List<String> KEYS =
      List.of(
          "format",
          "name",
          "edition",
          "effective",
          "threshold",
          Edition.SECURITY,
          "window",
          "deadline",
          "keep-shares",
          "keep-results",
          HashKey.NAME,
          "privacy-peers",
          "input-peers",
          "jobs");

  private final ConfigTable top;
  private final int format;
  private final String name;
  private final int number;
  private final Timing timing;
  private final Instant effective;
  private final int threshold;
  private final boolean active;
  private final @Nullable HashKey hashKey;
  private final List<Member.PrivacyPeer> privacyPeers = new ArrayList<>();
  private final List<Member.InputPeer> inputPeers = new ArrayList<>();
  private final Map<String, String> organisations = new HashMap<>();
  private final Map<X509Certificate, String> holders = new HashMap<>();
  private final List<JobTerms> jobs = new ArrayList<>();

  /** Checks all but that there are enough privacy peers, which a file being drafted lacks. */
  FederationFile(ConfigTable top, Consumer<JobTerms> jobCheck) {
    this.top = top;
    if (top.has("role")) {
      throw new ConfigException(
          top.place(), "this is a peer's file or card", "give the federation file instead");
    }
    top.allow(KEYS);
    format = format(top);
    name = top.name("name");
    number = (int) top.number("edition", 1, Integer.MAX_VALUE);
    threshold = (int) top.number("threshold", 1, Threshold.highest(Job.MAX_PRIVACY_PEERS), 1);
    active = isActive();
    timing = timing(top);
    effective = top.instant("effective");
    if (!timing.windowOf(effective).equals(effective)) {
      throw top.error(
          "effective",
          "no window of " + Timing.spell(timing.window()) + " starts at " + effective,
          "use the next start, " + timing.windowOf(effective).plus(timing.window()));
    }
    readPrivacyPeers();
    named("input-peers", Job.MAX_INPUT_PEERS)
        .forEach(
            (member, table) -> {
              table.allow(List.of("organisation", "certificate"));
              inputPeers.add(new Member.InputPeer(member, enrol(member, table)));
            });
    hashKey = hashKey();
    readJobs(jobCheck);
  }

  private boolean isActive() {
    if (top.choice(Edition.SECURITY, "passive", "active").equals("passive")) {
      if (top.has(Edition.SECURITY) && format == 1) {
        throw top.error(
            Edition.SECURITY, "security needs format 2, and the file is in format 1", "remove it");
      }
      return false;
    }
    if (format == 1) {
      throw top.error(
          Edition.SECURITY,
          "active security needs format 2, and the file is in format 1",
          "add --format 2 once every member has upgraded");
    }
    if (threshold > Threshold.MAX_ACTIVE) {
      throw top.error(
          "threshold",
          "active security allows a threshold of at most " + Threshold.MAX_ACTIVE,
          "lower it");
    }
    return true;
  }

  private int fewestPrivacyPeers() {
    return active ? Threshold.activeCommittee(threshold) : 2 * threshold + 1;
  }

  private @Nullable HashKey hashKey() {
    if (!top.has(HashKey.NAME)) {
      return format == 1 ? null : HashKey.ofCertificates(holders.keySet());
    }
    if (format == 1) {
      throw top.error(
          HashKey.NAME, "hash-key needs format 2, and the file is in format 1", "remove it");
    }
    String digits = Ascii.toLowerCase(top.text(HashKey.NAME));
    // A random key has fewer than six different digits once in 10^12.
    if (!digits.matches("[0-9a-f]{32}") || digits.chars().distinct().count() < 6) {
      throw top.error(
          HashKey.NAME,
          "hash-key is not 32 random hexadecimal digits",
          "remove the line, and 'sepia federation next' writes one");
    }
    return new HashKey(HashCode.fromString(digits), true);
  }

  /** The edition in a file. */
  public static Edition read(Path file) {
    return parse(file.toString(), text(file));
  }

  /**
   * The same, with a further check of each job by someone who knows its summary.
   *
   * @param jobCheck throws an {@link IllegalArgumentException}, to which the job's line is added
   */
  public static Edition read(Path file, Consumer<JobTerms> jobCheck) {
    return parse(file.toString(), text(file), jobCheck);
  }

  /** The edition in a text, which errors call {@code where}. */
  public static Edition parse(String where, String text) {
    return parse(where, text, job -> {});
  }

  /** The same, with a further check as in {@link #read(Path, Consumer)}. */
  public static Edition parse(String where, String text, Consumer<JobTerms> jobCheck) {
    return new FederationFile(top(where, text), jobCheck).edition();
  }

  static ConfigTable top(String where, String text) {
    return ConfigTable.parse(where, text, CoreLimits.LATEST_FORMAT);
  }

  private Edition edition() {
    if (missingPrivacyPeers() > 0) {
      throw top.error(
          "threshold",
          "threshold %s needs %s privacy peers, and the file has %s"
              .formatted(
                  threshold + (active ? " under active security" : ""),
                  fewestPrivacyPeers(),
                  privacyPeers.size()),
          "add their cards with 'sepia federation add'");
    }
    Federation members = Federation.of(privacyPeers, threshold, inputPeers);
    return new Edition(
        format, active, name, number, effective, timing, hashKey, members, organisations, jobs);
  }

  private int missingPrivacyPeers() {
    return Math.max(0, fewestPrivacyPeers() - privacyPeers.size());
  }

  @CanIgnoreReturnValue
  FederationDraft.State state() {
    return new FederationDraft.State(number, effective, missingPrivacyPeers());
  }

  static int format(ConfigTable top) {
    return (int) top.number("format", 1, CoreLimits.LATEST_FORMAT);
  }

  static Duration window(ConfigTable top) {
    Duration window = top.duration("window").orElse(Duration.ofMinutes(5));
    if (window.compareTo(LONGEST_WINDOW) > 0) {
      throw top.error("window", "the window is longer than 31 days", "shorten it");
    }
    return window;
  }

  private static Timing timing(ConfigTable top) {
    Duration window = window(top);
    long seconds = window.toSeconds();
    Duration deadline =
        top.duration("deadline")
            .orElse(
                Duration.ofSeconds(Math.max(seconds / 5, Longs.constrainToRange(seconds, 2, 10))));
    long most = MAX_WINDOWS_KEPT * seconds;
    Duration keepShares =
        top.duration("keep-shares")
            .orElse(
                Duration.ofSeconds(
                    Math.min(most, Longs.max(12 * seconds, 60, 2 * deadline.toSeconds()))));
    if (keepShares.toSeconds() > most) {
      throw top.error(
          "keep-shares",
          "shares would be kept for more than " + MAX_WINDOWS_KEPT + " windows",
          "give " + Timing.spell(Duration.ofSeconds(most)) + " at most");
    }
    if (deadline.compareTo(keepShares) >= 0) {
      throw top.error(
          top.has("keep-shares") ? "keep-shares" : "deadline",
          "shares would be deleted after %s, and the deadline is %s"
              .formatted(Timing.spell(keepShares), Timing.spell(deadline)),
          "make deadline shorter than keep-shares");
    }
    Duration week = Duration.ofDays(7);
    Duration usual = Comparators.min(week, window.multipliedBy(3600));
    Duration keepResults = top.duration("keep-results").orElse(Comparators.max(usual, keepShares));
    if (keepResults.compareTo(keepShares) < 0) {
      throw top.error(
          "keep-results",
          "results would be deleted before the shares they come from",
          "give " + Timing.spell(keepShares) + " at least");
    }
    return new Timing(window, deadline, keepShares, keepResults);
  }

  private SortedMap<String, ConfigTable> named(String key, int most) {
    SortedMap<String, ConfigTable> tables = top.named(key);
    if (tables.size() > most) {
      throw top.error(key, "there are " + tables.size() + " " + key, "keep to " + most);
    }
    return tables;
  }

  /** They get their shares in the order of their names, so the file's layout plays no part. */
  private void readPrivacyPeers() {
    ListMultimap<String, String> held = ArrayListMultimap.create();
    Map<InetSocketAddress, String> addresses = new HashMap<>();
    for (Map.Entry<String, ConfigTable> entry :
        named("privacy-peers", Job.MAX_PRIVACY_PEERS).entrySet()) {
      String member = entry.getKey();
      ConfigTable table = entry.getValue();
      table.allow(List.of("organisation", "address", "certificate"));
      InetSocketAddress address =
          Values.address(table.place("address"), table.text("address"), Values.DEFAULT_PORT);
      String neighbour = addresses.put(address, member);
      if (neighbour != null) {
        throw table.error(
            "address", neighbour + " and " + member + " have one address", "give each its own");
      }
      privacyPeers.add(new Member.PrivacyPeer(member, enrol(member, table), address));
      String organisation = organisations.getOrDefault(member, member);
      List<String> peers = held.get(organisation.toLowerCase(Locale.ROOT));
      peers.add(member);
      if (peers.size() > threshold) {
        throw table.error(
            "organisation",
            "%s holds the privacy peers %s, more than the threshold of %s, and could read every input"
                .formatted(organisation, String.join(" and ", peers), threshold),
            "have another organisation run one of them");
      }
    }
  }

  private X509Certificate enrol(String member, ConfigTable table) {
    String organisation =
        Values.organisation(table.place("organisation"), table.text("organisation"));
    if (organisations.put(member, organisation) != null) {
      throw new ConfigException(
          table.place(),
          member + " is both a privacy peer and an input peer",
          "give each role its own name and key");
    }
    X509Certificate certificate =
        Pem.certificate(table.place("certificate"), table.text("certificate"));
    String twin = holders.put(certificate, member);
    if (twin != null) {
      throw table.error(
          "certificate",
          twin + " and " + member + " have one certificate",
          "give each its own key");
    }
    return certificate;
  }

  private void readJobs(Consumer<JobTerms> jobCheck) {
    Map<String, Long> bytes = new HashMap<>();
    JobTable.Context context =
        new JobTable.Context(
            format,
            active,
            effective,
            timing,
            inputPeers.size(),
            privacyPeers.size() + missingPrivacyPeers(),
            threshold);
    for (Map.Entry<String, ConfigTable> entry : named("jobs", MAX_JOBS).entrySet()) {
      JobTerms job = JobTable.read(entry.getKey(), entry.getValue(), context);
      if (bytes.merge(job.data(), (long) job.layout().size(), Long::sum) > Layout.MAX_BYTES) {
        throw new ConfigException(
            entry.getValue().place(),
            "a submission to all the jobs over " + job.data() + " would be larger than 1 GiB",
            "lower their bounds");
      }
      checkJob(job, entry.getValue(), jobCheck);
      jobs.add(job);
    }
  }

  private void checkJob(JobTerms job, ConfigTable table, Consumer<JobTerms> jobCheck) {
    for (JobTerms other : jobs) {
      if (other.data().equals(job.data()) && other.summary().isEmpty() != job.summary().isEmpty()) {
        throw table.error(
            "data",
            "of the jobs %s and %s over %s, only one reads it as plain numbers"
                .formatted(other.name(), job.name(), job.data()),
            "give one of them another data source");
      }
      if (other.data().equals(job.data())
          && Overlaps.areSameSum(job, other)
          && !job.every(timing.window()).equals(other.every(timing.window()))) {
        throw table.error(
            "every",
            "%s and %s are sums of the same data over periods that overlap, and their difference could show one member's"
                .formatted(other.name(), job.name()),
            "keep the one with the shorter period, and add up its results");
      }
    }
    try {
      jobCheck.accept(job);
    } catch (IllegalArgumentException refusal) {
      throw new ConfigException(table.place(), refusal);
    }
  }

  /** Refuses a federation file that is not there yet, as it is not after {@code keygen}. */
  static void checkPresent(Path file) {
    if (Files.notExists(file)) {
      throw new ConfigException(
          file.toString(),
          "there is no such file",
          "get it from whoever keeps the federation file, or start one with 'sepia federation init'");
    }
  }

  public static String text(Path file) {
    checkPresent(file);
    return TextFiles.read(file);
  }
}
