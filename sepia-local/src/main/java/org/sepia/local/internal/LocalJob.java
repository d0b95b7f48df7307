package org.sepia.local.internal;

import com.google.common.hash.Hashing;
import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.inputpeer.internal.summary.Summary;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.Noise;
import org.sepia.protocol.Option;
import org.sepia.protocol.Protocol;

/** A job fitted to inputs that one person holds, with those inputs under their peers' names. */
public record LocalJob(Job job, Map<String, Input> inputs) {
  /** The bounds of a job with noise, unless the user gives others. */
  private static final long NOISY_MAX = (1L << 48) - 1;

  private static final int NOISY_EVENTS = 1 << 18;

  /** The bounds that the user gave; the others are fitted. */
  public record Limits(
      @Nullable Integer maxEvents, @Nullable Long maxValue, @Nullable Long minValue) {}

  /**
   * The job with a hash key made from all the inputs' keys, in any order. A run can be repeated,
   * and yet keys that were chosen to collide change the function that they were chosen against.
   */
  public Job keyedByInputs() {
    long high = 0;
    long low = 0;
    for (Input input : inputs.values()) {
      for (Key key : input.kind() == Input.Kind.EVENTS ? input.events().keySet() : Set.<Key>of()) {
        ByteBuffer hash =
            ByteBuffer.wrap(Hashing.sha256().hashBytes(key.value().toByteArray()).asBytes());
        high += hash.getLong();
        low += hash.getLong();
      }
    }
    return job.withHashKey(ByteBuffer.allocate(16).putLong(high).putLong(low).array());
  }

  /**
   * A job that this protocol can compute within so many bytes of heap. It clips only if a limit
   * cuts into some input.
   *
   * @param terms sets everything but the bounds
   * @throws BadInputException if a value or the job is too large
   * @throws IllegalArgumentException if the protocol refuses the job for another reason
   */
  public static LocalJob fit(
      Protocol<?> protocol,
      Map<InputFile, Summary> summaries,
      Limits limits,
      UnaryOperator<Job> terms,
      long heap)
      throws BadInputException {
    return fit(protocol, summaries.size(), summaries, limits, terms, heap);
  }

  /** The same, from the summaries of some of so many peers. More can only make the job larger. */
  private static LocalJob fit(
      Protocol<?> protocol,
      int peers,
      Map<InputFile, Summary> summaries,
      Limits limits,
      UnaryOperator<Job> terms,
      long heap)
      throws BadInputException {
    Map<String, Input> inputs = new LinkedHashMap<>();
    summaries.forEach((file, summary) -> inputs.put(file.name(), summary.input()));
    List<String> labels = summaries.values().iterator().next().labels();
    Bounds fitted = Bounds.fitting(inputs.values());
    Job draft = terms.apply(Job.of(peers, fitted));
    if (Noise.of(draft).isPresent()) {
      return withNoise(protocol, draft, summaries, limits, terms, heap);
    }
    long max = scaled(limits.maxValue(), fitted.decimals(), fitted.max());
    Job job =
        withQuestion(
            protocol, job(peers, inputs, bounds(fitted, labels, limits, max), terms), summaries);
    Layout layout;
    try {
      layout = new Layout(protocol, job);
    } catch (IllegalArgumentException refusal) {
      if (fitted.min() < 0 || fitted.decimals() > 0) {
        throw new IllegalArgumentException(
            refusal.getMessage()
                + " The inputs are from %s to %s; --decimals, --min-value and --max-value narrow that."
                    .formatted(
                        BigDecimal.valueOf(fitted.min(), fitted.decimals()).toPlainString(),
                        BigDecimal.valueOf(fitted.max(), fitted.decimals()).toPlainString()),
            refusal);
      }
      if (limits.maxValue() == null
          && limits.minValue() == null
          && computes(protocol, job(peers, inputs, bounds(fitted, labels, limits, 1), terms))) {
        throw tooLarge(summaries, refusal);
      }
      throw refusal;
    }
    Heap.check(layout, inputs.values(), heap);
    return new LocalJob(job, inputs);
  }

  /** Nothing but the noisy values may depend on the data, so no bound is fitted to it. */
  private static LocalJob withNoise(
      Protocol<?> protocol,
      Job draft,
      Map<InputFile, Summary> summaries,
      Limits limits,
      UnaryOperator<Job> terms,
      long heap)
      throws BadInputException {
    Bounds shape = draft.bounds();
    Bounds usual =
        shape.kind() == Input.Kind.VECTOR
            ? Bounds.vector(shape.length(), NOISY_MAX)
            : Bounds.events(
                NOISY_EVENTS,
                NOISY_MAX,
                new KeyFormat(EnumSet.allOf(Key.Kind.class), Byte.SIZE * Key.MAX_BYTES));
    List<String> labels = summaries.values().iterator().next().labels();
    Bounds bounds = bounds(usual, labels, limits, scaled(limits.maxValue(), 0, NOISY_MAX));
    Job job = terms.apply(Job.of(draft.inputPeers(), bounds).withMinInputs(2));
    Map<String, Input> inputs = new LinkedHashMap<>();
    for (Map.Entry<InputFile, Summary> entry : summaries.entrySet()) {
      if (entry.getValue().shed()) {
        throw new BadInputException(
            entry.getKey().path().toString(),
            "it has more hosts or keys than there is room for, and a result with noise cannot say so",
            "summarise less at once, or give Java more with -Xmx");
      }
      inputs.put(entry.getKey().name(), entry.getValue().input());
    }
    Heap.check(new Layout(protocol, job), inputs.values(), heap);
    return new LocalJob(job, inputs);
  }

