package org.sepia.federation.internal.config;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.sepia.federation.internal.edition.JobScope;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Overlaps;
import org.sepia.federation.internal.edition.Term;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.federation.internal.feature.FeatureSpec;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Job;
import org.sepia.protocol.Noise;
import org.sepia.protocol.Option;
import org.sepia.protocol.Protocol;

/** Reads a {@code [jobs.NAME]} table. */
final class JobTable {
  private static final int MIN_INPUTS = 3;

  private JobTable() {}

  /** What a job takes from the rest of its file. */
  record Context(
      int format,
      boolean active,
      Instant effective,
      Timing timing,
      int inputPeers,
      int privacyPeers,
      int threshold) {}

  static JobTerms read(String name, ConfigTable table, Context context) {
    if (!table.has("protocol")) {
      table.allow(Lists.transform(Term.all(), Term::key)); // it may be misspelt
    }
    Protocol<?> protocol = protocol(table);
    checkKeys(table, protocol, context.format());
    ScopeTable scope = new ScopeTable(table, protocol, context);
    Function<Bounds, Job> within = bounds -> job(table, protocol, context, bounds);
    Job job =
        within.apply(new JobBounds(table, protocol, context.format(), within, scope.span()).read());
    SortedMap<String, String> summary = new TreeMap<>();
    Term.summaryKeys().stream()
        .filter(table::has)
        .forEach(key -> summary.put(key, table.text(key).strip()));
    String data = table.has("data") ? table.name("data") : table.has("feature") ? "flows" : name;
    JobScope when = scope.read(job);
    JobTerms terms;
    try {
      terms =
          new JobTerms(
              name,
              data,
              new Layout(protocol, job),
              ImmutableSortedMap.copyOfSorted(summary),
              when);
    } catch (IllegalArgumentException refusal) {
      throw new ConfigException(
          table.place(),
          "job " + name + " cannot be computed (" + clause(refusal) + ")",
          "change its bounds or options");
    }
    if (when.over() != null && !Overlaps.revealsOnlyKeys(terms)) {
      throw table.error(
          "over",
          "the job reveals amounts, and those of two spans that overlap could be subtracted",
          "remove over, or reveal keys alone, without weights");
    }
    return terms;
  }

  private static Job job(ConfigTable table, Protocol<?> protocol, Context context, Bounds bounds) {
    int minInputs = (int) table.number("min-inputs", 2, Job.MAX_INPUT_PEERS, MIN_INPUTS);
    // A federation that has shrunk below min-inputs stays valid; the job just has no results.
    Job job =
        Job.of(Math.max(context.inputPeers(), minInputs), bounds)
            .withFormat(context.format())
            .withPrivacyPeers(context.privacyPeers(), context.threshold())
            .withMinInputs(minInputs)
            .withActiveSecurity(context.active())
            .withVerification(table.flag("verify", true))
            .withClipping(table.flag("clip", true));
    for (Option option : Term.options(protocol)) {
      if (table.has(option.name())) {
        job = with(job, option, table);
      } else if (option.firstFormat() <= context.format()) {
        job = job.with(option, option.federationDefaultText());
      }
    }
    return job;
  }

  private static void checkKeys(ConfigTable table, Protocol<?> protocol, int format) {
    checkFormat(table, "protocol", protocol.name(), protocol.firstFormat(), format);
    if (table.has("feature")) {
      for (FeatureSpec.Part part :
          FeatureSpec.parse(table.text("feature").strip())
              .map(FeatureSpec::parts)
              .orElse(List.of())) {
        checkFormat(
            table, "feature", part.attribute().toString(), part.attribute().firstFormat(), format);
      }
    }
    Set<String> known = new LinkedHashSet<>();
    for (Term term : Term.of(protocol)) {
      if (!known.add(term.key())) {
        throw table.error(
            "protocol",
            "its option '" + term.key() + "' has the name of another key",
            "rename it in the plug-in");
      }
      if (table.has(term.key())) {
        checkFormat(table, term.key(), term.key(), term.firstFormat(), format);
      }
    }
    if (table.has(Noise.EPSILON.name()) && !known.contains(Noise.EPSILON.name())) {
      throw table.error(
          Noise.EPSILON.name(),
          "the protocol " + protocol.name() + " takes no noise",
          "remove epsilon, or use a protocol that adds up or counts");
    }
    table.allow(known);
  }

  private static void checkFormat(
      ConfigTable table, String key, String what, int needed, int format) {
    if (needed > format) {
      throw table.error(
          key,
          "%s needs format %s, and the file is in format %s".formatted(what, needed, format),
          "once every member has upgraded, run 'sepia federation next --format " + needed + "'");
    }
  }

  private static Job with(Job job, Option option, ConfigTable table) {
    String key = option.name();
    String value =
        switch (option.kind()) {
          case FLAG -> table.flag(key, false) ? "1" : "0";
          case NUMBER -> Long.toString(table.number(key, Long.MIN_VALUE, Long.MAX_VALUE));
          case DECIMAL -> table.decimal(key).toString();
          case WORD -> table.text(key);
        };
    try {
      return job.with(option, value);
    } catch (IllegalArgumentException refusal) {
      throw table.error(key, clause(refusal), "change it");
    }
  }

  private static String clause(IllegalArgumentException refusal) {
    return CharMatcher.is('.').trimTrailingFrom(String.valueOf(refusal.getMessage()));
  }

  private static Protocol<?> protocol(ConfigTable table) {
    String name = table.text("protocol");
    Set<String> names = new TreeSet<>();
    List<Protocol<?>> found = new ArrayList<>();
    InstalledProtocols installed = InstalledProtocols.load();
    for (Protocol<?> protocol : installed.protocols()) {
      names.add(protocol.name());
      if (protocol.name().equals(name)) {
        found.add(protocol);
      }
    }
    if (found.isEmpty() && !installed.faults().isEmpty()) {
      throw table.error(
          "protocol",
          "no protocol is named %s, and a plug-in cannot be loaded (%s)"
              .formatted(Spelling.quote(name), installed.faults().get(0)),
          "rebuild it, or take it out of plugins/ or SEPIA_PLUGINS");
    }
    if (found.size() > 1) {
      throw table.error("protocol", "two plug-ins are named " + name, "remove one of them");
    }
    if (found.isEmpty()) {
      throw table.error(
          "protocol",
          "no protocol or installed plug-in is named " + Spelling.quote(name),
          Spelling.remedy(name, names));
    }
    return found.get(0);
  }
}
