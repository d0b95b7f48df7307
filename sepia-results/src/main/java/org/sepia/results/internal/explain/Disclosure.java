package org.sepia.results.internal.explain;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.results.internal.text.Text;

/**
 * What a protocol's result is, and what can be inferred from it.
 *
 * @param result a noun phrase
 */
record Disclosure(String result, List<String> caveats) {
  private static final String BUILT_IN = "org.sepia.protocols";

  private Disclosure(String result, String... caveats) {
    this(result, List.of(caveats));
  }

  static Disclosure of(JobTerms terms) {
    Protocol<?> protocol = terms.layout().protocol();
    Job job = terms.layout().job();
    Map<String, Long> options = new HashMap<>();
    protocol.options().forEach(option -> options.put(option.name(), job.get(option)));
    boolean builtIn = protocol.getClass().getPackageName().equals(BUILT_IN);
    boolean size = options.getOrDefault("size", 0L) != 0;
    return switch (builtIn ? protocol.name() : "") {
      case "sum" ->
          new Disclosure(
              "the total over all inputs at each position",
              "A total of 0 says that every input peer had 0.",
              "A position that only one network uses, such as its own prefix or a rare port, shows that network's value.");
      case "entropy" ->
          new Disclosure(
              "two numbers, the grand total and a measure of how evenly it is spread, but no single value",
              "An entropy near 0 says that one position holds nearly everything, though not which.",
              "An input peer that submits a huge value at one position learns roughly the others' total there. A tight bound on values limits this.");
      case "distinct" ->
          new Disclosure(
              "how many different items the input peers have seen between them, but not which",
              "An input peer that claims every item but one learns whether anyone else saw that one.");
      case "correlate" -> correlation(options, job.bounds().length());
      case "top-k" ->
          new Disclosure(
              "the %s keys with the largest total weight, in the clear, and those totals"
                  .formatted(options.get("k")),
              "A key is revealed even if only one network reported it. Its total is then that network's own weight.",
              "An input peer can push guessed keys into the ranking, and learn the others' total for each.");
      case "intersection" ->
          size
              ? new Disclosure(
                  "how many keys every input peer reported, but not which",
                  "An input peer that submits a single key learns whether all the others hold it.")
              : new Disclosure(
                  "each key that every input peer reported, in the clear",
                  "An input peer that submits guessed keys learns which of them all the others hold.");
      case "union" ->
          size
              ? new Disclosure(
                  "how many different keys were reported, but not which",
                  "An input peer can infer from the count how many of the keys it submits the others also hold.")
              : new Disclosure(
                  "every key that any input peer reported, in the clear, but not whose it is",
                  "Every key submitted is revealed. A key may name its reporter by itself, as an address inside a member's network does.");
      default ->
          new Disclosure(
              "whatever the plug-in %s opens, which its author describes as: \"%s\""
                  .formatted(protocol.getClass().getName(), protocol.description()),
              "The protocol is a plug-in. SEPIA does not limit what a plug-in opens: it could open every input, and it runs as a program on each peer. Have its source reviewed.",
              "An approval covers the plug-in's name and options, not its code.");
    };
  }

  private static Disclosure correlation(Map<String, Long> options, int slots) {
    long minPeers = options.getOrDefault("min-peers", 0L);
    boolean weights = options.getOrDefault("weights", 0L) != 0;
    boolean reporters = options.getOrDefault("reporters", 0L) != 0;
    String result =
        "each key that at least %s input peers reported with a total weight of at least %s, in the clear, with how many reported it. Its total weight is %s, and who reported it is %s. No other key is revealed"
            .formatted(
                minPeers,
                options.get("min-weight"),
                weights ? "revealed" : "withheld",
                reporters ? "revealed" : "withheld");
    String probing =
        minPeers <= 1
            ? "With min-peers 1, a key is revealed even if only one network reported it."
            : "%s can submit up to %s guessed keys a window, and learn which of them anyone else saw."
                .formatted(
                    minPeers == 2
                        ? "A single input peer"
                        : (minPeers - 1) + " input peers together",
                    Text.number(slots));
    return new Disclosure(
        result,
        probing,
        weights
            ? "An input peer can subtract its own weight; of two reporters, each learns the other's."
            : "An input peer can vary its own weight to find where min-weight is crossed.",
        "A key that all input peers reported is known to come from each. Published results tell an attacker which of its sources were noticed.");
  }
}
