package org.sepia.inputpeer.internal.feed;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.classify.Model;
import org.sepia.capture.internal.filter.FlowFilter;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.plain.NumberSyntax;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Term;
import org.sepia.federation.internal.feature.Attribute;
import org.sepia.federation.internal.feature.FeatureSpec;
import org.sepia.inputpeer.internal.summary.BenignKeys;
import org.sepia.inputpeer.internal.summary.Count;
import org.sepia.inputpeer.internal.summary.Feature;
import org.sepia.inputpeer.internal.summary.HostCap;
import org.sepia.inputpeer.internal.summary.Settings;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/** What a job's terms ask an input peer to summarise: its feature, count, filter and model. */
public final class JobSettings {
  private JobSettings() {}

  /**
   * Checks what only an input peer understands of a job.
   *
   * @throws IllegalArgumentException if its feature, count or filter is wrong or does not fit its
   *     bounds, with a sentence that says why
   */
  public static void check(JobTerms job) {
    var unused = new BenignKeys(job.scope().benign());
    try {
      for (String key : job.summary().keySet()) {
        if (isPlain(job)) {
          throw new BadInputException(
              "Key " + key,
              "it applies to traffic, and the job has no feature",
              "add a feature or leave it out");
        }
      }
      Feature feature = settings(job, List.of()).feature();
      if (feature != null && job.layout().isNoisy()) {
        HostCap.check(feature);
      }
      if (feature != null && !feature.needsModel()) { // that is checked once the model is at hand
        feature.checkFits(job.layout().job().bounds());
      }
    } catch (BadInputException e) {
      throw new IllegalArgumentException("Job " + job.name() + ": " + e.getMessage(), e);
    }
  }

  /**
   * Refuses a job that this peer could not read, and that would then have no result for anybody.
   */
  public static void checkApprovable(JobTerms job, PeerFile peer) {
    check(job);
    if (lacksOwnPrefixes(job, peer)) {
      throw new ConfigException(
          peer.place("own-prefixes"),
          "the job "
              + job.name()
              + " has noise, which protects this member's own hosts, and none are named",
          "set own-prefixes and approve it again, or run 'sepia decline " + job.name() + "'");
    }
  }

  /**
   * Whether a job caps hosts, and this peer has named none. Summaries are capped by the collectors
   * that write them.
   */
  public static boolean lacksOwnPrefixes(JobTerms job, PeerFile peer) {
    return cap(job).isPresent()
        && peer.ownPrefixes().isEmpty()
        && !peer.source(job.data()).has("summaries");
  }

  /** Whether the job takes a plain vector or table, and not traffic. */
  static boolean isPlain(JobTerms job) {
    return !job.summary().containsKey("feature");
  }

  /**
   * What a host may add to one window of a job with noise over traffic: its part of the period's
   * cap.
   */
  public static Optional<HostCap.Limit> cap(JobTerms job) {
    return isPlain(job)
        ? Optional.empty()
        : HostCap.Limit.of(job.layout().protocol(), job.job(), job.scope().windows());
  }

  /** Whether the job compares keys as they are written, as every job in format 1 does. */
  public static boolean hasExactKeys(JobTerms job) {
    return job.job().isSet(Term.EXACT_KEYS);
  }

  /** Whether a table can be its input: as it is, or as the addresses of its feature. */
  static boolean takesEvents(JobTerms job) {
    return isPlain(job)
        ? kind(job) == Input.Kind.EVENTS
        : FeatureSpec.parse(job.summary().getOrDefault("feature", ""))
            .filter(FeatureSpec::isOfAddressesAlone)
            .isPresent();
  }

  /**
   * Whether the never-share list can be applied to its totals, which it then can to their keys
   * alone.
   */
  public static boolean hasListableKeys(JobTerms job) {
    return isPlain(job)
        || (kind(job) == Input.Kind.EVENTS
            && FeatureSpec.parse(job.summary().getOrDefault("feature", ""))
                .filter(spec -> spec.isOfAddressesAlone() || spec.is(Attribute.DOMAIN))
                .isPresent());
  }

  /**
   * Respelling makes an address of a /32 or /128. These are the kinds of address that a job of
   * prefixes takes as they were.
   */
  public static List<Key.Kind> hostPrefixes(JobTerms job) {
    if (hasExactKeys(job) || kind(job) != Input.Kind.EVENTS || !isPlain(job)) {
      return List.of();
    }
    Set<Key.Kind> kinds = job.job().bounds().keyFormat().kinds();
    return Stream.of(Key.Kind.IPV4, Key.Kind.IPV6)
        .filter(
            kind ->
                !kinds.contains(kind)
                    && kinds.contains(
                        kind == Key.Kind.IPV4 ? Key.Kind.IPV4_PREFIX : Key.Kind.IPV6_PREFIX))
        .toList();
  }

  /** The input with the addresses of those kinds as prefixes again. */
  static Input withHostPrefixes(JobTerms job, Input input) {
    List<Key.Kind> kinds = hostPrefixes(job);
    if (kinds.isEmpty()) {
      return input;
    }
    Map<Key, Long> events = new LinkedHashMap<>();
    input
        .events()
        .forEach(
            (key, weight) ->
                events.put(
                    kinds.contains(key.kind())
                        ? Key.parse(key + (key.kind() == Key.Kind.IPV4 ? "/32" : "/128"))
                        : key,
                    weight));
    return Input.events(events);
  }

  static Input.Kind kind(JobTerms job) {
    return job.layout().job().bounds().kind();
  }

  /** The settings for a job over traffic, with the model that it names if it needs one. */
  static Settings of(JobTerms job, List<Prefix> ownPrefixes, List<Model> models)
      throws BadInputException {
    Settings settings =
        classified(job, settings(job, ownPrefixes), models).capping(cap(job).orElse(null));
    return job.job().format() > 1 && job.layout().protocol().acceptsSignedDecimals()
        ? settings.allowing(new NumberSyntax(true, job.job().bounds().decimals()))
        : settings;
  }

  private static Settings settings(JobTerms job, List<Prefix> ownPrefixes)
      throws BadInputException {
    String feature = job.summary().get("feature");
    String count = job.summary().get("count");
    String filter = job.summary().get("filter");
    Feature parsed = feature == null ? null : Feature.parse(feature);
    return new Settings(
        parsed,
        Count.choose(count, parsed),
        filter == null ? null : FlowFilter.parse(filter),
        ownPrefixes);
  }

  /** Gives the feature the model that the job names, if it needs one. */
  private static Settings classified(JobTerms job, Settings settings, List<Model> models)
      throws BadInputException {
    Feature feature = settings.feature();
    if (feature == null || !feature.needsModel()) {
      return settings;
    }
    String hash = job.summary().get("model");
    Feature fitted =
        feature.with(
            models.stream()
                .filter(model -> model.hash().equals(hash))
                .findAny()
                .orElseThrow(
                    () ->
                        new BadInputException(
                            "Job " + job.name(),
                            "none of this peer's models has the SHA-256 " + hash,
                            "get that file from its author, and list it as models in [data."
                                + job.data()
                                + "]")));
    fitted.checkFits(job.layout().job().bounds());
    return new Settings(fitted, settings.count(), settings.filter(), settings.ownPrefixes());
  }
}
