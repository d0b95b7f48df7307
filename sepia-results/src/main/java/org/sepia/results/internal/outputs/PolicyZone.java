package org.sepia.results.internal.outputs;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.results.internal.sightings.Sighting;
import org.sepia.results.internal.sightings.TypedKey;

/**
 * A DNS response policy zone, by which a resolver denies the listed names, and any name that
 * resolves to a listed address. A name is letters, digits, hyphens and underscores with a known
 * ending, so no key can be a directive, a wildcard or another kind of trigger.
 *
 * @param zone its name, without the root's dot
 */
record PolicyZone(Path path, String zone) implements KeyListFormat {
  /** One owner name that is any longer would keep the whole zone from loading. */
  private static final int LONGEST_NAME = 253;

  private static final Pattern SERIAL = Pattern.compile("(?m)^@ SOA \\S+ \\S+ (\\d{1,10}) ");

  @Override
  public Optional<String> entry(Sighting sighting, TypedKey key) {
    Optional<String> owner =
        switch (key.kind()) {
          case ADDRESS -> key.prefix().map(PolicyZone::trigger);
          case DOMAIN -> Optional.of(key.value());
          case URL, HASH, TEXT -> Optional.empty();
        };
    return owner.filter(name -> name.length() + 1 + zone.length() <= LONGEST_NAME);
  }

  /** The length, then the octets or words from the last, with {@code zz} in place of {@code ::}. */
  private static String trigger(Prefix prefix) {
    List<String> parts =
        Splitter.on(CharMatcher.anyOf(".:/"))
            .omitEmptyStrings()
            .splitToList(prefix.toString().replace("::", ":zz:"));
    return String.join(".", Lists.reverse(parts)) + ".rpz-ip";
  }

  @Override
  public void write(List<Listed> keys, Publisher publisher, Instant now) {
    String before = KeyListFormat.read(path);
    Matcher written = SERIAL.matcher(before);
    long serial = written.find() ? Long.parseLong(written.group(1)) : 0;
    if (!text(keys, publisher, serial).equals(before)) {
      KeyListFormat.replace(
          path, text(keys, publisher, Math.max(serial + 1, now.getEpochSecond())));
    }
  }

  private String text(List<Listed> keys, Publisher publisher, long serial) {
    String marking =
        keys.stream()
            .map(key -> key.sighting().tlp())
            .max(Comparator.naturalOrder())
            .map(strictest -> " " + strictest.label())
            .orElse("");
    String head =
        """
        ; Written by %s.%s
        $ORIGIN %s.
        $TTL 60
        @ SOA localhost. nobody.invalid. %s 60 60 3600 60
        @ NS localhost.
        """
            .formatted(publisher.title(), marking, zone, serial);
    return keys.stream()
        .map(key -> key.name() + " CNAME .\n")
        .sorted()
        .collect(Collectors.joining("", head, ""));
  }
}
