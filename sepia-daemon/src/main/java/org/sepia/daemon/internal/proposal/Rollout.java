package org.sepia.daemon.internal.proposal;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import com.google.common.hash.HashCode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sepia.daemon.internal.status.Status;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.member.Member;
import org.sepia.net.internal.peers.Comparison;
import org.sepia.net.internal.peers.LinkState;
import org.sepia.net.internal.wire.EditionNotice;
import org.sepia.net.internal.wire.Proposal;

/** What a daemon knows of proposals that wait, and of who has installed what. For one thread. */
public final class Rollout {
  private final Member self;

  /** The editions with which each member was last linked. */
  private final Map<String, Collection<HashCode>> seen = new HashMap<>();

  private final ListMultimap<String, EditionNotice> byPrivacyPeer =
      MultimapBuilder.treeKeys().arrayListValues().build();
  private Editions editions;
  private List<Proposal> proposals = List.of();

  public Rollout(Member self, Editions editions) {
    this.self = self;
    this.editions = editions;
  }

  /** Takes in how things stand, with the proposals that this peer holds itself. */
  public void update(Editions held, List<Proposal> own, List<LinkState> links) {
    editions = held;
    proposals = own;
    seen.put(self.name(), held.all().stream().map(Edition::digest).toList());
    byPrivacyPeer.clear();
    for (LinkState link : links) {
      Comparison comparison = link.comparison();
      if (comparison != null) {
        seen.put(link.member().name(), comparison.held().values());
        byPrivacyPeer.putAll(link.member().name(), comparison.notices());
      }
    }
    if (self instanceof Member.PrivacyPeer) {
      byPrivacyPeer.putAll(self.name(), ownNotices());
    }
  }

  /** Those of the proposals, in their order, and then that of the latest edition. */
  private List<EditionNotice> ownNotices() {
    List<EditionNotice> notices = new ArrayList<>();
    for (Proposal each : proposals) {
      notices.add(
          new EditionNotice(
              each.edition(),
              each.digest(),
              each.effective(),
              each.author(),
              each.proposed(),
              unseen(each.digest()).filter(each::names).toList()));
    }
    Edition latest = editions.latest();
    notices.add(
        new EditionNotice(
            latest.number(),
            latest.digest(),
            latest.effective(),
            "",
            Instant.EPOCH,
            unseen(latest.digest()).toList()));
    return notices;
  }

  private Stream<String> members() {
    return Membership.members(editions.latest()).stream().map(Member::name);
  }

  private Stream<String> unseen(HashCode digest) {
    return members().filter(name -> !seen.getOrDefault(name, Set.of()).contains(digest));
  }

  /** What this peer has to tell a member. It hears of no proposal that removes it. */
  public List<EditionNotice> noticesFor(String member) {
    List<EditionNotice> own = byPrivacyPeer.get(self.name());
    return IntStream.range(0, own.size())
        .filter(i -> i == proposals.size() || proposals.get(i).names(member))
        .mapToObj(own::get)
        .toList();
  }

  /** The proposals that privacy peers say they hold, and that this peer has not installed. */
  public List<Status.Proposed> waiting() {
    Edition latest = editions.latest();
    Set<String> members = members().collect(Collectors.toSet());
    SetMultimap<Status.Proposed, String> holders = LinkedHashMultimap.create();
    byPrivacyPeer.forEach(
        (holder, notice) -> {
          if (members.contains(notice.author())
              && notice.edition() >= latest.number()
              && !notice.digest().equals(latest.digest())
              && !isSuperseded(notice)) {
            holders.put(
                new Status.Proposed(
                    notice.edition(),
                    Status.time(notice.effective()),
                    notice.digest().toString(),
                    notice.author(),
                    List.of()),
                holder);
          }
        });
    return holders.asMap().entrySet().stream()
        .map(entry -> entry.getKey().withHolders(entry.getValue()))
        .toList();
  }

  /** One privacy peer may have missed the later proposal, and t may invent one. */
  private boolean isSuperseded(EditionNotice notice) {
    return byPrivacyPeer.entries().stream()
            .filter(
                other ->
                    other.getValue().author().equals(notice.author())
                        && other.getValue().proposed().isAfter(notice.proposed()))
            .map(Map.Entry::getKey)
            .distinct()
            .count()
        > editions.latest().members().threshold();
  }

  /** Who has not been seen with the newest edition, be that installed here or proposed. */
  public Status.Behind behind() {
    int number = editions.latest().number();
    HashCode digest = editions.latest().digest();
    for (Status.Proposed proposal : waiting()) {
      if (proposal.edition() > number) {
        number = proposal.edition();
        digest = HashCode.fromString(proposal.digest());
      }
    }
    return new Status.Behind(number, behind(digest));
  }

  /** An input peer has no link with other input peers, so it goes by what the privacy peers say. */
  private List<String> behind(HashCode digest) {
    Predicate<EditionNotice> concerned = notice -> notice.digest().equals(digest);
    List<EditionNotice> own = byPrivacyPeer.get(self.name()).stream().filter(concerned).toList();
    List<EditionNotice> reports =
        own.isEmpty() ? byPrivacyPeer.values().stream().filter(concerned).toList() : own;
    return unseen(digest)
        .filter(
            name ->
                name.equals(self.name())
                    || (reports.isEmpty()
                        ? editions.latest().privacyPeers().contains(name)
                        : reports.stream().allMatch(report -> report.behind().contains(name))))
        .toList();
  }
}
