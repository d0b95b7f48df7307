package org.sepia.local.internal.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.local.internal.demo.CardClaims.only;
import static org.sepia.local.internal.demo.ReportClaims.spells;
import static org.sepia.local.internal.demo.ReportClaims.text;
import static org.sepia.local.internal.demo.ReportClaims.time;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import com.google.common.math.Stats;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Roster;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.analysis.Timeline;
import org.sepia.results.internal.analysis.View;
import org.sepia.results.internal.report.Report;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.Span;

/**
 * A report is read while things are happening. This cuts the demo's week after every window, and
 * checks each sentence of the opening against the series and their normal ranges.
 */
class CutWeekTest {
  private static final Map<String, String> TALLIES =
      Map.of(
          "for us and everyone", "Everyone, including us",
          "just for us", "Just us( now)?",
          "for us and perhaps others", "Us, perhaps others",
          "for others but not us", "Others, (not|no longer) us",
          "for others and perhaps us", "Others, perhaps us");

  private final Set<String> met = new HashSet<>();

  @Test
  void everySentenceOfTheDemoIsTrueAfterEveryWindow() {
    History week = InTheClear.planted(1).get(PlantedEvents.FLOODED);
    cutEverywhere(week, 1);
    assertThat(met)
        .contains(
            "Just us: .*",
            "Others, not us: .*",
            "Everyone, including us: .*",
            "Others, no longer us: .*",
            "No anomaly in the latest result, of <time>.");

    // Our sums are still normal then, but our entropy and our distinct ports are not.
    assertThat(page(week, 142).at("/overview/cards/0/heading").asText())
        .startsWith("Everyone, including us");
  }

  @Test
  void andWithFailuresADeadFeedAndASlowJob() {
    cutEverywhere(
        troubled(InTheClear.planted(1).get(PlantedEvents.FLOODED)), PlantedEvents.FLOOD.first());
    assertThat(met)
        .contains(
            "Us, perhaps others: .*",
            "Others, perhaps us: .*",
            "Not known to be over: <any>.",
            "The latest window of the jobs? <any> ended at <time>.");
  }

  @Test
  @EnabledIfSystemProperty(named = "sepia.seeds", matches = "\\d+")
  void andForEveryNetworkOfMoreWeeks() {
    for (int seed = 1; seed <= Integer.getInteger("sepia.seeds"); seed++) {
      for (History week : InTheClear.planted(seed).values()) {
        cutEverywhere(week, 1);
        cutEverywhere(troubled(week), 1);
      }
    }
    System.out.println(met.size() + " forms of sentence were checked.");
  }

  private static JsonNode page(History week, int windows) {
    String html =
        new Report(week, Detector.daily())
            .within(new Span(Instant.MIN, PlantedEvents.start(windows)))
            .html();
    int start = html.indexOf('{', html.indexOf("id=\"report\""));
    return Json.parse(html.substring(start, html.indexOf("</script>", start)));
  }

  private void cutEverywhere(History week, int first) {
    List<WindowFact> all = WindowFact.all(week);
    for (int windows = first; windows <= PlantedEvents.WINDOWS; windows++) {
      long cut = PlantedEvents.start(windows).getEpochSecond();
      // A slow job's result comes when its period has ended.
      List<WindowFact> facts = only(all, fact -> fact.to() <= cut);
      History known =
          new History(
              week.federation(),
              week.self(),
              week.jobs().stream()
                  .flatMap(
                      job ->
                          new History("", "", List.of(job))
                                  .before(
                                      Instant.ofEpochSecond(cut - job.terms().windowSeconds() + 1))
                                  .jobs()
                                  .stream())
                  .toList());
      check(
          week.self() + " after " + windows + " windows", known, page(known, windows), facts, cut);
    }
  }

  private void check(String where, History known, JsonNode page, List<WindowFact> facts, long cut) {
    Predicate<WindowFact> latest = fact -> fact.to() + (fact.to() - fact.from()) > cut;
    List<JsonNode> cards = page.at("/overview/cards").valueStream().toList();
    Set<WindowFact> told = Sets.newIdentityHashSet();
    for (JsonNode card : cards) {
      if (card.has("chart")) {
        CardClaims claims = new CardClaims(card, facts, latest, met);
        claims.check(where + ", " + card.path("heading"));
        told.addAll(claims.told());
      } else {
        checkKey(where, known, card, cut);
      }
    }
    assertThat(told)
        .as(where + ": all that is unusual is on a card")
        .hasSize(only(facts, WindowFact::unusual).size());
    assertThat(cards.stream().map(card -> !card.has("tag")).toList())
        .as(where + ": what is going on is first")
        .isSorted();

    List<WindowFact> now = only(facts, latest);
    ReportClaims claims = verdicts(known, cards, now, cut);
    for (String part : List.of("verdict", "notes", "troubles")) {
      page.path("overview").path(part).forEach(sentence -> claims.check(text(sentence), where));
    }
    assertThat(page.at("/overview/verdict").toString().contains("Going on"))
        .as(where)
        .isEqualTo(
            now.stream().anyMatch(WindowFact::unusual) || !revealed(known, cut - 3600).isEmpty());

    // A port that a card names is in the traffic's table, if the page has its windows.
    for (JsonNode ports : page.path("distributions")) {
      Pattern.compile("for (port \\d+)")
          .matcher(cards.toString())
          .results()
          .forEach(
              port ->
                  assertThat(ports.path("named").findValuesAsText("label"))
                      .as(where)
                      .contains(port.group(1)));
    }
  }

