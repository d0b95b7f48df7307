package org.sepia.results.internal.outputs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.results.internal.outputs.ResultActionsFixture.hour;
import static org.sepia.results.internal.store.SampleConclusions.events;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.results.internal.sightings.Sighting;
import org.sepia.results.internal.sightings.TypedKey;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.Span;

/** What the lists of keys have in common. {@link ConsumersTest} has their syntax. */
class KeyListTest {
  /** One output of each type, all named as their types and their files. */
  static String lists(String jobs, String more) {
    return "own-prefixes = '203.0.113.0/24'\nnever-share = '198.51.100.128/25'\n"
        + KeyListTable.TYPES.stream()
            .map(
                type ->
                    "[outputs.%1$s]\ntype = '%1$s'\npath = '%1$s'\njobs = %2$s\nallow = ['198.51.100.53', 'Ours.example.org']\n%3$s\n%4$s"
                        .formatted(
                            type, jobs, more, type.equals("rpz") ? "zone = 'sepia.rpz'\n" : ""))
            .collect(Collectors.joining());
  }

  private final ResultActionsFixture peer;

  KeyListTest(@TempDir Path folder) throws IOException {
    peer = new ResultActionsFixture(folder, lists("'scanners'", "expiry = '2h'"));
  }

  private String text(String type) throws IOException {
    Path path = peer.folder.resolve(type);
    if (!type.equals("misp")) {
      return Files.readString(path);
    }
    StringBuilder events = new StringBuilder();
    for (Map.Entry<String, JsonNode> event : Json.parse(text("misp/manifest.json")).properties()) {
      events.append(text("misp/" + event.getKey() + ".json"));
    }
    return events.toString();
  }

  private List<JsonNode> attributes() throws IOException {
    return Json.parse(text("misp")).at("/Event/Attribute").valueStream().toList();
  }

  @Test
  void noListHoldsWhatIsSparedOrNotPublic() throws IOException {
    List<String> before = new ArrayList<>();
    peer.pass(1);
    for (String type : List.of("address-list", "rpz", "misp")) {
      before.add(text(type));
    }
    peer.conclude(
        events(
            hour(0),
            3,
            "203.0.113.9",
            "198.51.100.53:53",
            "198.51.100.200",
            "10.0.0.1",
            "198.18.0.0/15",
            "::ffff:198.51.100.53",
            "ours.example.org",
            "www.ours.example.org:443",
            "example.org",
            "OURS.example.org.",
            "co.uk",
            "github.io",
            "printer.local",
            "1.2.0.192.in-addr.arpa",
            "https://user@www.ours.example.org/a",
            "http://203.0.113.9/a",
            "http://[::1]/a",
            "http://intranet/a"));
    assertThat(List.of(text("address-list"), text("rpz"), text("misp"))).isEqualTo(before);
    assertThat(text("stix")).doesNotContain("indicator");
  }

  @Test
  void aReplayedWindowListsNothingAndProlongsNothing() throws IOException {
    peer.conclude(events(hour(50), 3, "192.0.2.1"));
    peer.pass(3600);
    peer.conclude(events(hour(3), 3, "192.0.2.1", "192.0.2.22"));
    peer.conclude(events(hour(1), 3, "192.0.2.1"));
    peer.restart();
    peer.pass(3599);
    for (String type : KeyListTable.TYPES) {
      assertThat(text(type))
          .containsAnyOf("192.0.2.1", "32.1.2.0.192")
          .doesNotContain("192.0.2.22", "32.22.");
    }
    assertThat(text("stix"))
        .contains(
            "\"first_seen\":\"2026-01-01T01:00:00.000Z\"",
            "\"valid_until\":\"2026-01-03T05:00:00.000Z\"");
    peer.pass(1);
    assertThat(text("address-list") + text("rpz") + text("stix")).doesNotContain("192");
  }

