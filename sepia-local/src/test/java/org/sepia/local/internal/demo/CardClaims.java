package org.sepia.local.internal.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.local.internal.demo.ReportClaims.span;
import static org.sepia.local.internal.demo.ReportClaims.spells;
import static org.sepia.local.internal.demo.ReportClaims.text;
import static org.sepia.local.internal.demo.ReportClaims.time;
import static org.sepia.results.internal.analysis.View.AGGREGATE;
import static org.sepia.results.internal.analysis.View.LOCAL;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.sepia.results.internal.analysis.View;

/** Checks an incident's card against the windows so far. */
final class CardClaims {
  private final JsonNode card;
  private final List<WindowFact> facts;
  private final Predicate<WindowFact> latest;
  private final Set<String> met;

  /** All windows of its series, and the unusual ones that it is about. */
  private final List<WindowFact> own;

  private final List<WindowFact> told;
  private final boolean ongoing;
  private final long start;
  private final long end;

  CardClaims(JsonNode card, List<WindowFact> facts, Predicate<WindowFact> latest, Set<String> met) {
    this.card = card;
    this.facts = facts;
    this.latest = latest;
    this.met = met;
    List<JsonNode> charts =
        card.path("parts").isEmpty()
            ? List.of(card.path("chart"))
            : card.path("parts").findValues("chart");
    Set<Integer> lines =
        charts.stream().map(chart -> chart.path("series").asInt()).collect(Collectors.toSet());
    own = only(facts, fact -> lines.contains(fact.line()));
    told =
        only(own, fact -> fact.unusual() && charts.stream().anyMatch(chart -> covers(chart, fact)));
    ongoing = told.stream().anyMatch(latest);
    start = first(told);
    end = last(told);
  }

  /** The unusual windows that it is about. */
  List<WindowFact> told() {
    return told;
  }

  private static boolean covers(JsonNode chart, WindowFact fact) {
    return chart.path("series").asInt() == fact.line()
        && fact.overlaps(chart.path("from").asLong(), chart.path("to").asLong());
  }