  private ReportClaims verdicts(
      History known, List<JsonNode> cards, List<WindowFact> now, long cut) {
    BiPredicate<Matcher, Predicate<WindowFact>> eachJobHas =
        (found, which) ->
            Splitter.on(", ")
                .splitToStream(found.group(1))
                .allMatch(
                    job ->
                        now.stream()
                            .anyMatch(fact -> fact.job().name().equals(job) && which.test(fact)));
    Predicate<Matcher> isLatest = found -> time(found, 1) == cut - 3600;
    ReportClaims claims = new ReportClaims(met);
    claims.rule(
        "Going on in the latest result: (\\d+ incident[^;]*)?(?:; )?(?:(\\d+) correlated keys?)?.",
        found ->
            tallies(Strings.nullToEmpty(found.group(1)), cards, "ongoing")
                && Integer.parseInt(Objects.requireNonNullElse(found.group(2), "0"))
                    == revealed(known, cut - 3600).size());
    claims.rule(
        "Not known to be over: <any>.",
        found -> tallies(found.group(1), cards, "not known to be over"));
    claims.rule("Earlier: <any>.", found -> tallies(found.group(1), cards, ""));
    claims.rule("The latest window is of <time>.", isLatest);
    claims.rule(
        "No anomaly in the latest result, of <time>.",
        isLatest.and(found -> now.stream().allMatch(WindowFact::normal)));
    claims.rule("Nothing can be judged yet.", found -> now.stream().noneMatch(WindowFact::judged));
    claims.rule(
        "Nothing could be judged in the latest window, of <time>.",
        isLatest.and(found -> now.stream().noneMatch(WindowFact::judged)));
    claims.rule(
        "Only part of the latest result, of <time>, could be judged.",
        isLatest.and(found -> now.stream().map(WindowFact::judged).distinct().count() == 2));
    claims.rule(
        "That part is normal.",
        found -> now.stream().filter(WindowFact::judged).allMatch(WindowFact::normal));
    claims.rule(
        "Too early to tell in the latest result, of <time>.",
        isLatest.and(found -> now.stream().anyMatch(fact -> fact.excess() > 0)));
    claims.rule(
        "One of (?:our|everyone's) values in the jobs? <any> has left its normal range, too briefly to count so far.",
        found ->
            eachJobHas.test(
                found,
                fact ->
                    fact.excess() > 0
                        && !fact.unusual()
                        && (fact.view() == View.LOCAL) == found.group().startsWith("One of our")));
    claims.rule(
        "The participants have just changed, so not all of the jobs? <any> is judged.",
        found ->
            eachJobHas.test(
                found,
                fact ->
                    !fact.judged()
                        && fact.job()
                                .timeline()
                                .overlapping(
                                    Instant.ofEpochSecond(
                                        fact.from() - 4 * (fact.to() - fact.from())),
                                    Instant.ofEpochSecond(fact.to()))
                                .mapToObj(fact.job().timeline()::roster)
                                .distinct()
                                .count()
                            > 1));
    claims.rule(
        "We have no values of our own for the jobs? <any>.",
        found ->
            eachJobHas.test(
                found, fact -> fact.view() == View.LOCAL && Double.isNaN(fact.value())));
    claims.rule(
        "The detector needs about .* of values to learn what is normal for the jobs? <any>.",
        found -> eachJobHas.test(found, fact -> !fact.judged() && !Double.isNaN(fact.value())));
    claims.rule(
        "The latest window of the jobs? <any> ended at <time>.",
        found -> eachJobHas.test(found, fact -> fact.to() == time(found, 2)));
    claims.rule(
        "The latest window has no result for the jobs? <any>: too few inputs.",
        found -> eachJobHas.test(found, fact -> fact.roster().failed()));
    claims.rule(
        "We are not in the latest result of the jobs? <any>.",
        found -> eachJobHas.test(found, fact -> fact.roster().missing().contains(known.self())));
    claims.rule(
        "Our audit log has no entry for it.",
        found -> now.stream().anyMatch(fact -> fact.roster().missing().contains(known.self())));
    return claims;
  }

