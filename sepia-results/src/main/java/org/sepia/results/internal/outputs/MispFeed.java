package org.sepia.results.internal.outputs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.results.internal.sightings.Sighting;
import org.sepia.results.internal.sightings.TypedKey;
import org.sepia.results.internal.store.Json;

/**
 * A folder in MISP's feed format, with an event for each job and marking. MISP takes up only what
 * has a later timestamp, and keeps what a feed no longer mentions. So each event is compared with
 * its last version, and a key that is no longer listed stays for a while as a deleted attribute.
 *
 * @param toIds whether MISP is to pass the keys on to detection systems
 */
record MispFeed(Path folder, boolean toIds) implements KeyListFormat {
  private static final Duration DELETED_FOR = Duration.ofDays(7);
  private static final Pattern EVENT_FILE =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}\\.json");
  private static final String UNDEFINED_THREAT = "4";
  private static final String ONGOING_ANALYSIS = "1";

  record EventFile(@JsonProperty("Event") Event event) {}

  /** Without its attributes, it is its entry in the manifest. */
  record Event(
      UUID uuid,
      String info,
      String date,
      String threatLevelId,
      String analysis,
      boolean published,
      long timestamp,
      @JsonProperty("Orgc") Organisation author,
      @JsonProperty("Tag") List<Tag> tags,
      @JsonProperty("Attribute") @Nullable List<Attribute> attributes) {
    Event with(long time, @Nullable List<Attribute> others) {
      return new Event(
          uuid, info, date, threatLevelId, analysis, published, time, author, tags, others);
    }

    List<Attribute> all() {
      return Objects.requireNonNullElse(attributes, List.of());
    }
  }

  record Organisation(String name, UUID uuid) {}

  record Tag(String name, String colour) {}

  record Attribute(
      UUID uuid,
      String type,
      String category,
      String value,
      String comment,
      String firstSeen,
      String lastSeen,
      boolean toIds,
      boolean deleted,
      long timestamp) {
    Attribute with(boolean gone, long time) {
      return new Attribute(
          uuid, type, category, value, comment, firstSeen, lastSeen, toIds, gone, time);
    }
  }

  @Override
  public void write(List<Listed> keys, Publisher publisher, Instant now) {
    PrivateFiles.folder(folder);
    Map<UUID, Event> events = written(publisher);
    ListMultimap<UUID, Attribute> listed = ArrayListMultimap.create();
    for (Listed key : keys) {
      Sighting sighting = key.sighting();
      UUID event = publisher.id("event", sighting.job(), sighting.tlp().label());
      events.computeIfAbsent(event, uuid -> event(uuid, sighting, publisher, now));
      listed.put(event, attribute(key, publisher));
    }
    Map<UUID, Event> manifest = new TreeMap<>();
    StringBuilder hashes = new StringBuilder();
    for (Event before : events.values()) {
      Event event = revised(before, listed.get(before.uuid()), now);
      if (!event.equals(before)) {
        KeyListFormat.publish(
            folder.resolve(event.uuid() + ".json"), Json.line(new EventFile(event)));
      }
      manifest.put(event.uuid(), event.with(event.timestamp(), null));
      listed.get(event.uuid()).stream()
          .flatMap(MispFeed::hashes)
          .forEach(hash -> hashes.append(hash).append(',').append(event.uuid()).append('\n'));
    }
    KeyListFormat.publish(folder.resolve("hashes.csv"), hashes.toString());
    KeyListFormat.publish(folder.resolve("manifest.json"), Json.line(manifest));
  }

  /** The events in the folder, which must all be this peer's: the others' would lose their keys. */
  private Map<UUID, Event> written(Publisher publisher) {
    Map<UUID, Event> events = new TreeMap<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file :
          files
              .filter(one -> EVENT_FILE.matcher(one.getFileName().toString()).matches())
              .toList()) {
        Event event =
            ours(KeyListFormat.read(file), publisher)
                .orElseThrow(
                    () ->
                        new UncheckedIOException(
                            file + " is damaged, or is not an event of this peer; move it away.",
                            new IOException()));
        events.put(event.uuid(), event);
      }
    } catch (IOException e) {
      throw new StorageException(folder, e);
    }
    return events;
  }

  private static Optional<Event> ours(String json, Publisher publisher) {
    try {
      return Optional.ofNullable(Json.parse(json, EventFile.class))
          .map(EventFile::event)
          .filter(event -> author(publisher).equals(event.author()));
    } catch (UncheckedIOException notAnEvent) {
      return Optional.empty();
    }
  }

  private static Event revised(Event before, List<Attribute> listed, Instant now) {
    long time = Math.max(now.getEpochSecond(), before.timestamp() + 1);
    Map<UUID, Attribute> others = new HashMap<>(Maps.uniqueIndex(before.all(), Attribute::uuid));
    List<Attribute> attributes = new ArrayList<>();
    for (Attribute attribute : listed) {
      Attribute old = others.remove(attribute.uuid());
      boolean same = old != null && old.equals(attribute.with(false, old.timestamp()));
      attributes.add(same ? old : attribute.with(false, time));
    }
    others.values().stream()
        .map(old -> old.deleted() ? old : old.with(true, time))
        .filter(old -> old.timestamp() > time - DELETED_FOR.toSeconds())
        .sorted(
            Comparator.comparingLong(Attribute::timestamp)
                .reversed()
                .thenComparing(Attribute::uuid))
        .limit(KeyListTable.MOST_DESCRIBED)
        .forEach(attributes::add);
    attributes.sort(Comparator.comparing(Attribute::uuid));
    return attributes.equals(before.all()) ? before : before.with(time, attributes);
  }

  private static Organisation author(Publisher publisher) {
    return new Organisation(publisher.title(), publisher.id("identity"));
  }

  private static Event event(UUID uuid, Sighting sighting, Publisher publisher, Instant now) {
    String colour =
        switch (sighting.tlp()) {
          case CLEAR -> "#ffffff";
          case GREEN -> "#33ff00";
          case AMBER, AMBER_STRICT -> "#ffc000";
          case RED -> "#ff2b2b";
        };
    return new Event(
        uuid,
        "Keys that the job %s revealed in the SEPIA federation %s"
            .formatted(sighting.job(), publisher.federation()),
        LocalDate.ofInstant(now, ZoneOffset.UTC).toString(),
        UNDEFINED_THREAT,
        ONGOING_ANALYSIS,
        true,
        0,
        author(publisher),
        List.of(new Tag(Ascii.toLowerCase(sighting.tlp().label()), colour)),
        List.of());
  }

  private Attribute attribute(Listed listed, Publisher publisher) {
    Sighting sighting = listed.sighting();
    TypedKey key = listed.key();
    String type =
        switch (key.kind()) {
          case ADDRESS ->
              publisher.feature(sighting.job()).orElse("").startsWith("src") ? "ip-src" : "ip-dst";
          case DOMAIN -> key.port() == null ? "domain" : "hostname";
          case URL -> "url";
          case HASH -> Ascii.toLowerCase(key.algorithm()).replace("-", "");
          case TEXT -> "text";
        };
    String category =
        switch (key.kind()) {
          case ADDRESS, DOMAIN, URL -> "Network activity";
          case HASH -> "Payload delivery";
          case TEXT -> "Other";
        };
    return new Attribute(
        publisher.id("attribute", sighting.job(), sighting.tlp().label(), sighting.key()),
        key.port() == null ? type : type + "|port",
        category,
        key.port() == null ? key.value() : key.value() + "|" + key.port(),
        Publisher.describe(sighting) + " Expires " + listed.expires() + ".",
        sighting.first().toString(),
        sighting.last().toString(),
        toIds && key.kind() != TypedKey.Kind.TEXT,
        false,
        0);
  }

  /** By these MISP looks a value up in a feed that it has not imported. */
  @SuppressWarnings("deprecation") // the format prescribes MD5
  private static Stream<HashCode> hashes(Attribute attribute) {
    Stream<String> parts =
        attribute.type().contains("|")
            ? Splitter.on('|').splitToStream(attribute.value())
            : Stream.of(attribute.value());
    return parts.map(part -> Hashing.md5().hashString(part, UTF_8));
  }
}
