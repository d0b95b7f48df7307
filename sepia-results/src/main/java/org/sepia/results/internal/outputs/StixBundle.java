package org.sepia.results.internal.outputs;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.sepia.results.internal.sightings.Sighting;
import org.sepia.results.internal.sightings.TypedKey;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.Tlp;

/** A bundle of STIX 2.1 with an indicator and a sighting for each key. */
record StixBundle(Path path) implements KeyListFormat {
  private static final String VERSION = "2.1";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private static final Map<Tlp, List<Map<String, Object>>> MARKINGS =
      Maps.toMap(EnumSet.allOf(Tlp.class), StixBundle::markings);

  @Override
  public void write(List<Listed> keys, Publisher publisher, Instant now) {
    String author = "identity--" + publisher.id("identity");
    List<Object> objects = new ArrayList<>();
    objects.add(
        object(
                author,
                Instant.EPOCH,
                Instant.EPOCH) // it has one version, however often it is written
            .put("name", publisher.title())
            .put("identity_class", "system")
            .build());
    keys.stream()
        .flatMap(key -> requireNonNull(MARKINGS.get(key.sighting().tlp())).stream())
        .distinct()
        .forEach(objects::add);
    for (Listed key : keys) {
      Sighting sighting = key.sighting();
      String indicator = "indicator--" + publisher.id(sighting);
      Map<String, Object> source =
          ImmutableMap.of(
              "created_by_ref",
              author,
              "object_marking_refs",
              Lists.transform(
                  requireNonNull(MARKINGS.get(sighting.tlp())),
                  marking -> requireNonNull(marking.get("id"))));
      objects.add(
          object(indicator, sighting.created(), sighting.modified())
              .putAll(source)
              .put("name", sighting.key())
              .put("description", Publisher.describe(sighting))
              .put("indicator_types", List.of("anomalous-activity"))
              .put("pattern_type", "stix")
              .put("pattern", "[" + comparison(key.key()) + "]")
              .put("valid_from", TIME.format(sighting.first()))
              .put("valid_until", TIME.format(key.expires()))
              .build());
      objects.add(
          object(
                  "sighting--" + publisher.id("sighting", sighting.job(), sighting.key()),
                  sighting.created(),
                  sighting.modified())
              .putAll(source)
              .put("sighting_of_ref", indicator)
              .put("first_seen", TIME.format(sighting.first()))
              .put("last_seen", TIME.format(sighting.last()))
              .put("count", sighting.windows())
              .build());
    }
    KeyListFormat.replace(
        path,
        Json.line(
            ImmutableMap.of(
                "type", "bundle", "id", "bundle--" + UUID.randomUUID(), "objects", objects)));
  }

  private static ImmutableMap.Builder<String, Object> object(String id, Instant created) {
    return ImmutableMap.<String, Object>builder()
        .put("type", id.substring(0, id.indexOf("--")))
        .put("spec_version", VERSION)
        .put("id", id)
        .put("created", TIME.format(created));
  }

  private static ImmutableMap.Builder<String, Object> object(
      String id, Instant created, Instant modified) {
    return object(id, created).put("modified", TIME.format(modified));
  }

  private static String comparison(TypedKey key) {
    String value = "'" + key.value().replace("\\", "\\\\").replace("'", "\\'") + "'";
    if (key.port() != null) {
      return Stream.of("src", "dst")
          .map(
              end ->
                  "(network-traffic:%s_ref.value = %s AND network-traffic:%s_port = %s)"
                      .formatted(end, value, end, key.port()))
          .collect(Collectors.joining(" OR "));
    }
    return switch (key.kind()) {
      case ADDRESS ->
          (value.contains(":") ? "ipv6-addr" : "ipv4-addr")
              + (value.contains("/") ? ":value ISSUBSET " : ":value = ")
              + value;
      case DOMAIN -> "domain-name:value = " + value;
      case URL -> "url:value = " + value;
      case HASH -> "file:hashes.'" + key.algorithm() + "' = " + value;
      case TEXT -> "x-sepia-key:value = " + value;
    };
  }

  /**
   * STIX 2.1 defines the four markings of TLP 1.0, which every reader knows. The one that 2.0 added
   * comes from OASIS's extension, beside the nearest of those.
   */
  private static List<Map<String, Object>> markings(Tlp tlp) {
    return switch (tlp) {
      case CLEAR -> List.of(marking("613f2e26-407d-48c7-9eca-b8e91df99dc9", "white"));
      case GREEN -> List.of(marking("34098fce-860f-48ae-8e50-ebd3cc5e41da", "green"));
      case AMBER -> List.of(marking("f88d31f6-486f-44da-b317-01333bde0b82", "amber"));
      case RED -> List.of(marking("5e57c739-391a-4eb3-b6be-7d15ca92d5ed", "red"));
      case AMBER_STRICT ->
          List.of(
              markings(Tlp.AMBER).get(0),
              object(
                      "marking-definition--939a9414-2ddd-4d32-a0cd-375ea402b003",
                      Instant.parse("2022-10-01T00:00:00Z"))
                  .put("name", tlp.label())
                  .put(
                      "extensions",
                      Map.of(
                          "extension-definition--60a3c5c5-0d10-413e-aab3-9e08dde9e88d",
                          ImmutableMap.of(
                              "extension_type", "property-extension", "tlp_2_0", "amber+strict")))
                  .build());
    };
  }

  private static Map<String, Object> marking(String uuid, String colour) {
    return object("marking-definition--" + uuid, Instant.parse("2017-01-20T00:00:00Z"))
        .put("name", "TLP:" + Ascii.toUpperCase(colour))
        .put("definition_type", "tlp")
        .put("definition", Map.of("tlp", colour))
        .build();
  }
}
