package org.sepia.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.sepia.federation.internal.edition.Term;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Option;
import org.sepia.protocol.Protocol;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The part of a command that comes from its protocol: description, options and examples. */
final class ProtocolOptions {
  /** Before the options that every protocol has. */
  private static final int FIRST_IN_HELP = -1000;

  /** The options of release 1.0.0. Any later one gives way to a plug-in's of the same name. */
  private static final Pattern RESERVED =
      Pattern.compile(
          "--(as-numbers|count|count-once|direction|exports|feature|filter|help|json|max-events|max-value|max-weight"
              + "|model|own-prefixes|privacy-peers|rtt|sampling-rate|threshold|trust-store|verbose|verify)");

  private final Protocol<?> protocol;
  private final Map<Option, OptionSpec> specs = new LinkedHashMap<>();

  ProtocolOptions(Protocol<?> protocol) {
    this.protocol = protocol;
    Term.options(protocol).stream()
        .filter(option -> !option.equals(Term.TLP)) // a local run has no outputs to mark
        .forEach(option -> specs.put(option, spec(option, FIRST_IN_HELP + specs.size())));
  }

  private static OptionSpec spec(Option option, int order) {
    OptionSpec.Builder spec = OptionSpec.builder("--" + option.name()).order(order);
    String byDefault = option.localDefaultText();
    switch (option.kind()) {
      case FLAG -> {
        spec.type(Boolean.class).negatable(!option.equals(Term.EXACT_KEYS)).fallbackValue("true");
        byDefault = option.localDefault() == 0 ? "off" : "on";
      }
      case NUMBER -> spec.type(Long.class).paramLabel("N");
      case DECIMAL -> spec.type(String.class).paramLabel("X");
      case WORD -> spec.type(String.class).paramLabel("WORD");
    }
    byDefault = byDefault.equals(Integer.toString(Bounds.MAX_LENGTH)) ? "no limit" : byDefault;
    String sentence = literal(option.description()).replaceFirst("\\.$", "");
    return spec.description(sentence + " (default: " + byDefault + ").").build();
  }

  /** Picocli reads help text as a format string. */
  static String literal(String text) {
    return text.replace("%", "%%");
  }

  void describe(CommandSpec command) {
    for (OptionSpec own : specs.values()) {
      OptionSpec taken = command.optionsMap().get(own.longestName());
      if (taken != null
          && !specs.containsValue(taken)
          && !RESERVED.matcher(own.longestName()).matches()) {
        command.remove(taken);
      }
      command.addOption(own);
    }
    String feature = protocol.accepts().contains(Input.Kind.VECTOR) ? "dst-port" : "src-ip";
    List<String> examples = new ArrayList<>();
    examples.add("  sepia run %s a.csv b.csv c.csv".formatted(protocol.name()));
    examples.add(
        "  sepia run %s --feature %s a.nfcapd b.nfcapd c.nfcapd"
            .formatted(protocol.name(), feature));
    command
        .usageMessage()
        .description(literal(protocol.description()))
        .footer(examples.toArray(String[]::new));
  }

  boolean isGiven(String name) {
    return specs.entrySet().stream()
        .anyMatch(
            entry -> entry.getKey().name().equals(name) && entry.getValue().getValue() != null);
  }

  /** An option of the protocol's that no command can have, because {@code run} has it already. */
  static Optional<String> reserved(Protocol<?> protocol) {
    return protocol.options().stream()
        .map(option -> "--" + option.name())
        .filter(RESERVED.asMatchPredicate())
        .findFirst();
  }

  /** The job with each option as it was given, or else at its default for a local run. */
  Job apply(Job job) {
    Job result = job;
    for (Map.Entry<Option, OptionSpec> entry : specs.entrySet()) {
      Object given = entry.getValue().getValue();
      given = given instanceof Boolean on ? (on ? 1 : 0) : given;
      result =
          result.with(entry.getKey(), Objects.toString(given, entry.getKey().localDefaultText()));
    }
    return result;
  }
}
