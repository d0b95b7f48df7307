package org.sepia.results.internal.sightings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.results.internal.store.SampleConclusions.SCANNERS;
import static org.sepia.results.internal.store.SampleConclusions.START;
import static org.sepia.results.internal.store.SampleConclusions.events;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeMultimap;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Term;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;
import org.sepia.protocols.Correlate;
import org.sepia.results.internal.history.LocalValue;
import org.sepia.results.internal.history.ResultJournal;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.PrivateRows;
import org.sepia.results.internal.store.SampleConclusions;
import org.sepia.results.internal.store.Span;
import org.sepia.results.internal.store.Tlp;

class SightingStoreTest {
  private static final Edition EDITION = SampleConclusions.edition(1, START, 3600, SCANNERS);

  private final Database database = Database.inMemory();
  private final ResultJournal journal = SampleConclusions.journal(database);
  private final SightingStore store = journal.sightings();

  private static Batch hour(int hour) {
    return SampleConclusions.batch(EDITION, hour);
  }

  private void reveal(int hour, String... keys) {
    journal.conclude(events(hour(hour), 3, keys));
  }

  private void report(int hour, String key) {
    journal
        .history()
        .keep(
            hour(hour),
            SCANNERS,
            LocalValue.of(SCANNERS, Input.events(Map.of(Key.parse(key), 1L))));
  }

  private List<String> keys(@Nullable String wanted, Span span) {
    return store.search(wanted, null, span, 100).stream().map(Sighting::key).toList();
  }

  private Sighting one(String key) {
    return Iterables.getOnlyElement(store.search(key, "scanners", Span.ALWAYS, 2));
  }

  @Test
  void windowsInAnyOrderAndRepeatedGiveWhatTheResultsSay() {
    Random random = new Random(18);
    List<Integer> hours = new ArrayList<>(IntStream.range(0, 60).boxed().toList());
    Collections.shuffle(hours, random);
    TreeMultimap<String, Integer> seen = TreeMultimap.create();
    for (int hour : hours) {
      String[] keys =
          random.ints(3, 1, 30).distinct().mapToObj(i -> "192.0.2." + i).toArray(String[]::new);
      Stream.of(keys).forEach(key -> seen.put(key, hour));
      journal.conclude(new Conclusion.Failed(hour(hour), SCANNERS, "Not yet.", true));
      journal.conclude(events(hour(hour), 2 + hour % 7, keys));
      journal.conclude(events(hour(hour), 2 + hour % 7, keys));
    }
    for (String key : seen.keySet()) {
      NavigableSet<Integer> in = seen.get(key);
      assertThat(one(key))
          .extracting(Sighting::first, Sighting::last, Sighting::windows, Sighting::peers)
          .containsExactly(
              hour(in.first()).start(),
              hour(in.last()).end(),
              in.size(),
              in.stream().mapToInt(hour -> 2 + hour % 7).max().orElseThrow());
    }
    for (int from = 0; from < 60; from++) {
      int since = from;
      int until = from + 1 + from % 5;
      assertThat(keys(null, new Span(hour(since).start(), hour(until).start())))
          .containsExactlyInAnyOrderElementsOf(
              Sets.filter(seen.keySet(), key -> !seen.get(key).subSet(since, until).isEmpty()));
    }
  }

  @Test
  void saysWhetherWeReportedAKeyOnlyIfItKnows() {
    report(0, "192.0.2.1");
    reveal(0, "192.0.2.1", "192.0.2.2", "192.0.2.3");
    reveal(1, "192.0.2.1", "192.0.2.3");
    assertThat(Stream.of("192.0.2.1", "192.0.2.2", "192.0.2.3").map(this::one))
        .extracting(Sighting::ours)
        .containsExactly(true, false, null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          192.0.2.1          | 192.0.2.1 192.0.2.1:22 192.0.2.0/28 http://192.0.2.1/a
          192[.]0[.]2[.]17   | 192.0.2.17
          192.0.2.1:22       | 192.0.2.1:22
          192.0.2.16/28      | 192.0.2.17
          192.0.3.0/24       |
          2001:DB8:0::1      | 2001:db8::1 [2001:db8::1]:443
          ::/0               | 2001:db8::1 [2001:db8::1]:443
          Example.org        | example.org www.example.org https://a.example.org/x
          www.example.org    | www.example.org
          https://a.example.org/y |
          443                | 443
          100%               |
          """)
  void findsByAddressPrefixAndDomainAndNeverBySubstring(String wanted, @Nullable String found) {
    String all =
        "192.0.2.1 192.0.2.1:22 192.0.2.0/28 192.0.2.17 http://192.0.2.1/a 2001:db8::1 [2001:db8::1]:443 "
            + "example.org www.example.org https://a.example.org/x myexample.org example-b.org example2.org 443 100%x";
    reveal(0, all.split(" "));
    assertThat(keys(wanted, Span.ALWAYS))
        .containsExactlyInAnyOrder(found == null ? new String[0] : found.split(" "));
  }

  private List<String> states(Instant now) {
    return SightingReport.of(
            store.search(null, null, Span.ALWAYS, 9), 9, store, journal.results(), now)
        .sightings()
        .stream()
        .map(row -> row.key() + " " + row.state())
        .toList();
  }

  @Test
  void aStateIsThatInTheLatestResultWhileThatIsRecent() {
    reveal(3, "new", "steady", "back");
    reveal(0, "back", "gone");
    reveal(1, "steady");
    journal.conclude(new Conclusion.Failed(hour(2), SCANNERS, "Too few.", false));
    assertThat(states(hour(4).end()))
        .containsExactlyInAnyOrder("new new", "steady continuing", "back returned", "gone past");
    assertThat(states(hour(30).end())).hasSize(4).allMatch(state -> state.endsWith("past"));
  }

  @Test
  void aLateWindowChangesTheVersionButNeitherCreationNorMarking() {
    JobTerms red =
        new JobTerms(
            "scanners",
            "flows",
            new Layout(new Correlate(), SCANNERS.job().with(Term.TLP, "red")),
            SCANNERS.summary());
    Conclusion.Computed result = (Conclusion.Computed) events(hour(5), 3, "a");
    journal.conclude(SampleConclusions.value(hour(5), red, result.result().value()));
    Sighting before = one("a");
    reveal(1, "a");
    assertThat(one("a").modified()).isAfter(before.modified());
    assertThat(one("a").created()).isEqualTo(before.created());
    assertThat(one("a").tlp()).isEqualTo(Tlp.RED);
  }

  @Test
  void whatWasOpenedToUsAloneIsNoSighting() {
    journal.conclude(PrivateRows.answer(hour(0), "192.0.2.1"));
    assertThat(journal.results().hasResult("answers", START)).isTrue();
    assertThat(keys(null, Span.ALWAYS)).isEmpty();
    assertThat(store.unsighted("answers", 1)).isEmpty();
  }

  @Test
  void retentionAndErasureLeaveNoWindowBehind() {
    reveal(0, "old", "steady", "erased");
    reveal(5, "steady", "erased");
    store.forget(hour(3).start());
    store.erase("erased");
    assertThat(keys(null, Span.ALWAYS)).containsExactly("steady");
    assertThat(one("steady").first()).isEqualTo(START);
    assertThat(database.query("SELECT starts FROM sighting_windows", row -> row.getLong(1)))
        .containsExactly(hour(5).start().getEpochSecond());
  }
}
