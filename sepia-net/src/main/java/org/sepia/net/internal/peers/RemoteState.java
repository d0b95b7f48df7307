package org.sepia.net.internal.peers;

import com.google.common.base.Ascii;
import com.google.common.collect.EvictingQueue;
import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import com.google.common.math.LongMath;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.EditionChanges;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.net.internal.wire.EditionNotice;
import org.sepia.net.internal.wire.WireMessage;

/** What the other end of one link has said of its clock and its editions. */
final class RemoteState {
  private static final int SAMPLES = 3;
  private static final int KEYS_SHOWN = 8;
  private static final int CHARS_SHOWN = 80;

  /** Terms are large and a claim to other editions is small, so a member must not set the pace. */
  private static final Duration BETWEEN_RETELLINGS = Duration.ofSeconds(5);

  private final String name;
  private final Queue<Long> skews = EvictingQueue.create(SAMPLES);
  private Map<Integer, HashCode> theirs = Map.of();

  /** By this side's edition: those whose terms were sent, and where the other side's differ. */
  private final Set<HashCode> told = new HashSet<>();

  private final Map<HashCode, String> differences = new HashMap<>();

  private int latestFormat = 1;
  private List<EditionNotice> notices = List.of();
  private boolean owesRetelling;
  private Instant lastRetelling = Instant.EPOCH;

  RemoteState(String name) {
    this.name = name;
  }

  synchronized void heard(WireMessage.Introduction introduction, Instant now) {
    skews.add(LongMath.saturatedSubtract(introduction.clock().toEpochMilli(), now.toEpochMilli()));
    latestFormat = introduction.latestFormat();
    Map<Integer, HashCode> held = Maps.filterKeys(introduction.editions(), number -> number > 0);
    if (!theirs.equals(held)) {
      theirs = held;
      owesRetelling = !told.isEmpty();
      differences.clear();
    }
    if (owesRetelling
        && Duration.between(lastRetelling, now).abs().compareTo(BETWEEN_RETELLINGS) >= 0) {
      owesRetelling = false;
      lastRetelling = now;
      told.clear();
    }
  }

  /** Whether the other end is later than release 1.0.0. */
  synchronized boolean knowsProposals() {
    return latestFormat > 1;
  }

  synchronized void heardNotices(List<EditionNotice> latest) {
    notices = latest;
  }

  /** The editions in dispute whose terms the other end has yet to be sent. */
  synchronized List<Edition> toTell(Editions mine) {
    return disputed(mine).stream().filter(edition -> told.add(edition.digest())).toList();
  }

  /** Makes sure that they are sent again, since the other end forgets them when editions change. */
  synchronized void editionsChanged() {
    told.clear();
  }

  synchronized List<Edition> disputed(Editions mine) {
    return mine.all().stream()
        .filter(e -> !theirs.getOrDefault(e.number(), e.digest()).equals(e.digest()))
        .toList();
  }

  synchronized void heardTerms(Edition mine, Map<String, String> terms) {
    List<EditionChanges.Change> named =
        EditionChanges.changes(
            Maps.filterKeys(mine.terms(), Edition::isBinding),
            Maps.filterKeys(terms, Edition::isBinding));
    String shown =
        named.stream()
            .limit(KEYS_SHOWN)
            .map(
                change ->
                    "%s (here %s, there %s)"
                        .formatted(show(change.key()), show(change.before()), show(change.after())))
            .collect(Collectors.joining(", "));
    int more = named.size() - KEYS_SHOWN;
    differences.put(mine.digest(), " in " + shown + (more > 0 ? " and " + more + " more" : ""));
  }

  private static String show(@Nullable String text) {
    return text == null ? "absent" : Ascii.truncate(text, CHARS_SHOWN, "...");
  }

  /** Whether it is known where each edition in dispute differs. */
  synchronized boolean isComplete(Editions mine) {
    return disputed(mine).stream().allMatch(edition -> differences.containsKey(edition.digest()));
  }

  synchronized Comparison compare(Editions mine) {
    List<String> conflicts = new ArrayList<>();
    for (Edition edition : disputed(mine)) {
      conflicts.add(
          "Edition %d at %s differs from this peer's%s; agree on one file and install it at both."
              .formatted(edition.number(), name, differences.getOrDefault(edition.digest(), "")));
    }
    int here = mine.latest().number();
    int there = theirs.keySet().stream().max(Integer::compare).orElse(0);
    List<String> gaps = new ArrayList<>();
    if (there > here) {
      gaps.add(
          "%s holds edition %d, and this peer only edition %d; run 'sepia federation fetch', or ask for the new federation file."
              .formatted(name, there, here));
    } else if (latestFormat < mine.latest().format()) {
      gaps.add(
          "%s is too old for edition %d, which is in format %d and in effect from %s; it must upgrade SEPIA and install the federation file."
              .formatted(name, here, mine.latest().format(), mine.latest().effective()));
    } else if (there < here) {
      gaps.add(
          "%s does not hold edition %d, in effect from %s; %s."
              .formatted(
                  name,
                  here,
                  mine.latest().effective(),
                  knowsProposals()
                      ? "it has yet to run 'sepia federation fetch'"
                      : "it runs release 1.0.0, so send it the federation file"));
    }
    // A delay only ever makes the other clock look behind, so the largest sample is the best.
    return new Comparison(
        Collections.max(skews),
        latestFormat,
        Map.copyOf(theirs),
        disputed(mine).stream().map(Edition::number).toList(),
        conflicts,
        gaps,
        notices);
  }
}
