package org.sepia.results.internal.outputs;

import com.google.common.base.Ascii;
import com.google.common.collect.ObjectArrays;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.indicator.AddressRange;
import org.sepia.federation.internal.config.ConfigTable;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.results.internal.sightings.TypedKey;

/** Reads an output that lists keys. All have the same safeguards, since any may end in a block. */
record KeyListTable(PeerFile file, ConfigTable table) {
  static final List<String> TYPES = List.of("address-list", "rpz", "stix", "misp");

  /** The most keys in a format that describes each, and takes some kilobytes of heap for it. */
  static final int MOST_DESCRIBED = 20_000;

  private static final String[] COMMON = {"path", "expiry", "allow", "min-peers", "max-entries"};
  private static final Pattern ZONE =
      Pattern.compile("(?=.{1,100}$)([a-z0-9_-]{1,63}\\.)*[a-z0-9_-]{1,63}");

  Output read(String type) {
    OutputTable common = new OutputTable(table);
    common.allow(
        switch (type) {
          case "rpz" -> ObjectArrays.concat(COMMON, "zone");
          case "misp" -> ObjectArrays.concat(COMMON, "to-ids");
          default -> COMMON;
        });
    common.require("jobs", "name the jobs whose keys are to be listed, as some reveal victims");
    if (file.ownPrefixes().isEmpty()) {
      throw table.error(
          "type",
          "this list could hold your own addresses",
          "set own-prefixes at the top of this file");
    }
    KeyListFormat format =
        switch (type) {
          case "rpz" -> new PolicyZone(common.path(), zone());
          case "stix" -> new StixBundle(common.path());
          case "misp" ->
              new MispFeed(common.path(), table.choice("to-ids", "false", "true").equals("true"));
          default -> new AddressList(common.path());
        };
    boolean described = format instanceof StixBundle || format instanceof MispFeed;
    return new Output.Keys(
        table.name(),
        table.texts("jobs"),
        common.expiry(described ? Duration.ofDays(7) : Duration.ofHours(1)),
        common.minPeers(),
        (int)
            table.number(
                "max-entries",
                1,
                described ? MOST_DESCRIBED : 1_000_000,
                described ? 10_000 : 65_536),
        safeguards(format),
        format);
  }

  private String zone() {
    new OutputTable(table)
        .require(
            "zone", "add the name by which the resolver loads it, such as zone = \"sepia.rpz\"");
    String zone = Ascii.toLowerCase(table.text("zone")).replaceFirst("\\.$", "");
    if (!ZONE.matcher(zone).matches()) {
      throw table.error(
          "zone",
          "this is no name of a zone",
          "write it like \"sepia.rpz\", in at most 100 characters");
    }
    return zone;
  }

  private Safeguards safeguards(KeyListFormat format) {
    List<Prefix> prefixes = new ArrayList<>(file.table().list("own-prefixes", Prefix::parse));
    file.table().list("never-share", AddressRange::prefixesOf).forEach(prefixes::addAll);
    List<String> domains = new ArrayList<>();
    for (String entry : table.texts("allow")) {
      TypedKey name = TypedKey.of(entry.strip());
      if (name.kind() == TypedKey.Kind.DOMAIN && name.port() == null) {
        domains.add(name.value());
      } else {
        prefixes.add(
            Prefix.tryParse(entry.strip())
                .orElseThrow(
                    () ->
                        table.error(
                            "allow",
                            BadInputException.quote(entry) + " is neither a prefix nor a domain",
                            "write it like 192.0.2.0/24, or like example.org, which covers the names below it")));
      }
    }
    if (format instanceof PolicyZone && domains.isEmpty()) {
      throw table.error(
          "allow", "this zone could hold your own names", "add your domains to allow");
    }
    return new Safeguards(prefixes, domains);
  }
}
