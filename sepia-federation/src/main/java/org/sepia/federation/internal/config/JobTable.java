package org.sepia.federation.internal.config;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedMap;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Job;
import org.sepia.protocol.Option;
import org.sepia.protocol.Protocol;

/** Reads a {@code [jobs.NAME]} table. */
final class JobTable {
  /** The keys that say how an input peer makes its input. They pass through as text. */
  private static final List<String> COMMON =
      ImmutableList.<String>builder()
          .add("protocol", "data", "min-inputs", "verify", "clip")
          .addAll(JobTerms.SUMMARY_KEYS)
          .addAll(JobBounds.OF_VECTORS)
          .addAll(JobBounds.OF_EVENTS)
          .build();

  private static final int MIN_INPUTS = 3;

  private JobTable() {}

  static JobTerms read(
      String name, Section table, int inputPeers, int privacyPeers, int threshold) {
    if (!table.has("protocol")) {
      table.allow(COMMON); // it may be misspelt
    }
    Protocol<?> protocol = protocol(table);
    List<String> known = new ArrayList<>(COMMON);
    for (Option option : protocol.options()) {
      if (known.contains(option.name())) {
        throw table.error(
            "protocol",
            "its option '" + option.name() + "' has the name of another key",
            "rename it in the plug-in");
      }
      known.add(option.name());
    }
    table.allow(known);

    int minInputs = (int) table.number("min-inputs", 2, Job.MAX_INPUT_PEERS, MIN_INPUTS);
    // A federation that has shrunk below min-inputs stays valid; the job just has no results.
    Job job =
        Job.of(Math.max(inputPeers, minInputs), new JobBounds(table, protocol).read())
            .withPrivacyPeers(privacyPeers, threshold)
            .withMinInputs(minInputs)
            .withVerification(table.flag("verify", true))
            .withClipping(table.flag("clip", true));
    for (Option option : protocol.options()) {
      job = with(job, option, table);
    }
    SortedMap<String, String> summary = new TreeMap<>();
    JobTerms.SUMMARY_KEYS.stream()
        .filter(table::has)
        .forEach(key -> summary.put(key, table.text(key).strip()));
    String data = table.has("data") ? table.name("data") : table.has("feature") ? "flows" : name;
    try {
      return new JobTerms(
          name, data, new Layout(protocol, job), ImmutableSortedMap.copyOfSorted(summary));
    } catch (IllegalArgumentException refusal) {
      throw new ConfigException(
          table.place(),
          "job " + name + " cannot be computed (" + clause(refusal) + ")",
          "change its bounds or options");
    }
  }

  private static Job with(Job job, Option option, Section table) {
    String key = option.name();
    long value =
        option.isFlag()
            ? (table.flag(key, option.defaultValue() != 0) ? 1 : 0)
            : table.number(key, Long.MIN_VALUE, Long.MAX_VALUE, option.defaultValue());
    try {
      return job.with(option, value);
    } catch (IllegalArgumentException refusal) {
      throw table.error(key, clause(refusal), "change it");
    }
  }

  private static String clause(IllegalArgumentException refusal) {
    return CharMatcher.is('.').trimTrailingFrom(String.valueOf(refusal.getMessage()));
  }

  private static Protocol<?> protocol(Section table) {
    String name = table.text("protocol");
    Set<String> names = new TreeSet<>();
    List<Protocol<?>> found = new ArrayList<>();
    try {
      for (Protocol<?> protocol : ServiceLoader.load(Protocol.class)) {
        names.add(protocol.name());
        if (protocol.name().equals(name)) {
          found.add(protocol);
        }
      }
    } catch (ServiceConfigurationError | LinkageError e) {
      throw table.error(
          "protocol",
          "a plug-in cannot be loaded (" + e.getMessage() + ")",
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
