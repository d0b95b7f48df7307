package org.sepia.daemon.internal.proposal;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.sepia.daemon.internal.status.Health;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.EditionChanges;
import org.sepia.federation.internal.config.FederationDraft;
import org.sepia.federation.internal.config.FederationFile;
import org.sepia.federation.internal.config.Keys;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.TextFiles;
import org.sepia.federation.internal.config.Values;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.member.Member;

/**
 * What installing a federation file would mean for one peer.
 *
 * @param before the peer's edition that it follows, if there is one
 * @param edition as the peer would have it
 * @param text the file as the peer would have it
 * @param addresses the privacy peers that the file and the peer know under different addresses
 * @param isNew whether the peer holds no edition with these terms
 * @param isInstalled whether the peer's federation file says all this already
 */
public record EditionReview(
    PeerFile peer,
    Optional<Edition> before,
    Edition edition,
    String text,
    List<Address> addresses,
    boolean isNew,
    boolean isInstalled) {
  /** A terminal would act on these when somebody prints the file. */
  private static final CharMatcher CONTROLS =
      CharMatcher.javaIsoControl().and(CharMatcher.noneOf("\t\n"));

  /** One privacy peer's address in the peer's own file, and in the new one. */
  public record Address(String privacyPeer, String own, String proposed) {}

  /**
   * Reviews a text, which errors call {@code where}.
   *
   * @param newAddresses whether the peer gives up the addresses that it knows. They are no terms,
   *     so the digest that a member accepts does not cover them
   * @throws IllegalArgumentException if the peer would refuse the file, or could not work under it
   */
  public static EditionReview of(
      PeerFile peer, String where, String text, boolean newAddresses, Consumer<JobTerms> jobCheck) {
    if (CONTROLS.matchesAnyOf(text)) {
      throw new ConfigException(where, "it holds control characters", "have them removed");
    }
    Edition offered = FederationFile.parse(where, text, jobCheck);
    Optional<Editions> held = EditionArchive.usable(peer);
    held.ifPresent(editions -> EditionChanges.check(editions, offered, where));
    checkListed(peer, offered, where);

    List<Address> addresses =
        held.map(editions -> addresses(editions.latest(), offered)).orElse(List.of());
    String own =
        newAddresses || addresses.isEmpty()
            ? text
            : FederationDraft.withAddresses(
                where,
                text,
                addresses.stream().collect(Collectors.toMap(Address::privacyPeer, Address::own)));
    Edition edition =
        own.equals(text)
            ? offered
            : FederationFile.parse(
                where + ", with the addresses that " + peer.name() + " knows", own);
    List<Edition> all = held.map(Editions::all).orElse(List.of());
    return new EditionReview(
        peer,
        Lists.reverse(all).stream().filter(old -> old.number() < edition.number()).findFirst(),
        edition,
        own,
        addresses,
        all.stream().noneMatch(old -> old.digest().equals(edition.digest())),
        isInFile(peer, edition));
  }

  private static void checkListed(PeerFile peer, Edition edition, String where) {
    Membership members = new Membership(new Editions(List.of(edition)), edition.effective());

    Health.ofKeys(peer, Keys.load(peer), members)
        .ifPresent(
            problem -> {
              throw new IllegalArgumentException(where + ": " + problem);
            });
  }

  private static List<Address> addresses(Edition held, Edition offered) {
    List<Address> differing = new ArrayList<>();
    for (Member.PrivacyPeer known : held.members().privacyPeers()) {
      for (Member.PrivacyPeer listed : offered.members().privacyPeers()) {
        Address address =
            new Address(
                known.name(), Values.spell(known.address()), Values.spell(listed.address()));
        if (known.name().equals(listed.name()) && !address.own().equals(address.proposed())) {
          differing.add(address);
        }
      }
    }
    return differing;
  }

  private static boolean isInFile(PeerFile peer, Edition edition) {
    try {
      return FederationFile.read(peer.federation()).equals(edition);
    } catch (ConfigException missingOrDamaged) {
      return false;
    }
  }

  /** The jobs that the edition adds, or whose terms it changes. */
  public List<JobTerms> changedJobs() {
    return edition.jobs().stream()
        .filter(job -> before.filter(old -> old.hasTermsOf(job)).isEmpty())
        .toList();
  }

  /** Installs the edition for each peer of a host. They may share one federation file. */
  public static void install(List<EditionReview> reviews) {
    reviews.forEach(review -> EditionArchive.preserve(review.peer));
    for (EditionReview review : reviews) {
      // The operator may have taken a while, in which another edition was installed.
      EditionArchive.usable(review.peer)
          .ifPresent(
              held ->
                  EditionChanges.check(held, review.edition, review.peer.federation().toString()));
      if (!isInFile(review.peer, review.edition)) {
        TextFiles.replace(review.peer.federation(), review.text);
      }
    }
  }
}
