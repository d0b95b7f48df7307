package org.sepia.daemon.internal.status;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.net.internal.peers.Comparison;
import org.sepia.net.internal.peers.LinkState;

/**
 * The content of {@code status.json}. Times are UTC, to the second.
 *
 * @param proposals those that wait for this peer's operator
 * @param behind null in a file of release 1.0.0
 * @param node what the peer's role has to add
 */
public record Status(
    int version,
    String name,
    String role,
    String federation,
    long pid,
    String started,
    String updated,
    List<Held> editions,
    List<Proposed> proposals,
    @Nullable Behind behind,
    List<Link> links,
    List<String> problems,
    Map<String, Object> node) {
  public static final int VERSION = 1;

  private static final Duration STALE = Duration.ofSeconds(15);

  /**
   * An edition.
   *
   * @param state {@code past}, {@code in effect} or {@code future}
   */
  public record Held(int number, String effective, String state, String digest) {
    /** Each of them, oldest first. */
    public static List<Held> of(Editions editions, Instant now) {
      int current = editions.at(now).map(Edition::number).orElse(0);
      List<Held> all = new ArrayList<>();
      for (Edition edition : editions.all()) {
        int number = edition.number();
        String state = number < current ? "past" : number == current ? "in effect" : "future";
        all.add(new Held(number, time(edition.effective()), state, edition.digest().toString()));
      }
      return all;
    }
  }

  /** A proposed edition, as the privacy peers that hold it describe it. */
  public record Proposed(
      int edition, String effective, String digest, String proposedBy, List<String> heldBy) {
    public Proposed withHolders(Collection<String> holders) {
      return new Proposed(edition, effective, digest, proposedBy, List.copyOf(holders));
    }

    public String sentence() {
      return "%s proposes edition %d, to take effect at %s; 'sepia federation fetch' shows it."
          .formatted(proposedBy, edition, effective);
    }
  }

  /**
   * The members that have not been seen with the newest edition, be that installed here or
   * proposed.
   */
  public record Behind(int edition, List<String> members) {}

  /**
   * The link with one member, or the lack of one.
   *
   * @param skewSeconds how far its clock is ahead of this host's; null without a link
   * @param latestFormat the latest format of the federation file that it reads; null without a link
   * @param notes why there is no link, or how the editions differ
   */
  public record Link(
      String member,
      String role,
      boolean linked,
      String since,
      @Nullable Double skewSeconds,
      @Nullable Integer latestFormat,
      List<String> notes) {
    public static Link of(LinkState state) {
      Comparison comparison = state.comparison();
      List<String> notes = new ArrayList<>();
      Optional.ofNullable(state.trouble()).ifPresent(notes::add);
      if (comparison != null) {
        notes.addAll(comparison.conflicts());
        notes.addAll(comparison.gaps());
      }
      return new Link(
          state.member().name(),
          Role.of(state.member()).toString(),
          state.isLinked(),
          time(state.since()),
          comparison == null ? null : comparison.skewMillis() / 1000.0,
          comparison == null ? null : comparison.latestFormat(),
          notes);
    }
  }

  /** The problems, to someone who knows that the daemon is running and so should be writing. */
  public List<String> problemsAt(Instant now) {
    List<String> all = new ArrayList<>(problems);
    if (now.isAfter(Instant.parse(updated).plus(STALE))) {
      all.add(
          "The peer has not written its status since %s; it hangs, or its disk is full."
              .formatted(updated));
    }
    return all;
  }

  /**
   * A sentence, if the newest edition is yet to start and too few privacy peers have been seen with
   * it.
   *
   * @param latest this peer's, whose privacy peers and quorum stand in for those of a proposal
   */
  public Optional<String> shortfall(Edition latest, Instant now) {
    if (behind == null) {
      return Optional.empty();
    }
    Instant start =
        proposals.stream()
            .filter(
                proposal ->
                    proposal.edition() == behind.edition() && proposal.edition() > latest.number())
            .map(proposal -> Instant.parse(proposal.effective()))
            .findFirst()
            .orElse(latest.effective());
    long ready =
        latest.privacyPeers().stream().filter(peer -> !behind.members().contains(peer)).count();
    return shortfall(behind.edition(), start, ready, latest.quorum(), now);
  }

  /** Once an edition is in effect, that is one of the {@link #problems}. */
  public static Optional<String> shortfall(
      int edition, Instant start, long ready, int quorum, Instant now) {
    return ready >= quorum || !start.isAfter(now)
        ? Optional.empty()
        : Optional.of(
            "Edition %d gives no results unless %d privacy peers accept it by %s; so far %d %s."
                .formatted(edition, quorum, time(start), ready, ready == 1 ? "has" : "have"));
  }

  public static String time(Instant instant) {
    return instant.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
