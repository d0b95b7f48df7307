package org.sepia.federation.internal.edition;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.member.Federation;
import org.sepia.federation.internal.member.Member;
import org.sepia.internal.check.CoreLimits;
import org.sepia.internal.sharing.Threshold;

/** One edition of the federation file. Immutable, and equal to another with the same terms. */
public final class Edition {
  /** The key of the federation file that says whether privacy peers may cheat. */
  public static final String SECURITY = "security";

  private final int format;
  private final boolean active;
  private final String name;
  private final int number;
  private final Instant effective;
  private final Timing timing;
  private final @Nullable HashKey hashKey;
  private final Federation members;
  private final ImmutableMap<String, String> organisations;
  private final List<JobTerms> jobs;
  private final List<String> privacyPeers;
  private final List<String> inputPeers;
  private final List<String> data;
  private final SortedMap<String, JobGroup> groups;
  private final ImmutableSortedMap<String, String> terms;
  private final HashCode digest;

  /** An edition in the latest format. */
  public Edition(
      String name,
      int number,
      Instant effective,
      Timing timing,
      Federation members,
      Map<String, String> organisations,
      List<JobTerms> jobs) {
    this(
        CoreLimits.LATEST_FORMAT,
        false,
        name,
        number,
        effective,
        timing,
        null,
        members,
        organisations,
        jobs);
  }

  /**
   * An edition whose terms have been checked.
   *
   * @param format that of the federation file, and of each job
   * @param active whether its security is active, and that of each job
   * @param name the federation's name, which all its editions share
   * @param effective the start of the first window that it governs
   * @param hashKey null if each job keeps its own in every window, as in format 1 and in a local
   *     run
   * @param organisations each member's organisation
   */
  public Edition(
      int format,
      boolean active,
      String name,
      int number,
      Instant effective,
      Timing timing,
      @Nullable HashKey hashKey,
      Federation members,
      Map<String, String> organisations,
      List<JobTerms> jobs) {
    checkArgument(
        jobs.stream()
            .allMatch(terms -> terms.job().format() == format && terms.job().isActive() == active),
        "Each job of an edition in format %s must be in that format, and have its security.",
        format);
    this.active = active;
    this.format = format;
    this.name = name;
    this.number = number;
    this.effective = effective;
    this.timing = timing;
    this.hashKey = hashKey;
    this.members = members;
    this.organisations = ImmutableMap.copyOf(organisations);
    this.jobs = jobs.stream().sorted(Comparator.comparing(JobTerms::name)).toList();
    this.privacyPeers = members.privacyPeers().stream().map(Member::name).toList();
    this.inputPeers = members.inputPeers().stream().map(Member::name).toList();
    this.data = jobs.stream().map(JobTerms::data).distinct().sorted().toList();
    this.groups = JobGroup.of(this.jobs, timing.window(), inputPeers);
    this.terms = flatten();
    this.digest = digestOf(Maps.filterKeys(terms, Edition::isBinding));
  }

  /** A host may move, and members may know it under different names. Its key is what counts. */
  public static boolean isBinding(String key) {
    return !(key.startsWith("privacy-peers.") && key.endsWith(".address"));
  }

  private ImmutableSortedMap<String, String> flatten() {
    SortedMap<String, String> all = new TreeMap<>();
    if (format > 1) {
      all.put("format", Integer.toString(format));
    }
    if (active) {
      all.put(SECURITY, "active");
    }
    if (hashKey != null) {
      all.put(HashKey.NAME, hashKey.fingerprint());
    }
    all.put("name", name);
    all.put("edition", Integer.toString(number));
    all.put("effective", effective.toString());
    all.put("threshold", Integer.toString(members.threshold()));
    all.put("window", timing.window().toSeconds() + "s");
    all.put("deadline", timing.deadline().toSeconds() + "s");
    all.put("keep-shares", timing.keepShares().toSeconds() + "s");
    all.put("keep-results", timing.keepResults().toSeconds() + "s");
    all.put("order of privacy peers", String.join(", ", privacyPeers()));
    for (Member.PrivacyPeer peer : members.privacyPeers()) {
      InetSocketAddress address = peer.address();
      describe(all, "privacy-peers." + peer.name(), peer);
      all.put(
          "privacy-peers." + peer.name() + ".address",
          address.getHostString() + ":" + address.getPort());
    }
    members.inputPeers().forEach(peer -> describe(all, "input-peers." + peer.name(), peer));
    for (JobTerms job : jobs) {
      String prefix = "jobs." + job.name() + ".";
      job.terms().forEach((key, value) -> all.put(prefix + key, value));
      all.remove(prefix + "format"); // the edition's own
      if (active) {
        all.remove(prefix + SECURITY);
      }
      all.put(prefix + "layout", job.layout().digest().toString());
    }
    return ImmutableSortedMap.copyOfSorted(all);
  }

