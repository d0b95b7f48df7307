package org.sepia.results.internal.outputs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.results.internal.outputs.ResultActionsFixture.hour;
import static org.sepia.results.internal.store.SampleConclusions.TOTAL;
import static org.sepia.results.internal.store.SampleConclusions.events;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.protocol.Input;
import org.sepia.results.internal.history.LocalValue;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.PrivateRows;

/** Outputs that carry new sightings, and anomalies as they begin and end. */
class NewsTest {
  private final Path folder;

  NewsTest(@TempDir Path folder) {
    this.folder = folder;
  }

  private ResultActionsFixture carrying(String lines) throws IOException {
    return new ResultActionsFixture(
        folder, "[outputs.announced]\ntype = 'json-lines'\npath = 'announced'\n" + lines);
  }

  private List<JsonNode> announced() throws IOException {
    Path file = folder.resolve("announced");
    return Files.exists(file)
        ? Files.readAllLines(file).stream().map(Json::parse).toList()
        : List.of();
  }

  private List<String> announced(String... fields) throws IOException {
    return announced().stream()
        .map(
            one ->
                Stream.of(fields)
                    .map(field -> one.path(field).asText())
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  @Test
  void aKeyIsAnnouncedOnceUntilItHasExpired() throws IOException {
    ResultActionsFixture peer = carrying("carry = 'sightings'\nexpiry = '3h'");
    peer.conclude(events(hour(0), 3, "steady", "back"));
    peer.restart();
    peer.conclude(events(hour(0), 3, "steady", "back"));
    for (int hour = 1; hour < 6; hour++) {
      peer.conclude(events(hour(hour), 3, "steady"));
      peer.sum(hour, 1, 2, 3);
    }
    peer.conclude(events(hour(6), 4, "steady", "back"));
    assertThat(announced("key", "first_seen", "expires", "windows", "peers", "tlp"))
        .containsExactly(
            "steady 2026-01-01T00:00:00Z 2026-01-01T04:00:00Z 1 3 TLP:AMBER",
            "back 2026-01-01T00:00:00Z 2026-01-01T04:00:00Z 1 3 TLP:AMBER",
            "back 2026-01-01T00:00:00Z 2026-01-01T10:00:00Z 2 4 TLP:AMBER");
    assertThat(announced("id").get(2))
        .isEqualTo(announced("id").get(1))
        .isNotEqualTo(announced("id").get(0));
  }

  @Test
  void aKeyIsNewWhenEnoughMembersFirstReportIt() throws IOException {
    ResultActionsFixture peer = carrying("carry = 'sightings'\nmin-peers = 4");
    peer.conclude(events(hour(0), 3, "a"));
    peer.conclude(events(hour(1), 4, "a"));
    assertThat(announced("window")).containsExactly("2026-01-01T01:00:00Z");
  }

  @Test
  void aReplayedWindowIsNoNewsAndHidesNone() throws IOException {
    ResultActionsFixture peer = carrying("carry = 'sightings'\nexpiry = '1h'");
    peer.now = hour(99).end().plusSeconds(3600);
    peer.conclude(events(hour(99), 3, "a"));
    peer.conclude(events(hour(7), 3, "a", "b"));
    assertThat(announced()).isEmpty();
    peer.conclude(events(hour(100), 3, "a"));
    assertThat(announced("key", "first_seen", "windows"))
        .containsExactly("a 2026-01-01T07:00:00Z 3");
  }

  @Test
  void manyAreQueuedAcrossARestartButForThoseErased() throws IOException {
    Path obstacle = Files.createDirectory(folder.resolve("announced"));
    ResultActionsFixture peer = carrying("carry = 'sightings'");
    List<String> keys = IntStream.range(0, 600).mapToObj(i -> "key " + i).toList();
    peer.conclude(events(hour(0), 3, keys.toArray(String[]::new)));
    peer.journal.sightings().erase("key 0");
    Files.delete(obstacle);
    peer.restart();
    peer.pass(1);
    assertThat(announced("key")).isEqualTo(keys.subList(1, 600));
  }

  @Test
  void noOutputGetsAnAnswer() throws IOException {
    ResultActionsFixture peer =
        carrying(
            "carry = ['sightings', 'anomalies']\n[outputs.all]\ntype = 'json-lines'\npath = 'all'\n[outputs.graphs]\ntype = 'metrics'");
    peer.conclude(PrivateRows.answer(hour(0), "192.0.2.1"));
    peer.restart();
    peer.pass(1);
    assertThat(announced()).isEmpty();
    assertThat(folder.resolve("all")).doesNotExist();
    assertThat(peer.metrics()).doesNotContain("answers");
  }

  /** The first two days are replayed. From hour 50 the aggregate is high until 55, with a pause. */
  static void incident(ResultActionsFixture peer, int hours, IntToLongFunction ours) {
    peer.now = Comparators.max(peer.now, hour(48).start());
    for (int hour = 0; hour < hours; hour++) {
      if (ours.applyAsLong(hour) >= 0) {
        peer.journal
            .history()
            .keep(
                hour(hour),
                TOTAL,
                LocalValue.of(TOTAL, Input.vector(ours.applyAsLong(hour), 0, 0)));
      }
      peer.sum(hour, hour >= 50 && hour < 55 && hour != 52 ? 9000 : 600, 0, 0);
      if (hour == 55) {
        peer.restart();
      }
    }
  }

  @Test
  void eachSideOfAnAnomalyBeginsAndEndsOnce() throws IOException {
    incident(carrying("carry = 'anomalies'"), 70, hour -> hour >= 51 && hour < 60 ? 900 : 100);
    assertThat(announced("window", "view", "state", "start", "end", "value"))
        .containsExactly(
            "2026-01-03T02:00:00Z aggregate began 2026-01-03T02:00:00Z 2026-01-03T03:00:00Z 9000.0",
            "2026-01-03T03:00:00Z local began 2026-01-03T03:00:00Z 2026-01-03T04:00:00Z 900.0",
            "2026-01-03T13:00:00Z aggregate ended 2026-01-03T02:00:00Z 2026-01-03T07:00:00Z 9000.0",
            "2026-01-03T18:00:00Z local ended 2026-01-03T03:00:00Z 2026-01-03T12:00:00Z 900.0");
    assertThat(announced("id").subList(2, 4))
        .isEqualTo(announced("id").subList(0, 2))
        .doesNotHaveDuplicates();
  }

  @Test
  void ourSideDoesNotEndWhileWeHaveNoValues() throws IOException {
    incident(carrying("carry = 'anomalies'"), 70, hour -> hour < 51 ? 100 : hour < 53 ? 900 : -1);
    assertThat(announced("view", "state"))
        .containsExactly("aggregate began", "local began", "aggregate ended");
  }

  @Test
  void aReplayedAnomalyIsNoNews() throws IOException {
    ResultActionsFixture peer = carrying("carry = 'anomalies'");
    peer.now = hour(500).start();
    incident(peer, 56, hour -> 100);
    assertThat(announced()).isEmpty();
  }
}