  /**
   * Cuts each large table down as it is read, and refuses a job that it alone makes too large, so
   * that the other files need not be read first. The arguments are as for {@link #fit}.
   */
  public static InputFiles.Reducer reducer(
      Protocol<?> protocol, int peers, Limits limits, UnaryOperator<Job> terms, long heap) {
    return (file, table) -> {
      boolean noisy = Noise.of(terms.apply(Job.of(peers, Bounds.vector(1, 1)))).isPresent();
      Summary reduced = noisy ? table : heaviest(file, table, limits.maxEvents(), heap);
      var unused = fit(protocol, peers, Map.of(file, reduced), limits, terms, heap);
      return reduced;
    };
  }

  /** One event more is kept than the job takes, so that the job still clips and says so. */
  private static Summary heaviest(
      InputFile file, Summary table, @Nullable Integer maxEvents, long heap)
      throws BadInputException {
    Input input = table.input();
    if (maxEvents != null && maxEvents < input.size()) {
      KeyFormat all = KeyFormat.fitting(input.events().keySet());
      Input kept = Bounds.events(maxEvents + 1, Long.MAX_VALUE, all).clip(input);
      return new Summary(kept, table.labels(), table.warnings(), true);
    }
    if (table.shed()) {
      throw new BadInputException(
          file.path().toString(),
          "it has more different keys than there is room for in a heap of %s MiB"
              .formatted(heap >> 20),
          "keep the heaviest with %s, or set SEPIA_JAVA_OPTS=-Xmx%sm or more"
              .formatted(
                  maxEvents == null ? "--max-events 1000" : "a lower --max-events", heap >> 18));
    }
    return table;
  }

  private static Bounds bounds(Bounds fitted, List<String> labels, Limits limits, long max) {
    if (fitted.kind() == Input.Kind.EVENTS) {
      int events = Objects.requireNonNullElse(limits.maxEvents(), fitted.length());
      return Bounds.events(events, max, fitted.keyFormat());
    }
    long min = scaled(limits.minValue(), fitted.decimals(), fitted.min());
    long most = Math.max(min, max);
    return (labels.isEmpty() ? Bounds.vector(fitted.length(), most) : Bounds.vector(labels, most))
        .withMin(min)
        .withDecimals(fitted.decimals());
  }

  private static long scaled(@Nullable Long given, int decimals, long fitted) {
    return given == null ? fitted : LongMath.saturatedMultiply(given, LongMath.pow(10, decimals));
  }

  private static Job job(
      int peers, Map<String, Input> inputs, Bounds bounds, UnaryOperator<Job> terms) {
    boolean cuts = !inputs.values().stream().allMatch(bounds::admits);
    return terms.apply(Job.of(peers, bounds).withMinInputs(2).withClipping(cuts));
  }

  /** A question is never clipped, and its answer need be no longer than it is. */
  private static Job withQuestion(Protocol<?> protocol, Job job, Map<InputFile, Summary> summaries)
      throws BadInputException {
    Option size = protocol.questionSize().orElse(null);
    if (size == null) {
      return job;
    }
    Map.Entry<InputFile, Summary> first = summaries.entrySet().iterator().next();
    int keys = summaries.size() < job.inputPeers() ? 1 : first.getValue().input().size();
    long most = Math.min(job.get(size), job.bounds().length());
    if (keys > most) {
      throw new BadInputException(
          first.getKey().path().toString(),
          "the question has more than " + most + " keys",
          "raise --" + (most == job.get(size) ? size.name() : "max-events"));
    }
    return job.with(size, Math.max(1, keys));
  }

  private static boolean computes(Protocol<?> protocol, Job job) {
    try {
      return new Layout(protocol, job).size() > 0;
    } catch (IllegalArgumentException refusal) {
      return false;
    }
  }

  /** The bound came from the largest value, so that is the place to look at. */
  private static BadInputException tooLarge(
      Map<InputFile, Summary> summaries, IllegalArgumentException refusal) {
    Map.Entry<InputFile, Summary> largest =
        Collections.max(
            summaries.entrySet(), Comparator.comparingLong(e -> e.getValue().input().max()));
    Input input = largest.getValue().input();
    String place =
        input.kind() == Input.Kind.VECTOR
            ? "value " + (Longs.indexOf(input.values(), input.max()) + 1)
            : "key "
                + BadInputException.quote(
                    Collections.max(input.events().entrySet(), Map.Entry.comparingByValue())
                        .getKey()
                        .toString());
    String reason = String.valueOf(refusal.getMessage()).replaceFirst("\\.( .*)?$", "");
    return new BadInputException(
        largest.getKey().path() + ", " + place,
        input.max() + " is too large for this job (" + reason + ")",
        "use a coarser unit, or cap it with --max-"
            + (input.kind() == Input.Kind.VECTOR ? "value" : "weight"));
  }
}
