package org.sepia.daemon.internal;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.proposal.ProposalStore;
import org.sepia.daemon.internal.proposal.Rollout;
import org.sepia.daemon.internal.status.Health;
import org.sepia.daemon.internal.status.Status;
import org.sepia.daemon.internal.status.StatusFile;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.member.Identity;
import org.sepia.net.internal.peers.LinkState;
import org.sepia.net.internal.peers.PeerLinks;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a daemon does once a second: it takes up a new edition, follows proposals, and writes down
 * how it is. This has its own thread, so that a node that is stuck can be seen to be.
 */
@SuppressWarnings("FutureReturnValueIgnored") // every task is guarded
final class PeriodicTasks implements AutoCloseable {
  static final Duration PERIOD = Duration.ofSeconds(1);

  private static final Logger LOG = LoggerFactory.getLogger(PeriodicTasks.class);

  private final PeerFile peer;
  private final List<Identity> identities;
  private final Clock clock;
  private final EditionArchive archive;
  private final PeerLinks peerLinks;
  private final NodeThread node;
  private final Instant started;
  private final Rollout rollout;
  private final @Nullable ProposalStore proposals;
  private final ScheduledExecutorService executor =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sepia-periodic").build());
  private volatile Optional<String> refusal = Optional.empty();
  private volatile Optional<String> unwritten = Optional.empty();
  private Set<String> logged = Set.of();

  PeriodicTasks(
      PeerFile peer,
      List<Identity> identities,
      Clock clock,
      EditionArchive archive,
      PeerLinks peerLinks,
      NodeThread node) {
    this.peer = peer;
    this.identities = identities;
    this.clock = clock;
    this.archive = archive;
    this.peerLinks = peerLinks;
    this.node = node;
    this.started = clock.instant();
    this.rollout = new Rollout(peerLinks.self(), archive.held());
    this.proposals =
        peer.role() == Role.PRIVACY_PEER
            ? new ProposalStore(peer.state(), archive::held, clock)
            : null;
    if (proposals != null) {
      peerLinks.serve(proposals);
    }
  }

  /** The first refresh is over on return, so a daemon that has started has a status. */
  void start() {
    node.guard(this::refresh);
    long millis = PERIOD.toMillis();
    executor.scheduleWithFixedDelay(
        () -> node.guard(this::refresh), millis, millis, TimeUnit.MILLISECONDS);
  }

  private void refresh() {
    try {
      if (archive.refresh(clock.instant())) {
        Edition latest = archive.held().latest();
        LOG.info(
            "Took up {}, in effect from {}, with the digest {}.",
            latest,
            latest.effective(),
            latest.digest());
      }
      refusal = Optional.empty();
    } catch (IllegalArgumentException | UncheckedIOException e) {
      refusal = Optional.of("The peer keeps the editions it has: " + e.getMessage());
    }
    peerLinks.follow(archive.held());
    List<LinkState> links = peerLinks.links();
    followProposals(links);
    try {
      StatusFile.write(peer.state(), status(links));
      unwritten = Optional.empty();
    } catch (StorageException e) {
      unwritten = Optional.ofNullable(e.getMessage());
    }
    log(links);
  }

  private void followProposals(List<LinkState> links) {
    if (proposals == null) {
      rollout.update(archive.held(), List.of(), links);
    } else {
      proposals.expire();
      rollout.update(archive.held(), proposals.held(), links);
      peerLinks.notifyMembers(rollout::noticesFor);
    }
  }

  /** Logs what has newly gone wrong, apart from what others log. */
  private void log(List<LinkState> links) {
    Set<String> now = new LinkedHashSet<>(own());
    rollout.waiting().forEach(proposal -> now.add(proposal.sentence()));
    for (LinkState link : links) {
      if (link.comparison() != null) {
        now.addAll(link.comparison().conflicts());
        now.addAll(link.comparison().gaps());
        if (link.comparison().hasSkew()) {
          now.add(
              "The clocks of %s and this peer differ; 'sepia status' shows by how much."
                  .formatted(link.member().name()));
        }
      }
    }
    Sets.difference(now, logged).forEach(sentence -> LOG.warn("{}", sentence));
    logged = now;
  }

  private List<String> own() {
    return Stream.of(refusal, unwritten, Health.ofKeys(peer, identities, peerLinks.trust()))
        .flatMap(Optional::stream)
        .toList();
  }

  /** Any thread may ask. */
  List<String> problems() {
    List<String> all = new ArrayList<>(own());
    all.addAll(Health.ofLinks(peer.name(), peerLinks.trust().current(), peerLinks.links()));
    all.addAll(node.problems());
    return all.stream().distinct().toList();
  }

  private Status status(List<LinkState> links) {
    Instant now = clock.instant();
    Editions editions = archive.held();
    return new Status(
        Status.VERSION,
        peer.name(),
        peer.role().toString(),
        editions.latest().name(),
        ProcessHandle.current().pid(),
        Status.time(started),
        Status.time(now),
        Status.Held.of(editions, now),
        rollout.waiting(),
        rollout.behind(),
        links.stream().map(Status.Link::of).toList(),
        problems(),
        node.status());
  }

  @Override
  public void close() {
    executor.shutdown();
    var unused = Uninterruptibles.awaitTerminationUninterruptibly(executor, PERIOD.multipliedBy(5));
  }
}