  void check(String where) {
    assertThat(card.path("tag").asText().equals("ongoing")).as(where).isEqualTo(ongoing);
    ReportClaims claims = new ReportClaims(met);
    claims.rule("Everyone, including us: .*", found -> hit(LOCAL) && hit(AGGREGATE));
    claims.rule("Just us: .*", found -> hit(LOCAL) && spared(AGGREGATE));
    claims.rule(
        "Just us now: .*",
        found -> ongoing && hit(LOCAL) && spared(AGGREGATE) && !in(told, AGGREGATE).isEmpty());
    claims.rule(
        "Others, not us: .*",
        found -> hit(AGGREGATE) && spared(LOCAL) && in(told, LOCAL).isEmpty());
    claims.rule(
        "Others, no longer us: .*",
        found -> ongoing && hit(AGGREGATE) && spared(LOCAL) && !in(told, LOCAL).isEmpty());
    claims.rule("Us, perhaps others: .*", found -> hit(LOCAL) && !spared(AGGREGATE));
    claims.rule("Others, perhaps us: .*", found -> hit(AGGREGATE) && !hit(LOCAL) && !spared(LOCAL));
    claims.rule(
        "From <time>, for <span>( at least)?.",
        found -> !ongoing && time(found, 1) == start && span(found, 2) == end - start);
    claims.rule(
        "Since <time>, <span> so far.",
        found ->
            Stream.of(in(told, LOCAL), in(told, AGGREGATE))
                    .anyMatch(
                        side -> side.stream().anyMatch(latest) && first(side) == time(found, 1))
                && time(found, 1) + span(found, 2) == end);
    claims.rule(
        "Everyone's values gave <span> of warning before ours showed it.",
        found ->
            span(found, 1) == noticed(LOCAL) - noticed(AGGREGATE)
                && in(own, LOCAL).stream()
                    .filter(fact -> fact.overlaps(start, noticed(LOCAL)))
                    .allMatch(WindowFact::judged));
    claims.rule(
        "Our own traffic is enough to explain everyone's( in the latest result)?.",
        found ->
            in(told, AGGREGATE).stream()
                .filter(fact -> found.group(1) == null || latest.test(fact))
                .allMatch(this::isOurDoing));
    claims.rule(
        "Our own traffic may be what moved everyone's: .*",
        found ->
            in(told, LOCAL).stream().anyMatch(fact -> fact.job().terms().shape().additive())
                && in(told, AGGREGATE).stream().anyMatch(fact -> !isSum(fact)));
    claims.rule(
        "No anomaly is on both sides, .*",
        found ->
            card.path("parts")
                .valueStream()
                .noneMatch(part -> text(part.path("text")).matches("Us:.*Everyone.*")));
    claims.rule("Look for a common cause: .*", found -> hit(LOCAL) && hit(AGGREGATE));
    claims.rule("Look inside: .*", found -> spared(AGGREGATE));
    claims.rule(
        "It may be one large member, or something that has yet to reach us.",
        found -> in(told, LOCAL).isEmpty());
    claims.check(card.path("heading").asText(), where);
    claims.check(text(card.path("when")), where);
    card.path("story").forEach(sentence -> claims.check(text(sentence), where));

    for (View view : View.values()) {
      side(view, in(told, view), in(own, view))
          .check(
              text(card.path("sides").path(view == LOCAL ? 0 : 1).path("text")),
              where + ", " + view);
    }
    for (JsonNode part : card.path("parts")) {
      List<String> sides =
          Splitter.on("Everyone together: ")
              .trimResults()
              .splitToList(
                  text(part.path("text")).replace("Us: ", "")
                      + (text(part.path("text")).contains("Everyone")
                          ? ""
                          : "Everyone together: "));
      boolean up = part.path("name").asText().endsWith(" up");
      for (View view : View.values()) {
        List<WindowFact> unusual =
            only(
                in(told, view),
                fact -> covers(part.path("chart"), fact) && fact.value() > fact.low() == up);
        assertThat(sides.get(view == LOCAL ? 0 : 1).isEmpty())
            .as("%s: %s", where, part)
            .isEqualTo(unusual.isEmpty());
        if (!unusual.isEmpty()) {
          side(view, unusual, only(in(own, view), fact -> fact.line() == unusual.get(0).line()))
              .check(sides.get(view == LOCAL ? 0 : 1), where + ", " + part.path("name"));
        }
      }
    }
  }

