package org.sepia.cli;

import static java.util.Objects.requireNonNull;
import static org.sepia.cli.output.Text.number;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.sepia.capture.BadInputException;
import org.sepia.capture.filter.FlowFilter;
import org.sepia.cli.output.DemoReport;
import org.sepia.cli.output.DemoReport.Section;
import org.sepia.cli.output.Progress;
import org.sepia.cli.output.RunReport;
import org.sepia.cli.output.Table;
import org.sepia.cli.output.Text;
import org.sepia.inputpeer.summary.Feature;
import org.sepia.inputpeer.summary.Summary;
import org.sepia.local.LocalFederation;
import org.sepia.local.demo.DemoNetwork;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.Protocol;
import org.sepia.protocols.Correlate;
import org.sepia.protocols.Distinct;
import org.sepia.protocols.Entropy;
import org.sepia.protocols.Sum;

/**
 * The demo's four questions. What is shown as learned comes from the federation; what a network
 * knew alone comes from that network's input.
 */
final class DemoStory {
  private static final String UNANSWERED = "proto tcp and flags S and not flags A";
  private static final int MIN_PEERS = 3;

  private final LocalFederation federation;
  private final Progress progress;

  private record Answer<R>(R value, Map<String, Input> inputs, String cost) {
    /** A row for each network, made from its own input. */
    Table alone(List<String> headings, Function<Input, List<String>> cells) {
      List<List<String>> rows = new ArrayList<>();
      inputs.forEach((name, input) -> rows.add(prepend(name, cells.apply(input))));
      return new Table(prepend("network", headings), rows);
    }
  }

  DemoStory(LocalFederation federation, Progress progress) {
    this.federation = federation;
    this.progress = progress;
  }

  DemoReport tell() throws BadInputException {
    return new DemoReport(
        "SEPIA demo",
        List.of(
            "Four networks answer four questions about their joint traffic. Each sends only",
            "secret shares, over TLS, to three privacy peers, which verify them and compute.",
            "The traffic is generated, with a scanner planted in it, and every peer runs in",
            "this one process, which is how the demo can show what each network knew."),
        List.of(volume(), entropy(), distinct(), correlation()));
  }

  private Section volume() throws BadInputException {
    Answer<Sum.Totals> answer = ask(new Sum(), "volume", "any", Input.Kind.VECTOR, job -> job);
    List<String> labels = requireNonNull(answer.value().labels());
    List<String> units = List.of("flows", "packets", "bytes");
    List<List<String>> totals = new ArrayList<>();
    for (String part :
        List.of("total", "tcp_in", "tcp_out", "udp_in", "udp_out", "icmp_in", "icmp_out")) {
      List<String> cells =
          units.stream()
              .map(unit -> number(answer.value().values().get(labels.indexOf(unit + "_" + part))))
              .toList();
      totals.add(prepend(part.replace('_', ' '), cells));
    }
    return new Section(
        "1. How much traffic is there? (sum)",
        answer.alone(
            units,
            input ->
                units.stream()
                    .map(unit -> number(input.values()[labels.indexOf(unit + "_total")]))
                    .toList()),
        new Table(prepend("traffic", units), totals),
        "Each network's part of every total.",
        answer.cost());
  }

  private Section entropy() throws BadInputException {
    Answer<Entropy.Value> answer =
        ask(new Entropy(), "dst-port", "any", Input.Kind.VECTOR, job -> job);
    List<String> headings = List.of("flows with ports", "Tsallis entropy");
    List<String> joint =
        List.of(
            number(answer.value().total().longValueExact()),
            decimal(answer.value().entropy().orElseThrow()));
    return new Section(
        "2. How spread out are the destination ports? (entropy)",
        answer.alone(headings, input -> ownEntropy(input.values())),
        new Table(headings, List.of(joint)),
        "Every network's port histogram, and the joint one too.",
        answer.cost());
  }

