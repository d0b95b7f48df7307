package org.sepia.federation.internal.config;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.math.LongMath;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.member.Member;

/** How editions differ, and which may follow which. */
public final class EditionChanges {
  private static final int KEYS_NAMED = 8;

  /** A term that differs; it is null in an edition that lacks it. */
  public record Change(String key, @Nullable String before, @Nullable String after) {}

  private EditionChanges() {}

  /** The terms that differ, by key. A job's layout is named only if nothing else explains it. */
  public static List<Change> changes(Map<String, String> before, Map<String, String> after) {
    List<Change> all = new ArrayList<>();
    for (String key : new TreeSet<>(Sets.union(before.keySet(), after.keySet()))) {
      Change change = new Change(key, before.get(key), after.get(key));
      if (!Objects.equals(change.before(), change.after())) {
        all.add(change);
      }
    }
    List<Change> written =
        all.stream().filter(change -> !change.key().matches("jobs\\.[^.]+\\.layout")).toList();
    return written.isEmpty() ? all : written;
  }

  /**
   * Checks that a member which holds some editions may take up another, or the latest again.
   *
   * @param where the file of the new one
   */
  public static void check(Editions held, Edition next, String where) {
    Edition last = held.latest();
    if (!next.name().equals(last.name())) {
      throw new ConfigException(
          where,
          "this is the federation " + next.name() + ", not " + last.name(),
          "install the right file; another federation needs its own folder");
    }
    if (next.number() < last.number()) {
      throw new ConfigException(
          where,
          "this is edition " + next.number() + ", and edition " + last.number() + " is held",
          "install the latest; to go back, issue the old terms under a higher number");
    }
    if (next.number() == last.number()) {
      if (!next.digest().equals(last.digest())) {
        throw new ConfigException(
            where,
            "edition "
                + last.number()
                + " is already held, with other terms for "
                + keys(last, next),
            "restore the file, or make it a new edition with 'sepia federation next'");
      }
      return;
    }
    checkNames(held, next, where);
    Instant start = next.effective();
    for (Edition old : List.of(last, held.at(start.minusNanos(1)).orElse(last))) {
      if (!old.timing().windowOf(start).equals(start)) {
        throw new ConfigException(
            where,
            "it takes effect at %s, within a window of edition %s".formatted(start, old.number()),
            "set effective to the start of a window of both, such as "
                + commonStart(start, old.timing().window(), next.timing().window()));
      }
    }
  }

  /**
   * Messages go by name, over a link that the certificate of any trusted edition may have opened.
   * If a name changed hands, its new owner could be sent the old one's shares, and add them to its
   * own.
   */
  private static void checkNames(Editions held, Edition next, String where) {
    Set<String> seen = new HashSet<>();
    Map<String, Member> members = Maps.uniqueIndex(Membership.members(next), Member::name);
    for (Edition old : Lists.reverse(held.all())) {
      for (Member before : Membership.members(old)) {
        String name = before.name();
        Member after = members.get(name);
        if (seen.add(name)
            && after != null
            && !after.certificate().equals(before.certificate())
            && !next.organisation(name).equalsIgnoreCase(old.organisation(name))) {
          throw new ConfigException(
              where,
              "%s has another key and organisation than in edition %s, so %s could be sent what is meant for %s"
                  .formatted(name, old.number(), next.organisation(name), old.organisation(name)),
              "give the new member a name of its own");
        }
      }
    }
  }

  /** The first instant from this one on at which windows of both lengths start. */
  static Instant commonStart(Instant earliest, Duration one, Duration other) {
    long step =
        one.toSeconds() / LongMath.gcd(one.toSeconds(), other.toSeconds()) * other.toSeconds();
    long seconds = earliest.getEpochSecond() + Integer.signum(earliest.getNano());
    return Instant.ofEpochSecond(seconds + Math.floorMod(-seconds, step));
  }

  private static String keys(Edition one, Edition other) {
    List<String> keys = changes(one.terms(), other.terms()).stream().map(Change::key).toList();
    return keys.size() <= KEYS_NAMED
        ? String.join(", ", keys)
        : String.join(", ", keys.subList(0, KEYS_NAMED))
            + " and "
            + (keys.size() - KEYS_NAMED)
            + " more";
  }
}
