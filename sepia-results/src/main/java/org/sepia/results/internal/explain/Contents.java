package org.sepia.results.internal.explain;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.List;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.feature.FeatureSpec;

/** Says in words what a job takes from the records. */
final class Contents {
  private Contents() {}

  /** One paragraph, or none for plain data and for volume, whose counters have names. */
  static List<String> of(JobTerms job) {
    String feature = Ascii.toLowerCase(job.summary().getOrDefault("feature", "volume"));
    if (feature.equals("volume")) {
      return List.of();
    }
    String usual = FeatureSpec.parse(feature).map(FeatureSpec::usualCount).orElse("flows");
    String count = Ascii.toLowerCase(job.summary().getOrDefault("count", usual));
    String parts =
        Splitter.on('+')
            .trimResults()
            .splitToStream(feature)
            .map(name -> name.equals("application") ? application(job) : part(name))
            .collect(joining(" and "));
    String amount =
        switch (count) {
          case "alerts" -> "the number of its alerts";
          case "severity" ->
              "the sum over its alerts of 4, 3 or 2 for priority 1, 2 or 3, and otherwise 1";
          case "handshakes" -> "the number of its TLS handshakes";
          default -> "the number of its " + count;
        };
    return List.of("Records are grouped by %s, and each group has %s.".formatted(parts, amount));
  }

  private static String application(JobTerms job) {
    return "application (guessed from the sizes of a flow's first four packets by the model "
        + job.summary().get("model")
        + ")";
  }

  private static String part(String name) {
    String side = name.startsWith("src-") ? "source " : "destination ";
    if (name.contains("/")) {
      return side + "prefix";
    }
    return switch (name) {
      case "src-ip", "dst-ip" -> side + "address";
      case "src-port", "dst-port" -> side + "port";
      case "src-as", "dst-as" -> side + "AS";
      case "signature" -> "signature (a rule's number or a notice's type, not its message)";
      case "object" -> "the URL that was requested, with its query";
      case "tls-public-key" ->
          "the SHA-256 of the server's key, which for a public site tells which site it is";
      case "tls-version" -> "TLS version";
      case "tls-cipher" -> "class of cipher";
      case "tls-group" -> "key-exchange group";
      case "tls-key" -> "the type and size of the server's key";
      case "tls-signature" -> "the algorithm that signed the server's certificate";
      case "tls-validity" -> "whether the server's certificate was in date";
      case "tls-lifetime" -> "the lifetime of the server's certificate";
      case "tls-chain" -> "the gravest error in the server's chain";
      case "tls-chain-length" -> "the length of the server's chain";
      case "tls-host" -> "whether the certificate fits the host name (not the name itself)";
      case "tls-grade" -> "the grade of the server's certificate";
      case "tls-fingerprint" ->
          "the SHA-256 of the server's certificate, which for a public site tells which site it is";
      default -> name;
    };
  }
}
