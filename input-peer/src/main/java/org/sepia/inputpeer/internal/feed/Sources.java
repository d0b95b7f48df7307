package org.sepia.inputpeer.internal.feed;

import java.time.Clock;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.nfcapd.NfcapdDirectory;
import org.sepia.capture.internal.stream.FlowSource;
import org.sepia.federation.internal.config.ConfigTable;

/** The keys of {@code [data.NAME]} that name continuous sources. A table may have several. */
public final class Sources {
  /**
   * One kind of source.
   *
   * @param key chooses it
   * @param options the other keys that it reads
   * @param configure checks them and opens nothing; it gives one source for each value of the key
   */
  record Kind(
      String key,
      List<String> options,
      BiFunction<ConfigTable, List<Prefix>, List<FlowSource>> configure) {
    /** One that has no use for the member's own prefixes. */
    Kind(String key, List<String> options, Function<ConfigTable, List<FlowSource>> configure) {
      this(key, options, (table, ownPrefixes) -> configure.apply(table));
    }
  }

  static final List<Kind> KINDS =
      List.of(
          new Kind("directory", List.of(), Sources::directories),
          KafkaKeys.KIND,
          LogSources.KIND,
          ExportSources.KIND,
          InterfaceSources.KIND,
          ScanSources.KIND);

  private Sources() {}

  /** The sources that a table names, if any. */
  public static List<FlowSource> of(ConfigTable table, List<Prefix> ownPrefixes) {
    return KINDS.stream()
        .filter(kind -> table.has(kind.key()))
        .flatMap(kind -> kind.configure().apply(table, ownPrefixes).stream())
        .toList();
  }

  private static List<FlowSource> directories(ConfigTable table) {
    return table.paths("directory").stream()
        .map(
            folder ->
                new FlowSource(
                    "directory " + folder,
                    position -> new NfcapdDirectory(folder, Clock.systemUTC(), position)))
        .toList();
  }
}
