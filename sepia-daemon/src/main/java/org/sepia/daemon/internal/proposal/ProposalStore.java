package org.sepia.daemon.internal.proposal;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.member.Member;
import org.sepia.net.internal.peers.ProposalHolder;
import org.sepia.net.internal.wire.Proposal;
import org.sepia.net.internal.wire.WireException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The proposals that a privacy peer holds: each member's latest, as {@code
 * STATE/proposals/NAME.proposal}.
 */
public final class ProposalStore implements ProposalHolder {
  private static final Logger LOG = LoggerFactory.getLogger(ProposalStore.class);
  private static final String SUFFIX = ".proposal";
  static final int OFFERS_PER_MINUTE = 10;

  private final Path folder;
  private final Supplier<Editions> editions;
  private final Clock clock;
  private final SortedMap<String, Proposal> byAuthor = new TreeMap<>();
  private final Multiset<String> offers = HashMultiset.create();
  private long minute;

  /** The edition in effect and the latest, as of the last look at the signatures. */
  private List<Edition> checkedUnder = List.of();

  public ProposalStore(Path state, Supplier<Editions> editions, Clock clock) {
    this.folder = folder(state);
    this.editions = editions;
    this.clock = clock;
    stored(state).forEach(proposal -> byAuthor.put(proposal.author(), proposal));
  }

  private static Path folder(Path state) {
    return state.resolve("proposals");
  }

  /** What is on disk, unchecked. The other privacy peers have copies of what cannot be read. */
  static List<Proposal> stored(Path state) {
    List<Proposal> found = new ArrayList<>();
    if (Files.notExists(folder(state))) {
      return found;
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder(state), "*" + SUFFIX)) {
      for (Path file : files) {
        try (InputStream in = Files.newInputStream(file)) {
          Proposal proposal = Proposal.decode(in.readNBytes(Proposal.MAX_BYTES));
          if (file.getFileName().toString().equals(proposal.author() + SUFFIX)
              && found.size() < Proposal.MAX_HELD) {
            found.add(proposal);
          }
        } catch (WireException e) {
          LOG.warn("{} is damaged or from a later release, and is ignored.", file);
        }
      }
    } catch (IOException e) {
      LOG.warn("The proposals in {} cannot be read ({}).", folder(state), e.toString());
    }
    return found;
  }

  @Override
  public synchronized Optional<String> take(Member from, Proposal proposal) {
    Optional<String> refusal = refusal(from, proposal);
    if (refusal.isPresent()) {
      return refusal;
    }
    try {
      PrivateFiles.write(
          PrivateFiles.folder(folder).resolve(from.name() + SUFFIX), proposal.bytes());
    } catch (StorageException e) {
      LOG.warn("{}", e.getMessage());
      return Optional.of("it cannot be stored there");
    }
    byAuthor.put(from.name(), proposal);
    LOG.info(
        "Holding {}'s proposal of edition {}, with the digest {}.",
        from.name(),
        proposal.edition(),
        proposal.digest());
    return Optional.empty();
  }

  private Optional<String> refusal(Member from, Proposal proposal) {
    Instant now = clock.instant();
    if (now.getEpochSecond() / 60 != minute) {
      minute = now.getEpochSecond() / 60;
      offers.clear();
    }
    if (offers.add(from.name(), 1) >= OFFERS_PER_MINUTE) {
      return Optional.of("a member may propose %d times a minute".formatted(OFFERS_PER_MINUTE));
    } else if (!proposal.author().equals(from.name())) {
      // Or anybody could put a member's earlier proposal in the place of its latest.
      return Optional.of("only its author may hand it in");
    } else if (byAuthor.size() >= Proposal.MAX_HELD && !byAuthor.containsKey(from.name())) {
      return Optional.of("it already holds those of " + String.join(", ", byAuthor.keySet()));
    }
    Editions held = editions.get();
    return ProposalRules.fault(proposal, held, now)
        .or(() -> ProposalRules.obsolescence(proposal, held.latest(), now));
  }

  @Override
  public synchronized List<Proposal> held() {
    return List.copyOf(byAuthor.values());
  }

  /** Deletes the proposals that time or an edition has overtaken. */
  public synchronized void expire() {
    Instant now = clock.instant();
    Editions held = editions.get();
    List<Edition> basis = List.of(held.atOrLatest(now), held.latest());
    for (Proposal proposal : held()) {
      // An edition may replace its own author's key, and late members still know the old one.
      boolean recheck =
          !basis.equals(checkedUnder) && !proposal.digest().equals(held.latest().digest());
      if (ProposalRules.obsolescence(proposal, held.latest(), now).isPresent()
          || (recheck && ProposalRules.fault(proposal, held, now).isPresent())) {
        drop(proposal);
      }
    }
    checkedUnder = basis;
  }

  private void drop(Proposal proposal) {
    byAuthor.remove(proposal.author());
    LOG.info("{}'s proposal of edition {} has lapsed.", proposal.author(), proposal.edition());
    try {
      Files.deleteIfExists(folder.resolve(proposal.author() + SUFFIX));
    } catch (IOException e) {
      LOG.warn("It cannot be deleted from {} ({}).", folder, e.toString());
    }
  }
}