  private void describe(Map<String, String> all, String path, Member member) {
    all.put(path + ".organisation", organisation(member.name()));
    all.put(path + ".certificate", Fingerprint.of(member.certificate()));
  }

  static HashCode digestOf(SortedMap<String, String> terms) {
    Hasher hasher = Hashing.sha256().newHasher();
    terms.forEach(
        (key, value) -> {
          hasher.putInt(key.length()).putUnencodedChars(key);
          hasher.putInt(value.length()).putUnencodedChars(value);
        });
    return hasher.hash();
  }

  /** The format of the federation file. Each member must run a release that knows it. */
  public int format() {
    return format;
  }

  public String name() {
    return name;
  }

  public int number() {
    return number;
  }

  public Instant effective() {
    return effective;
  }

  public Timing timing() {
    return timing;
  }

  public Optional<HashKey> hashKey() {
    return Optional.ofNullable(hashKey);
  }

  public Federation members() {
    return members;
  }

  /** The privacy peers' names, in the order of their shares. */
  public List<String> privacyPeers() {
    return privacyPeers;
  }

  /**
   * The input peers' names, in their order in a roster. The digest does not cover it: a federation
   * file's are always sorted, and only a federation within one process has another order.
   */
  public List<String> inputPeers() {
    return inputPeers;
  }

  /** Whether up to t privacy peers may cheat. */
  public boolean isActive() {
    return active;
  }

  /** How many privacy peers a result needs. */
  public int quorum() {
    return quorum(active);
  }

  /**
   * Under passive security a majority, and 2t + 1 to multiply. Under active security 3t + 1 to
   * compute, and so many that two such sets have an honest peer in common.
   */
  public int quorum(boolean ifActive) {
    int peers = members.privacyPeers().size();
    int t = members.threshold();
    return ifActive
        ? Math.max(Threshold.activeCommittee(t), (peers + t) / 2 + 1)
        : Math.max(peers / 2 + 1, 2 * t + 1);
  }

  /** What stands in the way of active security, if anything. */
  public Optional<String> obstacleToActive() {
    if (format == 1) {
      return Optional.of("it needs format 2");
    } else if (members.threshold() > Threshold.MAX_ACTIVE) {
      return Optional.of("it needs a threshold of at most " + Threshold.MAX_ACTIVE);
    } else if (privacyPeers.size() < quorum(true)) {
      return Optional.of("it needs " + quorum(true) + " privacy peers");
    }
    return jobs.stream()
        .filter(job -> !job.job().isVerified())
        .findFirst()
        .map(job -> "the job " + job.name() + " is not verified");
  }

  /** How many privacy peers may be down without a result being lost. */
  public int outagesSurvived() {
    return privacyPeers.size() - quorum();
  }

  public String organisation(String member) {
    return organisations.getOrDefault(member, member);
  }

  /** The jobs, by name. To share, compute or read a window, take them from its {@link Batch}. */
  public List<JobTerms> jobs() {
    return jobs;
  }

  /** The names of the data sources that the jobs are over, sorted. */
  public List<String> data() {
    return data;
  }

  /** The groups of jobs that share a roster, by name. Each data source has one for its windows. */
  public Collection<JobGroup> groups() {
    return Collections.unmodifiableCollection(groups.values());
  }

  public Optional<JobGroup> group(String groupName) {
    return Optional.ofNullable(groups.get(groupName));
  }

  public Optional<JobTerms> job(String jobName) {
    return jobs.stream().filter(job -> job.name().equals(jobName)).findAny();
  }

  /** Whether it has this job on the same terms, so that an approval of it holds here too. */
  public boolean hasTermsOf(JobTerms other) {
    return job(other.name()).filter(own -> own.approval().equals(other.approval())).isPresent();
  }

  /** The input peers that a job does not run without. */
  public List<String> inputPeers(JobTerms job) {
    return inputPeers.stream().filter(name -> !job.scope().without().contains(name)).toList();
  }

  /** Every setting under its path, so that two editions can be compared. */
  public SortedMap<String, String> terms() {
    return terms;
  }

  /** A hash of the terms, addresses aside. Comments and layout of the file play no part. */
  public HashCode digest() {
    return digest;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || (other instanceof Edition edition && terms.equals(edition.terms));
  }

  @Override
  public int hashCode() {
    return digest.hashCode();
  }

  @Override
  public String toString() {
    return "edition " + number + " of " + name;
  }
}
