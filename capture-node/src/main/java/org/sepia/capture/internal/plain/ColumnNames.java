package org.sepia.capture.internal.plain;

import com.google.common.collect.Sets;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.sepia.capture.internal.indicator.Indicator;

/** What the name of a column says of its cells. */
final class ColumnNames {
  private static final Set<String> TALLIES =
      Headers.words("weight weights count counts cnt hits total sum frequency freq anzahl");

  private static final Set<String> WEIGHTS =
      Sets.union(
          Sets.union(Headers.WEIGHT_WORDS, TALLIES),
          Headers.words(
              "attacks scans probes logins failures failed tries reports sightings queries sessions"
                  + " messages mails times records conns quantity qty traffic gewicht wert treffer"
                  + " menge nombre poids cantidad peso"));

  private static final Set<String> NO_WEIGHTS =
      Headers.words(
          "port sport dport srcport dstport time timestamp ts epoch date datetime day year seen"
              + " firstseen lastseen first last added created updated expires expiry ttl id asn as"
              + " ticket proto protocol code status type version length mask netmask cidr prefix");

  private static final Set<String> KEYS =
      Sets.union(
          Headers.KEY_WORDS,
          Headers.words(
              "hash hashes md5 sha sha1 sha256 sha512 256 ja3 ja3s fingerprint checksum digest file"
                  + " filename filehash url urls uri link domains hosts hostnames fqdn rrname qname"
                  + " ioc iocs indicator indicators observable value cidr network networks netblock"
                  + " subnet range prefixes ipaddress ipaddr sip dip attacker username email"));

  private static final Pattern FIELD_PATH =
      Pattern.compile("(?:\\w+\\.)+(?:id|name|ip|host|domain|category|network|data|date|email)");

  private ColumnNames() {}

  static boolean isWeight(String name) {
    List<String> words = Headers.wordsOf(name);
    return !Collections.disjoint(words, TALLIES)
        || (!Collections.disjoint(words, WEIGHTS) && !isNoWeight(name));
  }

  /** Whether it is known to hold numbers of another sort. */
  static boolean isNoWeight(String name) {
    List<String> words = Headers.wordsOf(name);
    return !Collections.disjoint(words, NO_WEIGHTS) && Collections.disjoint(words, TALLIES);
  }

  /** Whether it says nothing but what the keys are, as {@code SHA-256} and {@code source.ip} do. */
  static boolean isKey(String name) {
    List<String> words = Headers.wordsOf(name);
    return !words.isEmpty()
        && KEYS.containsAll(words)
        && Indicator.of(name).kind() == Indicator.Kind.TEXT;
  }

  /** Whether it is a name such as {@code host.name}, which only happens to end like a domain. */
  static boolean isFieldPath(String cell) {
    return FIELD_PATH.matcher(cell).matches();
  }

  static boolean mentionsKey(String name) {
    return !Collections.disjoint(Headers.wordsOf(name), KEYS);
  }

  /** Whether a person could have written it above a column: it is words, not a mistyped key. */
  static boolean couldBeOne(String cell) {
    return isKey(cell)
        || (!cell.isEmpty()
            && Character.isLetter(cell.charAt(0))
            && (cell.indexOf('.') < 0 || cell.indexOf(' ') >= 0)
            && !CountParser.isMissing(cell)
            && !Indicator.of(cell).isRecognised());
  }
}
