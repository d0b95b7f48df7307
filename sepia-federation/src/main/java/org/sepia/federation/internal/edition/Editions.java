package org.sepia.federation.internal.edition;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The editions that one member holds. A window is governed by the highest-numbered edition that is
 * in effect at its start. Immutable.
 */
public final class Editions {
  private final List<Edition> all;

  /** From at least one edition, each with its own number. */
  public Editions(Collection<Edition> editions) {
    checkArgument(!editions.isEmpty(), "There is no edition.");
    all = editions.stream().sorted(Comparator.comparingInt(Edition::number)).toList();
  }

  /** Oldest first. */
  public List<Edition> all() {
    return all;
  }

  /** The highest-numbered, which may not be in effect yet. */
  public Edition latest() {
    return all.get(all.size() - 1);
  }

  /** The one in effect at an instant; there is none before the first. */
  public Optional<Edition> at(Instant time) {
    return Lists.reverse(all).stream().filter(e -> !e.effective().isAfter(time)).findFirst();
  }

  /** The one in effect at an instant, or the latest if none is yet. */
  public Edition atOrLatest(Instant time) {
    return at(time).orElseGet(this::latest);
  }

  /** The batch of this name, if these editions have exactly that. */
  public Optional<Batch> find(BatchId id) {
    return at(id.start())
        .filter(edition -> edition.digest().equals(id.edition()))
        .filter(edition -> edition.timing().windowOf(id.start()).equals(id.start()))
        .filter(edition -> edition.data().contains(id.data()))
        .map(edition -> new Batch(edition, id.data(), id.start()));
  }

  /** The batches whose windows end after one instant and no later than another, oldest first. */
  public List<Batch> ending(Instant after, Instant until) {
    List<Batch> batches = new ArrayList<>();
    for (Edition edition : all) {
      Timing timing = edition.timing();
      Instant start = timing.windowOf(Comparators.max(after, edition.effective()));
      for (; !start.plus(timing.window()).isAfter(until); start = start.plus(timing.window())) {
        if (at(start).filter(edition::equals).isPresent()) {
          for (String data : edition.data()) {
            batches.add(new Batch(edition, data, start));
          }
        } else if (!start.isBefore(edition.effective())) {
          break; // superseded
        }
      }
    }
    batches.sort(Comparator.comparing(Batch::start));
    return batches;
  }
}
