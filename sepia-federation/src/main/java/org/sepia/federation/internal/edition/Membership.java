package org.sepia.federation.internal.edition;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import java.security.cert.Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.sepia.federation.internal.member.Member;

/**
 * Who is a member at one instant: everybody in the edition in effect and in future ones, and
 * everybody in a past one until its last shares expire. A certificate that the edition in effect
 * has replaced gets no such grace, since it may have been stolen. Immutable.
 */
public final class Membership {
  private final Editions editions;
  private final Edition current;
  private final Map<Certificate, Member> byCertificate = new HashMap<>();
  private final ListMultimap<String, Member> byName =
      MultimapBuilder.treeKeys().arrayListValues().build();

  public Membership(Editions editions, Instant now) {
    this.editions = editions;
    this.current = editions.at(now).orElse(editions.all().get(0));
    members(current).forEach(this::admit);
    Instant superseded = current.effective();
    for (Edition past : Lists.reverse(editions.all())) {
      if (past.number() < current.number() && past.effective().isBefore(superseded)) {
        if (now.isBefore(superseded.plus(past.timing().keepShares()))) {
          members(past).stream().filter(m -> !byName.containsKey(m.name())).forEach(this::admit);
        }
        superseded = past.effective();
      }
    }
    for (Edition future : editions.all()) {
      if (future.number() > current.number()) {
        members(future).forEach(this::admit);
      }
    }
  }

  /** Everybody in an edition. */
  public static List<Member> members(Edition edition) {
    List<Member> all = new ArrayList<>(edition.members().privacyPeers());
    all.addAll(edition.members().inputPeers());
    return all;
  }

  private void admit(Member member) {
    Member first = byCertificate.computeIfAbsent(member.certificate(), unused -> member);
    if (first.name().equals(member.name()) && !byName.containsEntry(member.name(), member)) {
      byName.put(member.name(), member);
    }
  }

  public Editions editions() {
    return editions;
  }

  /** The edition in effect or, before any is, the first. */
  public Edition current() {
    return current;
  }

  public Optional<Member> member(Certificate certificate) {
    return Optional.ofNullable(byCertificate.get(certificate));
  }

  /** Each trusted certificate and address of a member, that of the edition in effect first. */
  public List<Member> entries(String name) {
    return List.copyOf(byName.get(name));
  }

  /** Each member once, by name. */
  public List<Member> everybody() {
    return byName.keySet().stream().map(name -> byName.get(name).get(0)).toList();
  }

  public List<String> privacyPeers() {
    return everybody().stream()
        .filter(Member.PrivacyPeer.class::isInstance)
        .map(Member::name)
        .toList();
  }

  /** Whether a member that was let in earlier still has its name, role and certificate. */
  public boolean includes(Member member) {
    return member(member.certificate())
        .filter(now -> now.name().equals(member.name()) && now.getClass().equals(member.getClass()))
        .isPresent();
  }
}
