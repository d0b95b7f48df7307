package org.sepia.inputpeer.internal.summary;

import static org.sepia.capture.internal.BadInputException.quote;
import static org.sepia.inputpeer.internal.summary.Feature.DEFAULT_IPV6_LENGTH;
import static org.sepia.inputpeer.internal.summary.Feature.WHOLE;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.tls.TlsFeature;
import org.sepia.inputpeer.internal.summary.Feature.Field;

/** Reads the names of features, as {@link Feature#parse} describes them. */
final class FeatureNames {
  static final String NAMES =
      "volume, src-port, dst-port, protocol, src-as, dst-as, src-ip, dst-ip, application, signature, a TLS feature such as tls-version, a prefix such as src-ip/16, or a combination such as src-ip+dst-port";

  private static final int MOST_PARTS = 3;

  private static final Pattern PREFIXED =
      Pattern.compile("((?:src|dst)-ip)/(\\d{1,3})(?:/(\\d{1,3}))?");

  private FeatureNames() {}

  static Feature parse(String text) throws BadInputException {
    String where = "Feature " + quote(text);
    List<String> names = Splitter.on('+').trimResults().splitToList(text.toLowerCase(Locale.ROOT));
    if (names.size() > MOST_PARTS || (names.size() > 1 && names.contains("volume"))) {
      throw new BadInputException(
          where,
          "a combination has at most three parts, and volume is not one",
          "write it like src-ip+dst-port");
    }
    return parse(where, names);
  }

  private static Feature parse(String where, List<String> names) throws BadInputException {
    String name = names.get(0);
    Feature rest = names.size() == 1 ? null : parse(where, names.subList(1, names.size()));
    if (name.startsWith("tls")) {
      TlsFeature tls =
          TlsFeature.named(name)
              .orElseThrow(
                  () ->
                      new BadInputException(
                          where,
                          "there is no such feature",
                          "use " + Joiner.on(", ").join(TlsFeature.values())));
      return new Feature(Field.TLS, tls, WHOLE, WHOLE, rest, null);
    }
    Matcher prefixed = PREFIXED.matcher(name);
    String base = prefixed.matches() ? prefixed.group(1) : name;
    Field field =
        Arrays.stream(Field.values())
            .filter(candidate -> candidate.spelling().equals(base))
            .findAny()
            .orElseThrow(
                () -> new BadInputException(where, "there is no such feature", "use " + NAMES));
    if (!prefixed.matches()) {
      return new Feature(field, null, WHOLE, WHOLE, rest, null);
    }
    int ipv4 = Integer.parseInt(prefixed.group(2));
    int ipv6 =
        prefixed.group(3) == null ? DEFAULT_IPV6_LENGTH : Integer.parseInt(prefixed.group(3));
    if (ipv4 > 32 || ipv6 > 128) {
      throw new BadInputException(
          where,
          "a prefix is longer than its address",
          "give an IPv4 length up to 32, then an IPv6 length up to 128, as in src-ip/24/48");
    }
    return new Feature(field, null, ipv4, ipv6, rest, null);
  }
}