  private ReportClaims side(View view, List<WindowFact> unusual, List<WindowFact> all) {
    List<WindowFact> during = only(all, fact -> fact.overlaps(start, end));
    long[] breaks =
        LongStream.iterate(first(unusual), at -> at < last(unusual), at -> at + 3600)
            .filter(at -> unusual.stream().noneMatch(fact -> fact.overlaps(at, at + 1)))
            .toArray();
    Set<Integer> lines = unusual.stream().map(WindowFact::line).collect(Collectors.toSet());
    boolean seenOff =
        LongStream.of(breaks)
            .anyMatch(
                at ->
                    all.stream()
                        .anyMatch(
                            fact ->
                                fact.overlaps(at, at + 1)
                                    && fact.judged()
                                    && lines.contains(fact.line())));
    String how = breaks.length == 0 ? "" : seenOff ? " on and off" : " whenever judged";
    Predicate<Matcher> course =
        found -> found.group(1).equals(how) && time(found, 2) == first(unusual);
    Predicate<Matcher> past =
        course.and(found -> time(found, 3) == last(unusual) && unusual.stream().noneMatch(latest));
    Predicate<WindowFact> seenAgain =
        fact ->
            all.stream()
                .anyMatch(
                    later ->
                        later.line() == fact.line() && later.from() >= fact.to() && later.judged());
    Predicate<WindowFact> seenNext =
        fact ->
            all.stream()
                .anyMatch(
                    next ->
                        next.line() == fact.line() && next.from() == fact.to() && next.judged());
    List<WindowFact> lasts = only(unusual, fact -> fact.to() == last(unusual));
    ReportClaims claims = new ReportClaims(met);
    claims.rule(
        "unusual(| on and off| whenever judged) since <time>, <span> so far.",
        course.and(
            found ->
                unusual.stream().anyMatch(latest)
                    && span(found, 3) == last(unusual) - first(unusual)));
    claims.rule(
        "unusual(| on and off| whenever judged) from <time> to <time>.",
        past.and(
            found -> lasts.stream().allMatch(seenNext) && unusual.stream().allMatch(seenAgain)));
    claims.rule(
        "unusual(| on and off| whenever judged) from <time> to <time> at least.",
        past.and(found -> !lasts.stream().allMatch(seenNext)));
    claims.rule(
        "unusual(| on and off| whenever judged) from <time> to <time>, and not known to be over.",
        past.and(found -> !unusual.stream().allMatch(seenAgain)));
    claims.rule(
        "Back to normal.", found -> all.stream().filter(latest).allMatch(WindowFact::normal));
    claims.rule(
        "The worst window of <any> had <number>, (above|below|<number>.) the normal limit of <number>.",
        found ->
            unusual.stream()
                .anyMatch(
                    fact -> {
                      double limit = fact.value() > fact.low() ? fact.high() : fact.low();
                      return spells(found, 2, fact.value())
                          && !found.group(3).equals(fact.value() > limit ? "below" : "above")
                          && spells(found, 5, limit)
                          && (found.group(4) == null
                              || Math.abs(
                                      Double.parseDouble(found.group(4).replace(",", ""))
                                              * limit
                                              / fact.value()
                                          - 1)
                                  < 0.05);
                    }));
    claims.rule(
        "outside the normal range in the latest result, .*",
        found -> all.stream().filter(latest).anyMatch(fact -> fact.excess() > 0));
    claims.rule(
        "normal throughout in th(is|ese) series.",
        found -> during.stream().allMatch(WindowFact::normal));
    claims.rule(
        "normal where judged, but partly not known .*",
        found ->
            during.stream().allMatch(fact -> fact.normal() || !fact.judged())
                && during.stream().map(WindowFact::judged).distinct().count() == 2);
    claims.rule("not known \\(.*", found -> during.stream().noneMatch(WindowFact::judged));
    claims.rule(
        "outside the normal range at times, .*",
        found -> unusual.isEmpty() && during.stream().anyMatch(fact -> fact.excess() > 0));
    claims.rule(
        "Another incident has .* at the same time.",
        found ->
            in(facts, view).stream()
                .anyMatch(
                    fact ->
                        fact.unusual() && matters(fact) && told.stream().noneMatch(fact::sameAs)));
    return claims;
  }

  /** The heading is of the present while the incident is going on. */
  private boolean matters(WindowFact fact) {
    return ongoing ? latest.test(fact) : fact.overlaps(start, end);
  }

  private boolean hit(View view) {
    return in(told, view).stream().anyMatch(fact -> matters(fact) && !isOurDoing(fact));
  }

  /** Its own series are known to be normal, and no series at all is unusual. */
  private boolean spared(View view) {
    return in(own, view).stream()
            .filter(this::matters)
            .allMatch(fact -> fact.normal() || isOurDoing(fact))
        && in(facts, view).stream()
            .allMatch(fact -> !fact.unusual() || !matters(fact) || isOurDoing(fact));
  }

  private boolean isOurDoing(WindowFact all) {
    return all.view() == AGGREGATE
        && all.unusual()
        && isSum(all)
        && facts.stream()
            .anyMatch(
                ours ->
                    ours.line() == all.line()
                        && ours.view() == LOCAL
                        && ours.from() == all.from()
                        && ours.unusual()
                        && ours.excess() >= all.excess());
  }

  private static boolean isSum(WindowFact fact) {
    return fact.job().terms().shape().hasTotal();
  }

  private long noticed(View view) {
    return in(told, view).stream().mapToLong(WindowFact::to).min().orElseThrow();
  }

  private static List<WindowFact> in(List<WindowFact> some, View view) {
    return only(some, fact -> fact.view() == view);
  }

  static List<WindowFact> only(List<WindowFact> some, Predicate<WindowFact> which) {
    return some.stream().filter(which).toList();
  }

  private static long first(List<WindowFact> some) {
    return some.stream().mapToLong(WindowFact::from).min().orElse(0);
  }

  private static long last(List<WindowFact> some) {
    return some.stream().mapToLong(WindowFact::to).max().orElse(0);
  }
}
