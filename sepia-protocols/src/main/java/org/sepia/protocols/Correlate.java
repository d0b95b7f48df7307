package org.sepia.protocols;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.mpc.Engine;
import org.sepia.protocol.Disclosure;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.Option;
import org.sepia.protocol.ResultType;
import org.sepia.protocol.WeightUse;

/**
 * Event correlation, the paper's Figure 2: an event is revealed exactly when at least {@code
 * min-peers} input peers report its key and their weights add up to at least {@code min-weight}.
 * Opens those events, in a random order, and nothing about any other.
 */
public final class Correlate extends EventProtocol<Correlate.Revealed> {
  /** How many input peers must report a key. At 2, a member can probe for guessed keys. */
  public static final Option MIN_PEERS =
      Option.number(
              "min-peers",
              "Reveal a key if this many networks report it.",
              3,
              1,
              Job.MAX_INPUT_PEERS)
          .inLocalRun(2);

  /** The least total weight. */
  public static final Option MIN_WEIGHT =
      Option.number(
          "min-weight",
          "Reveal a key only if its total weight reaches this.",
          1,
          0,
          Long.MAX_VALUE);

  /** Whether a revealed event's total weight is opened. */
  public static final Option WEIGHTS =
      Option.flag("weights", "Reveal each event's total weight.").inLocalRun(1);

  /** Whether a revealed event's reporters are opened. */
  public static final Option REPORTERS =
      Option.flag("reporters", "Reveal which networks reported each event.").inLocalRun(1);

  /** Forces the paper's method. */
  public static final Option PAIRWISE =
      Option.flag("pairwise", "Compare all pairs of keys, even where sorting is cheaper.");

  /** Forces the method that sorts. */
  public static final Option SORTED =
      Option.flag("sorted", "Sort the keys, even where comparing all pairs is cheaper.");

  /** Masks are made ahead of time for at most this many rows, to bound their memory. */
  private static final int MAX_PREPARED = 1 << 15;

  /**
   * A revealed event.
   *
   * @param key its key
   * @param peers how many input peers reported it
   * @param weight its total weight, if the job reveals weights
   * @param reporters who reported it, if the job reveals reporters
   */
  public record Event(
      Key key, int peers, @Nullable Long weight, @Nullable List<String> reporters) {}

  /**
   * The revealed events.
   *
   * @param events heaviest first; then those with more reporters, then by key
   */
  public record Revealed(List<Event> events) {}

  /** The protocol. */
  public Correlate() {}

  @Override
  public String name() {
    return "correlate";
  }

  @Override
  public String description() {
    return "Reveal the events, such as attackers, that enough networks report, and no others.";
  }

  @Override
  public List<Option> options() {
    return List.of(MIN_PEERS, MIN_WEIGHT, WEIGHTS, REPORTERS, PAIRWISE, SORTED);
  }

  @Override
  Events events(Job job) {
    checkArgument(
        job.get(MIN_PEERS) <= job.inputPeers(),
        "min-peers is %s, but there are only %s input peers.",
        job.get(MIN_PEERS),
        job.inputPeers());
    checkArgument(
        !job.isSet(PAIRWISE) || !job.isSet(SORTED), "Choose pairwise or sorted, not both.");
    Optional<Grouping> grouping = FieldEvents.usualGrouping(job);
    if (job.isSet(PAIRWISE)) {
      grouping = Optional.of(new PairwiseGrouping(job));
    } else if (job.isSet(SORTED)) {
      grouping = job.format() == 1 ? Optional.of(new SortedGrouping(job)) : Optional.empty();
    }
    Set<Events.Amount> shown = EnumSet.of(Events.Amount.PEERS);
    if (job.isSet(WEIGHTS)) {
      shown.add(Events.Amount.WEIGHT);
    }
    if (job.isSet(REPORTERS)) {
      shown.add(Events.Amount.REPORTERS);
    }
    return grouping.isPresent()
        ? new FieldEvents(job, grouping.get(), shown, OptionalLong.of(minWeight(job)))
        : new WordEvents(
            job,
            shown,
            minWeight(job),
            (long) job.inputPeers() * job.bounds().length() / job.get(MIN_PEERS));
  }

  @Override
  public OptionalInt defaultMaxEvents(Job job) {
    return job.isSet(PAIRWISE) ? OptionalInt.empty() : super.defaultMaxEvents(job);
  }

  /** Enough reports of weight 1 reach a threshold that is no higher than min-peers. */
  @Override
  public WeightUse weightUse(Job job) {
    if (job.isSet(WEIGHTS)) {
      return WeightUse.REVEALED;
    }
    return job.get(MIN_WEIGHT) > job.get(MIN_PEERS) ? WeightUse.TESTED : WeightUse.IGNORED;
  }

  /** Any threshold above the largest possible total is as good as one just above it. */
  private static long minWeight(Job job) {
    return Math.min(job.get(MIN_WEIGHT), job.maxTotal() + 1);
  }

  @Override
  public void prepare(Job job, Engine engine) {
    long rows = (long) job.inputPeers() * job.bounds().length();
    if (minWeight(job) > 0 && rows <= MAX_PREPARED && events(job) instanceof FieldEvents events) {
      engine.prepareComparisons(events.field(), (int) rows);
    }
  }

  @Override
  public long[] compute(Job job, Inputs inputs) {
    return events(job).openReported(inputs, job.get(MIN_PEERS));
  }

  @Override
  public Revealed read(Job job, List<String> inputPeers, long[] opened) {
    Stream<Event> revealed =
        events(job)
            .read(opened, inputPeers)
            .map(
                row ->
                    new Event(
                        row.key(), requireNonNull(row.peers()), row.weight(), row.reporters()));
    Comparator<Event> heaviest =
        Comparator.comparingLong((Event event) -> Objects.requireNonNullElse(event.weight(), 0L))
            .thenComparingInt(Event::peers)
            .reversed();
    return new Revealed(revealed.sorted(heaviest.thenComparing(Event::key)).toList());
  }

  @Override
  public Optional<ResultType<Revealed>> resultType(Job job) {
    return Optional.of(
        ResultType.rows(
            revealed ->
                revealed.events().stream()
                    .map(e -> new ResultType.Row(e.key(), e.peers(), e.weight(), e.reporters()))
                    .toList()));
  }

  @Override
  public Optional<Disclosure> disclosure(Job job) {
    long minPeers = job.get(MIN_PEERS);
    String result =
        "each key that at least %s input peers reported with a total weight of at least %s, in the clear, with how many reported it. Its total weight is %s, and who reported it is %s. No other key is revealed"
            .formatted(
                minPeers,
                job.get(MIN_WEIGHT),
                job.isSet(WEIGHTS) ? "revealed" : "withheld",
                job.isSet(REPORTERS) ? "revealed" : "withheld");
    String probing =
        minPeers <= 1
            ? "With min-peers 1, a key is revealed even if only one network reported it."
            : String.format(
                Locale.ROOT,
                "%s can submit up to %,d guessed keys a window, and learn which of them anyone else saw.",
                minPeers == 2 ? "A single input peer" : (minPeers - 1) + " input peers together",
                job.bounds().length());
    return Optional.of(
        Disclosure.of(
            result,
            probing,
            job.isSet(WEIGHTS)
                ? "An input peer can subtract its own weight; of two reporters, each learns the other's."
                : "An input peer can vary its own weight to find where min-weight is crossed.",
            "A key that all input peers reported is known to come from each. Published results tell an attacker which of its sources were noticed."));
  }
}
