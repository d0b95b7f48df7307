package org.sepia.federation.internal.edition;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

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
    return all.stream()
        .filter(edition -> edition.digest().equals(id.edition()))
        .filter(
            edition ->
                edition
                    .group(id.data())
                    .filter(group -> group.timetable().hasStart(id.start()))
                    .isPresent())
        .map(edition -> new Batch(edition, id.data(), id.start()))
        .filter(this::governs)
        .findAny();
  }

  private boolean governs(Batch batch) {
    return at(batch.governed()).filter(batch.edition()::equals).isPresent();
  }

  /**
   * The batches that fall due after one instant and no later than another, in that order. Questions
   * are not among them.
   */
  public List<Batch> ending(Instant after, Instant until) {
    List<Batch> batches = new ArrayList<>();
    for (Edition edition : all) {
      for (JobGroup group : edition.groups()) {
        if (group.kind() != JobGroup.Kind.QUESTION) {
          group
              .timetable()
              .dueAfter(Comparators.max(after, edition.effective()))
              .map(start -> new Batch(edition, group.name(), start))
              .dropWhile(batch -> batch.governed().isBefore(edition.effective()))
              .takeWhile(batch -> !batch.due().isAfter(until) && governs(batch))
              .forEach(batches::add);
        }
      }
    }
    batches.sort(Comparator.comparing(Batch::due));
    return batches;
  }

  /** The longest time that any batch has from falling due until some moment of its own. */
  public Duration longest(Function<Batch, Instant> moment) {
    return all.stream()
        .flatMap(
            edition ->
                edition.groups().stream()
                    .map(group -> new Batch(edition, group.name(), edition.effective())))
        .map(batch -> Duration.between(batch.due(), moment.apply(batch)))
        .reduce(Duration.ZERO, Comparators::max);
  }
}
