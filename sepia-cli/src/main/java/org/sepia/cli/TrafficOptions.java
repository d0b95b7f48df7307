package org.sepia.cli;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.classify.ModelFile;
import org.sepia.capture.internal.filter.FlowFilter;
import org.sepia.capture.internal.flow.AsTable;
import org.sepia.capture.internal.flow.NetworkContext;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.origin.AsFiles;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.capture.internal.tls.TrustStore;
import org.sepia.federation.internal.feature.Attribute;
import org.sepia.inputpeer.internal.summary.Count;
import org.sepia.inputpeer.internal.summary.Feature;
import org.sepia.inputpeer.internal.summary.Settings;
import org.sepia.local.internal.InputFile;
import org.sepia.local.internal.PeerNames;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say how traffic is summarised. */
final class TrafficOptions {
  /** For the help text. */
  static final class FeatureNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Attribute.names().iterator();
    }
  }

  @Option(
      names = "--feature",
      paramLabel = "F",
      description =
          "What to count in traffic: ${COMPLETION-CANDIDATES}, a prefix such as src-ip/16, or a combination such as src-ip+dst-port.",
      completionCandidates = FeatureNames.class)
  @Nullable String feature;

  @Option(
      names = "--model",
      paramLabel = "FILE",
      description = "For application, from 'sepia classify train'.")
  @Nullable Path model;

  @Option(
      names = "--count",
      paramLabel = "UNIT",
      description =
          "What a record adds: flows (the default), packets or bytes; of alerts, alerts (the default with signature) or severity; of DNS, queries; of objects, requests or bytes; of TLS, handshakes.")
  @Nullable String count;

  @Option(
      names = "--filter",
      paramLabel = "EXPR",
      description = "Only the flows that match, in nfdump's syntax: 'proto udp and dst port 53'.")
  @Nullable String filter;

  @Option(
      names = "--own-prefixes",
      paramLabel = "[PEER=]PREFIXES",
      description =
          "A peer's own prefixes, which tell in from out for volume, and the hosts that --epsilon protects:"
              + " a=192.0.2.0/24,2001:db8::/32. Without PEER, every peer's. Repeatable.")
  List<String> own = new ArrayList<>();

  @Option(
      names = "--count-once",
      description =
          "Count a flow that touches several peers' --own-prefixes prefixes at one of them only.")
  boolean countOnce;

  @Option(
      names = "--as-numbers",
      paramLabel = "FILE",
      description = "A prefix table or MaxMind database, for flows without AS numbers.")
  @Nullable Path asNumbers;

  @Mixin TrustOption trust = new TrustOption();

  /** One input peer for each path, in a job that may have noise. */
  List<InputFile> inputFiles(List<Path> paths, TableOptions table, boolean noisy)
      throws BadInputException {
    Feature parsedFeature = feature();
    Count parsedCount = Count.choose(count, parsedFeature);
    FlowFilter parsedFilter = filter == null ? null : FlowFilter.parse(filter);
    if (parsedFeature == null && (countOnce || asNumbers != null)) {
      throw new BadInputException(
          countOnce ? "Option --count-once" : "Option --as-numbers",
          "it applies to traffic",
          "add --feature");
    }
    if (countOnce && (own.isEmpty() || !own.stream().allMatch(text -> text.contains("=")))) {
      throw new BadInputException(
          "Option --count-once",
          "it needs each peer's prefixes",
          "give them as --own-prefixes PEER=PREFIXES");
    }
    TrustStore roots =
        trust.read(parsedCount == Count.HANDSHAKES, "add a feature such as tls-grade");
    AsTable origins = asNumbers == null ? AsTable.EMPTY : AsFiles.read(asNumbers);
    boolean capsHosts = noisy && parsedFeature != null;
    if (capsHosts && own.isEmpty()) {
      throw new BadInputException(
          "Option --epsilon",
          "the noise protects each peer's own hosts, and none are named",
          "add --own-prefixes, which for every address is 0.0.0.0/0,::/0");
    }
    if (!own.isEmpty()
        && !countOnce
        && !capsHosts
        && !Feature.parse("volume").equals(parsedFeature)) {
      throw new BadInputException(
          "Option --own-prefixes",
          "only --feature volume tells in from out",
          "use --filter instead");
    }
    Map<String, Path> peers = PeerNames.of(paths);
    ListMultimap<String, Prefix> prefixes = ownPrefixes(peers);
    List<Prefix> members = countOnce ? List.copyOf(prefixes.values()) : List.of();
    List<InputFile> files = new ArrayList<>();
    peers.forEach(
        (name, path) ->
            files.add(
                new InputFile(
                    name,
                    path,
                    new Settings(parsedFeature, parsedCount, parsedFilter, prefixes.get(name))
                        .from(new NetworkContext(prefixes.get(name), members, origins, roots))
                        .with(table))));
    return files;
  }

  private @Nullable Feature feature() throws BadInputException {
    Feature parsed = feature == null ? null : Feature.parse(feature);
    if (parsed != null && parsed.needsModel()) {
      if (model == null) {
        throw new BadInputException(
            "Feature application",
            "it needs a model",
            "add --model with a file from 'sepia classify train'");
      }
      return parsed.with(ModelFile.read(model));
    }
    if (model != null) {
      throw new BadInputException(
          "Option --model", "only --feature application uses it", "leave it out");
    }
    return parsed;
  }

  private ListMultimap<String, Prefix> ownPrefixes(Map<String, Path> peers)
      throws BadInputException {
    ListMultimap<String, Prefix> prefixes = ArrayListMultimap.create();
    for (String assignment : own) {
      int equals = assignment.lastIndexOf('=');
      String owner = equals < 0 ? null : assignment.substring(0, equals);
      if (owner != null && !peers.containsKey(owner)) {
        throw new BadInputException(
            "Option --own-prefixes",
            "no input peer is named " + BadInputException.quote(owner),
            "use one of " + String.join(", ", peers.keySet()));
      }
      for (String text : Splitter.on(',').trimResults().split(assignment.substring(equals + 1))) {
        Prefix prefix = Prefix.parse(text);
        for (String name : owner == null ? peers.keySet() : List.of(owner)) {
          prefixes.put(name, prefix);
        }
      }
    }
    return prefixes;
  }
}