  /**
   * Whether a count such as "1 incident just for us, 2 for us and everyone" is that of the cards
   * with a tag.
   */
  private static boolean tallies(String said, List<JsonNode> cards, String tag) {
    return TALLIES.entrySet().stream()
        .allMatch(
            kind -> {
              Matcher count =
                  Pattern.compile("(\\d+) (incidents? )?" + kind.getKey()).matcher(said);
              return (count.find() ? Long.parseLong(count.group(1)) : 0)
                  == cards.stream()
                      .filter(
                          card ->
                              card.path("tag").asText().equals(tag)
                                  && card.path("heading").asText().matches(kind.getValue() + ":.*"))
                      .count();
            });
  }

  private static List<Snapshot.Event> revealed(History known, long window) {
    return known.job(DemoJobs.SCANNERS.name()).orElseThrow().snapshots().stream()
        .filter(snapshot -> snapshot.window().getEpochSecond() == window)
        .flatMap(snapshot -> snapshot.events().stream())
        .toList();
  }

  private void checkKey(String where, History known, JsonNode card, long cut) {
    TreeMap<Long, Snapshot.Event> seen = new TreeMap<>();
    for (long window = PlantedEvents.START.getEpochSecond(); window < cut; window += 3600) {
      for (Snapshot.Event event : revealed(known, window)) {
        if (event.key().equals(card.path("key").asText())) {
          seen.put(window, event);
        }
      }
    }
    List<Long> ours =
        seen.values().stream().map(Snapshot.Event::localWeight).filter(Objects::nonNull).toList();
    boolean active = seen.lastKey() == cut - 3600;
    assertThat(card.has("tag")).as(where).isEqualTo(active);
    ReportClaims claims = new ReportClaims(met);
    claims.rule(
        "Seen by several networks: <any>",
        found ->
            found.group(1).equals(card.path("key").asText())
                && seen.lastEntry().getValue().peers() > 1);
    claims.rule(
        "Reported by (\\d+) networks (in the latest result, of|when last seen, at) <time>.",
        found ->
            time(found, 1) == seen.lastEntry().getValue().peers()
                && found.group(2).startsWith("in") == active
                && time(found, 3) == seen.lastKey());
    claims.rule(
        "This page has it in (\\d+) windows? of the job scanners, from <time>.",
        found -> time(found, 1) == seen.size() && time(found, 2) == seen.firstKey());
    claims.rule(
        "We reported it in (\\d+) windows?, with a mean weight of <number>.",
        found -> time(found, 1) == ours.size() && spells(found, 2, Stats.meanOf(ours)));
    claims.rule("We did not report it.", found -> ours.isEmpty());
    claims.check(card.path("heading").asText(), where);
    claims.check(text(card.path("when")), where);
    card.path("story").forEach(sentence -> claims.check(text(sentence), where));
  }

  /**
   * A window of the flood and two of the outage fail, we have no values as the outage begins and
   * ends, and the entropy is computed every three hours.
   */
  private static History troubled(History week) {
    Set<Integer> failed = Set.of(107, 145, 146);
    IntPredicate blind = hour -> (hour >= 122 && hour < 127) || (hour >= 151 && hour < 158);
    List<JobHistory> jobs = new ArrayList<>();
    for (JobHistory job : week.jobs()) {
      int every = job.name().equals(DemoJobs.ENTROPY.name()) ? 3 : 1;
      int[] hours =
          IntStream.range(0, PlantedEvents.WINDOWS).filter(hour -> hour % every == 0).toArray();
      StoredTerms old = job.terms();
      StoredTerms terms =
          new StoredTerms(
              old.federation(),
              1,
              old.job(),
              old.protocol(),
              old.description(),
              3600L * every,
              old.settings(),
              old.labels(),
              old.shape());
      Timeline timeline =
          new Timeline(
              IntStream.of(hours).mapToLong(job.timeline()::startSecond).toArray(),
              IntStream.of(hours)
                  .mapToObj(
                      hour ->
                          failed.contains(hour)
                              ? new Roster(List.of(), List.of(), List.of(), "too few inputs")
                              : job.timeline().roster(hour))
                  .toArray(Roster[]::new),
              Collections.nCopies(hours.length, terms).toArray(StoredTerms[]::new));
      List<Series> series =
          job.series().stream()
              .map(
                  one ->
                      new Series(
                          one.name(),
                          IntStream.of(hours)
                              .mapToDouble(hour -> blind.test(hour) ? Double.NaN : one.local(hour))
                              .toArray(),
                          IntStream.of(hours)
                              .mapToDouble(
                                  hour -> failed.contains(hour) ? Double.NaN : one.aggregate(hour))
                              .toArray()))
              .toList();
      jobs.add(
          new JobHistory(
              terms,
              timeline,
              series,
              job.name().equals(DemoJobs.SCANNERS.name()) ? job.snapshots() : List.of()));
    }
    return new History(week.federation(), week.self(), jobs);
  }
}
