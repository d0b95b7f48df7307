package org.sepia.results.internal.outputs;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.sepia.daemon.internal.Backoff;
import org.sepia.results.internal.sightings.SightingStore;
import org.sepia.results.internal.sightings.TypedKey;
import org.sepia.results.internal.store.Problems;

/**
 * Keeps one output of keys up to date with the sightings. A key expires by the window that revealed
 * it and not by when that result came, so a past window that is replayed lists nothing anew.
 */
final class KeyList {
  private final Output.Keys settings;
  private final SightingStore sightings;
  private final Problems problems;
  private final Backoff backoff = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));
  private Instant due = Instant.MIN;

  KeyList(Output.Keys settings, SightingStore sightings, Problems problems) {
    this.problems = problems;
    this.settings = settings;
    this.sightings = sightings;
  }

  /** Notes a result. One that has expired changes only totals, which can wait for the next. */
  void revealed(Instant windowEnd, Instant now) {
    if (windowEnd.plus(settings.expiry()).isAfter(now)) {
      due = Instant.MIN;
    }
  }

  /** Writes the list if it is out of date. */
  void refresh(Publisher publisher, Instant now) {
    if (now.isBefore(due) || !backoff.isDue(now)) {
      return;
    }
    if (problems.attempt("output " + settings.name(), () -> write(publisher, now))) {
      backoff.reset();
    } else {
      backoff.tried(now);
    }
  }

  private void write(Publisher publisher, Instant now) {
    Set<String> names = new HashSet<>();
    List<KeyListFormat.Listed> keys =
        sightings
            .recent(settings.jobs(), settings.minPeers(), now.minus(settings.expiry()), now)
            .flatMap(recent -> listed(recent).stream())
            .filter(key -> names.add(key.name()))
            .limit(settings.maxEntries())
            .toList();
    settings.format().write(keys, publisher, now);
    // A list without a next expiry is still written now and then, in case its file was deleted.
    due =
        keys.stream()
            .map(KeyListFormat.Listed::expires)
            .reduce(now.plus(Duration.ofHours(1)), Comparators::min);
  }

  private Optional<KeyListFormat.Listed> listed(SightingStore.Recent recent) {
    TypedKey key = TypedKey.of(recent.sighting().key());
    Instant expires = recent.since().plus(settings.expiry());
    return settings
        .format()
        .entry(recent.sighting(), key)
        .filter(name -> settings.safeguards().permit(key))
        .map(name -> new KeyListFormat.Listed(name, recent.sighting(), key, expires));
  }
}
