package org.sepia.federation.internal.config;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Term;
import org.sepia.federation.internal.feature.Attribute;
import org.sepia.federation.internal.feature.FeatureShape;
import org.sepia.federation.internal.feature.FeatureSpec;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.Protocol;

/** The bounds of one job: those written down, and for the rest what its feature suggests. */
final class JobBounds {

  private static final long LARGEST = (1L << 62) - 1;

  /** Every event slot is sorted and sent, used or not; a sketch has one size whatever it holds. */
  private static final int SLOTS = 1000;

  /** The most slots by default where a span is so short that there may be no time for more. */
  private static final int SLOTS_IF_BRIEF = 10_000;

  private static final Duration BRIEF = Duration.ofMinutes(5);

  private final ConfigTable job;
  private final Protocol<?> protocol;
  private final int format;
  private final List<String> ofVectors;
  private final List<String> ofEvents;

  /** Null for plain inputs, and for a feature that only input peers can refuse. */
  private final @Nullable FeatureSpec feature;

  private final @Nullable FeatureShape shape;

  private final Function<Bounds, Job> within;
  private final Duration span;

  /** For the job that is made {@code within} some bounds, and whose data has this span. */
  JobBounds(
      ConfigTable job,
      Protocol<?> protocol,
      int format,
      Function<Bounds, Job> within,
      Duration span) {
    this.within = within;
    this.span = span;
    this.format = format;
    this.ofVectors = Term.boundKeys(protocol, Input.Kind.VECTOR);
    this.ofEvents = Term.boundKeys(protocol, Input.Kind.EVENTS);
    this.job = job;
    this.protocol = protocol;
    this.feature = FeatureSpec.parse(job.text("feature", "")).orElse(null);
    this.shape = feature == null ? null : feature.shape();
  }

  Bounds read() {
    checkModel();
    Optional<String> vectorKey = ofVectors.stream().filter(job::has).findFirst();
    Optional<String> eventKey = ofEvents.stream().filter(job::has).findFirst();
    if (vectorKey.isPresent() && eventKey.isPresent()) {
      throw job.error(
          eventKey.get(),
          "%s is for events, and %s for a vector".formatted(eventKey.get(), vectorKey.get()),
          "remove one of them");
    }
    boolean vectors = protocol.accepts().contains(Input.Kind.VECTOR);
    boolean events = protocol.accepts().contains(Input.Kind.EVENTS);
    if (vectorKey.isPresent() && !vectors) {
      throw misplaced(vectorKey.get(), "events", ofEvents);
    }
    if (eventKey.isPresent() && !events) {
      throw misplaced(eventKey.get(), "a vector", ofVectors);
    }
    boolean prefersEvents = vectorKey.isEmpty() && events && shape != null && shape.large();
    return eventKey.isPresent() || !vectors || prefersEvents ? events(vectors) : vector();
  }

  private void checkModel() {
    boolean needed = feature != null && feature.includes(Attribute.APPLICATION);
    if (needed && !job.text("model", "").matches("[0-9a-f]{64}")) {
      throw job.error(
          job.has("model") ? "model" : "feature",
          "the feature application needs the SHA-256 of its model",
          "set model as 'sepia classify train' prints it");
    }
    if (!needed && job.has("model")) {
      throw job.error("model", "only the feature application has a model", "remove it");
    }
  }

  private ConfigException misplaced(String key, String takes, List<String> bounds) {
    return job.error(
        key,
        "%s takes %s, to which %s does not apply".formatted(protocol.name(), takes, key),
        "use " + String.join(", ", bounds));
  }

  private Bounds vector() {
    long max = format == 1 ? job.number("max-value", 1, LARGEST, usualMax()) : usualMax();
    boolean ofApplications = feature != null && feature.is(Attribute.APPLICATION);
    if (ofApplications && job.texts("labels").isEmpty()) {
      throw job.error(
          "feature",
          "a vector of applications needs the model's labels",
          "set labels as 'sepia classify train' prints them");
    }
    if (shape != null && shape.bins() == 0 && !ofApplications) {
      throw job.error(
          "feature",
          "this feature has too many values for a vector",
          "bin it by prefix, as in src-ip/16, or use a protocol that takes events");
    }
    List<String> labels = job.has("labels") || shape == null ? job.texts("labels") : shape.labels();
    int implied = shape != null && !ofApplications ? shape.bins() : labels.size();
    if (implied == 0 && !job.has("length")) {
      throw unshaped("length or labels for a vector");
    }
    int length = (int) job.number("length", 1, Bounds.MAX_LENGTH, implied);
    if (implied != 0 && length != implied) {
      throw job.error(
          "length", "the vector has " + implied + " values, not " + length, "remove length");
    }
    if (!labels.isEmpty() && Set.copyOf(labels).size() != length) {
      throw job.error(
          "labels", "these are not " + length + " different labels", "give each position its own");
    }
    Bounds bounds = labels.isEmpty() ? Bounds.vector(length, max) : Bounds.vector(labels, max);
    return format == 1
        ? bounds
        : ValueRanges.read(job, ofVectors.stream().filter(job::has).toList(), bounds);
  }

