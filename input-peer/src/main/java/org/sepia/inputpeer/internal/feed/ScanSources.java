package org.sepia.inputpeer.internal.feed;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.flow.PrefixSet;
import org.sepia.capture.internal.scan.PeriodicScan;
import org.sepia.capture.internal.scan.ScanLimits;
import org.sepia.capture.internal.scan.ScanTarget;
import org.sepia.capture.internal.scan.TlsScan;
import org.sepia.capture.internal.stream.FlowSource;
import org.sepia.federation.internal.config.ConfigTable;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;

/** The list of hosts that {@code tls-scan} names. */
final class ScanSources {
  static final String KEY = "tls-scan";
  private static final String EVERY = "scan-every";

  static final Sources.Kind KIND =
      new Sources.Kind(
          KEY,
          List.of(EVERY, "scan-rate", "scan-connections", "scan-timeout", "scan-prefixes"),
          (table, own) -> List.of(source(table, own)));

  private ScanSources() {}

  private static FlowSource source(ConfigTable table, List<Prefix> ownPrefixes) {
    Path hosts = table.path(KEY).orElseThrow();
    Duration every = every(table);
    Duration timeout = table.duration("scan-timeout").orElse(ScanLimits.USUAL.timeout());
    if (timeout.toSeconds() < 1 || timeout.toSeconds() > ScanLimits.LONGEST_SECONDS) {
      throw table.error("scan-timeout", "scan-timeout is out of range", "give from 1s to 60s");
    }
    ScanLimits limits =
        new ScanLimits(
            (int) table.number("scan-rate", 1, ScanLimits.HIGHEST_RATE, ScanLimits.USUAL.rate()),
            (int)
                table.number(
                    "scan-connections",
                    1,
                    ScanLimits.MOST_CONNECTIONS,
                    ScanLimits.USUAL.connections()),
            timeout);
    List<Prefix> prefixes =
        table.has("scan-prefixes") ? table.list("scan-prefixes", Prefix::parse) : ownPrefixes;
    if (prefixes.isEmpty()) {
      throw table.error(
          KEY,
          "a scan keeps to the member's own prefixes, and there are none",
          "add own-prefixes at the top, or scan-prefixes here");
    }
    PrefixSet allowed = new PrefixSet(prefixes);
    Clock clock = Clock.systemUTC();
    return new FlowSource(
        KEY + " " + hosts,
        position -> {
          var unused = ScanTarget.read(hosts); // a fault shows now, and not at the next scan
          return new PeriodicScan(
              () ->
                  new TlsScan(
                      ScanTarget.read(hosts), limits, allowed, DataSetup.trust(table), clock),
              every,
              clock);
        });
  }

  private static Duration every(ConfigTable table) {
    return table
        .duration(EVERY)
        .filter(every -> every.toSeconds() > 0)
        .orElseThrow(
            () ->
                table.error(
                    KEY,
                    "a scan needs a period",
                    "add that of its jobs, as in scan-every = \"1h\""));
  }

  /** Refuses a job with a period that no scan falls in, for which it would share zeros. */
  static void check(ConfigTable table, Edition edition) {
    if (!table.has(KEY)) {
      return;
    }
    for (JobTerms job : edition.jobs()) {
      Duration period = Objects.requireNonNullElse(job.scope().every(), edition.timing().window());
      if (job.data().equals(table.name()) && period.toSeconds() % every(table).toSeconds() != 0) {
        throw table.error(
            EVERY,
            "the job %s has a period of %s, which is no multiple of this"
                .formatted(job.name(), Timing.spell(period)),
            "give that period");
      }
    }
  }
}