  @Test
  void aMispAttributeGetsALaterTimestampWithEachChangeAndOnlyThen() throws IOException {
    peer.conclude(events(hour(0), 3, "192.0.2.1"));
    String first = text("misp");
    List<JsonNode> versions = new ArrayList<>(attributes());
    peer.restart();
    peer.pass(1);
    assertThat(text("misp")).isEqualTo(first);
    peer.pass(7200);
    versions.addAll(attributes());
    peer.conclude(events(hour(2), 3, "192.0.2.1")); // in the very second in which it was deleted
    versions.addAll(attributes());
    assertThat(versions)
        .map(one -> one.get("deleted").asBoolean())
        .containsExactly(false, true, false);
    assertThat(versions)
        .map(one -> one.get("timestamp").asLong())
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(versions).map(one -> one.get("uuid")).containsOnly(versions.get(0).get("uuid"));
    peer.pass(7200);
    peer.pass(Duration.ofDays(7).toSeconds());
    assertThat(attributes()).isEmpty();
  }

  @Test
  void anotherAuthorsMispEventIsLeftAlone() throws IOException {
    Path other =
        Files.createDirectory(peer.folder.resolve("misp")).resolve(new UUID(1, 1) + ".json");
    Files.writeString(other, "{\"Event\":{\"info\":\"Theirs\"}}");
    peer.conclude(events(hour(0), 3, "192.0.2.1"));
    assertThat(peer.problems()).singleElement().asString().contains("move it away");
    assertThat(peer.folder.resolve("misp/manifest.json")).doesNotExist();
    Files.delete(other);
    peer.pass(1);
    assertThat(peer.problems()).isEmpty();
    assertThat(attributes()).hasSize(1);
  }

  /** Others choose the keys, and one that threw would stop the peer at every start. */
  @Test
  void anyTextHasAKindAndGivesAZoneNothingButAPlainName() {
    List<String> pieces =
        List.of(
            "192.0.2.1",
            "2001:db8:",
            "example.net",
            "http://",
            "::ffff:",
            "ab".repeat(16),
            "sha1:",
            "rpz-ip",
            "[.]",
            "\u00df",
            "\ud800",
            "1",
            "99999",
            "/24",
            ".",
            ":",
            "/",
            "[",
            "]",
            "@",
            "*",
            "-",
            "_",
            " ",
            "\n",
            "\0",
            "\\",
            "%",
            "?",
            ";");
    Safeguards safeguards = new Safeguards(List.of(), List.of());
    PolicyZone zone = new PolicyZone(peer.folder, "sepia.rpz");
    peer.conclude(events(hour(0), 3, "a"));
    Sighting any = peer.journal.sightings().search(null, null, Span.ALWAYS, 1).get(0);
    Random random = new Random(18);
    Set<TypedKey.Kind> kinds = EnumSet.noneOf(TypedKey.Kind.class);
    for (int i = 0; i < Integer.getInteger("sepia.keys", 5000); i++) {
      String text =
          random
              .ints(random.nextInt(7), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(Collectors.joining());
      TypedKey key = TypedKey.of(text);
      kinds.add(key.kind());

      if (safeguards.permit(key)) {
        zone.entry(any, key)
            .ifPresent(
                owner ->
                    assertThat(owner)
                        .matches(
                            "([a-z0-9_-]{1,63}\\.)+"
                                + (key.kind() == TypedKey.Kind.ADDRESS ? "rpz-ip" : "[a-z]+")));
      }
    }
    assertThat(kinds).containsExactly(TypedKey.Kind.values());
  }

  private long serial() throws IOException {
    return Long.parseLong(text("rpz").replaceFirst("(?s).*invalid\\. (\\d+) .*", "$1"));
  }

  @Test
  void aZonesSerialRisesWithEachChangeAndItsFileKeepsItsRights() throws IOException {
    Path zone = peer.folder.resolve("rpz");
    peer.conclude(events(hour(1), 3, "a.example.net"));
    long first = serial();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(zone)))
        .isEqualTo("rw-------");
    Files.setPosixFilePermissions(zone, PosixFilePermissions.fromString("rw-r-----"));
    peer.restart();
    peer.pass(0);
    assertThat(serial()).isEqualTo(first);
    peer.conclude(events(hour(0), 3, "b.example.net"));
    assertThat(serial()).isEqualTo(first + 1);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(zone)))
        .isEqualTo("rw-r-----");
  }
}