  private Bounds events(boolean sketched) {
    KeyFormat usual = shape == null ? null : shape.keys().orElse(null);
    if (shape != null && usual == null) {
      throw job.error(
          "feature", "this feature has counters, not events", "use a protocol such as sum");
    }
    if (job.has("key-kinds") || usual == null) {
      Set<Key.Kind> kinds = kinds();
      int widest = kinds.stream().mapToInt(JobBounds::usualBits).max().orElseThrow();
      usual = usual != null && usual.kinds().equals(kinds) ? usual : new KeyFormat(kinds, widest);
    }
    int narrowest =
        usual.kinds().stream()
            .mapToInt(
                kind -> kind == Key.Kind.INTEGER || kind == Key.Kind.TEXT ? 1 : usualBits(kind))
            .max()
            .orElseThrow();
    long bits = job.number("key-bits", narrowest, 8L * Key.MAX_BYTES, usual.valueBits());
    // All events may hash to one bin of a sketch, so their number times their weight must fit a
    // field.
    long events = !sketched ? SLOTS : counts("bytes") ? 1 << 18 : 1 << 20;
    KeyFormat keys = new KeyFormat(usual.kinds(), (int) bits);
    if (format > 1) {
      events =
          protocol.defaultMaxEvents(within.apply(Bounds.events(1, 1, keys))).orElse((int) events);
      events = !sketched && span.compareTo(BRIEF) < 0 ? Math.min(events, SLOTS_IF_BRIEF) : events;
    }
    long weight = !sketched ? usualMax() : (1L << (counts("bytes") ? 36 : 32)) - 1;
    return Bounds.events(
        (int) job.number("max-events", 1, Bounds.MAX_LENGTH, events),
        job.number("max-weight", 1, LARGEST, weight),
        keys);
  }

  private Set<Key.Kind> kinds() {
    Map<String, Key.Kind> known =
        Maps.uniqueIndex(
            Arrays.asList(Key.Kind.values()),
            kind -> Ascii.toLowerCase(kind.name()).replace('_', '-'));
    Set<Key.Kind> kinds = EnumSet.noneOf(Key.Kind.class);
    for (String name : job.texts("key-kinds")) {
      Key.Kind kind = known.get(name);
      if (kind == null) {
        throw job.error(
            "key-kinds",
            "there is no kind of key " + Spelling.quote(name),
            Spelling.remedy(name, known.keySet()));
      }
      kinds.add(kind);
    }
    if (kinds.isEmpty()) {
      throw unshaped("key-kinds for a table, from " + String.join(", ", known.keySet()));
    }
    return kinds;
  }

  private ConfigException unshaped(String bounds) {
    if (job.has("feature") && shape == null) {
      String name = job.text("feature");
      return job.error(
          "feature",
          "there is no feature " + Spelling.quote(name),
          Spelling.remedy(name, Attribute.names()));
    }
    return new ConfigException(
        job.place(),
        "the job does not say what its input looks like",
        "add a feature for traffic, or " + bounds);
  }

  private static int usualBits(Key.Kind kind) {
    return switch (kind) {
      case IPV4 -> 32;
      case IPV4_PREFIX -> 40;
      case IPV4_PORT -> 48;
      case INTEGER -> 64;
      case IPV6 -> 128;
      case IPV6_PREFIX -> 136;
      case IPV6_PORT -> 144;
      case TEXT -> 512;
    };
  }

  /** Above what a backbone sees in a window, in whole 16-bit limbs of the range proof. */
  private long usualMax() {
    boolean labelled = shape != null && !shape.labels().isEmpty();
    return (1L << (counts("packets") || counts("bytes") || labelled ? 48 : 32)) - 1;
  }

  private boolean counts(String unit) {
    return Ascii.equalsIgnoreCase(job.text("count", "flows"), unit);
  }
}