  private static List<String> ownEntropy(long[] bins) {
    long total = Arrays.stream(bins).sum();
    double squares = Arrays.stream(bins).mapToDouble(bin -> (double) bin * bin).sum();
    return List.of(number(total), decimal(1 - squares / total / total));
  }

  private Section distinct() throws BadInputException {
    Answer<Distinct.Count> answer =
        ask(new Distinct(), "dst-port", UNANSWERED, Input.Kind.VECTOR, job -> job);
    List<String> headings = List.of("ports probed");
    return new Section(
        "3. How many ports were probed, by unanswered SYNs? (distinct)",
        answer.alone(
            headings,
            input -> List.of(number(Arrays.stream(input.values()).filter(v -> v > 0).count()))),
        new Table(headings, List.of(List.of(number(answer.value().count())))),
        "Which ports they are, and in which networks.",
        answer.cost());
  }

  private Section correlation() throws BadInputException {
    Answer<Correlate.Revealed> answer =
        ask(
            new Correlate(),
            "src-ip",
            UNANSWERED,
            Input.Kind.EVENTS,
            job ->
                job.with(Correlate.MIN_PEERS, MIN_PEERS)
                    .with(Correlate.WEIGHTS, 1)
                    .with(Correlate.REPORTERS, 1));
    List<List<String>> revealed = new ArrayList<>();
    for (Correlate.Event event : answer.value().events()) {
      revealed.add(
          List.of(
              event.key().toString(),
              number(requireNonNull(event.weight())),
              String.join(", ", requireNonNull(event.reporters()))));
    }
    long suspects =
        answer.inputs().values().stream()
            .flatMap(input -> input.events().keySet().stream())
            .distinct()
            .count();
    return new Section(
        "4. Who probes " + MIN_PEERS + " networks or more? (correlate)",
        answer.alone(
            List.of("sources", "loudest", "its probes", "scanner's rank"),
            input -> ownSuspects(input.events())),
        new Table(List.of("source", "probes", "reported by"), revealed),
        "The other "
            + number(suspects - revealed.size())
            + " sources, even those that two networks saw.",
        answer.cost());
  }

  private static List<String> ownSuspects(Map<Key, Long> probes) {
    Map.Entry<Key, Long> loudest = Collections.max(probes.entrySet(), Map.Entry.comparingByValue());
    Long scanner = probes.get(DemoNetwork.SCANNER);
    return List.of(
        number(probes.size()),
        loudest.getKey().toString(),
        number(loudest.getValue()),
        scanner == null
            ? "-"
            : number(1 + probes.values().stream().filter(p -> p > scanner).count()));
  }

  private <R> Answer<R> ask(
      Protocol<R> protocol,
      String feature,
      String filter,
      Input.Kind kind,
      UnaryOperator<Job> options)
      throws BadInputException {
    progress.show(() -> "Generating traffic for " + protocol.name());
    Map<String, Input> inputs = new LinkedHashMap<>();
    List<String> labels = List.of();
    for (DemoNetwork network : DemoNetwork.values()) {
      Summary summary = network.summarise(Feature.parse(feature), FlowFilter.parse(filter), kind);
      inputs.put(network.peerName(), summary.input());
      labels = summary.labels();
    }
    Bounds fitted = Bounds.fitting(inputs.values());
    Bounds bounds = labels.isEmpty() ? fitted : Bounds.vector(labels, fitted.max());
    Job job = options.apply(Job.of(inputs.size(), bounds).withClipping(false));
    progress.show(() -> "Computing " + protocol.name() + ": " + Text.cost(federation.progress()));
    LocalFederation.Run<R> run = federation.run(protocol, job, inputs);
    return new Answer<>(run.result().value(), inputs, new RunReport(protocol, job, run).cost());
  }

  private static String decimal(double value) {
    return String.format(Locale.ROOT, "%.4f", value);
  }

  private static List<String> prepend(String first, List<String> rest) {
    List<String> all = new ArrayList<>(rest);
    all.add(0, first);
    return all;
  }
}
