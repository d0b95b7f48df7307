package org.sepia.local.internal.demo;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The sentences that a page opens with, each matched to what must hold for it to be true. One that
 * matches no rule fails. Times are written as Unix seconds, and windows are whole hours.
 */
final class ReportClaims {
  private static final Map<String, String> SLOTS =
      Map.of(
          "<time>",
          "(\\d{10})",
          "<span>",
          "((?:\\d+ days? ?)?(?:\\d+ h)?)",
          "<number>",
          "([\\d,.]+[MGT]?)",
          "<any>",
          "(.*?)");

  private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();

  /** The forms that have been met. */
  private final Set<String> met;

  private final Map<String, Predicate<Matcher>> rules = new LinkedHashMap<>();

  ReportClaims(Set<String> met) {
    this.met = met;
  }

  /** The form is a regular expression, in which a slot is a group. */
  void rule(String form, Predicate<Matcher> holds) {
    rules.put(form, holds);
  }

  /** Checks each sentence of a text. */
  void check(String text, String where) {
    for (String sentence : Splitter.onPattern("(?<=\\.) (?=[A-Z])").split(text)) {
      String form =
          rules.keySet().stream()
              .filter(each -> pattern(each).matcher(sentence).matches())
              .findFirst()
              .orElseThrow(() -> new AssertionError(where + ": no rule for: " + sentence));
      Matcher found = pattern(form).matcher(sentence);
      assertThat(found.matches() && rules.get(form).test(found))
          .as("%s: %s", where, sentence)
          .isTrue();
      met.add(form);
    }
  }

  private static Pattern pattern(String form) {
    return COMPILED.computeIfAbsent(
        form,
        unused ->
            Pattern.compile(
                Pattern.compile("<\\w+>")
                    .matcher(form)
                    .replaceAll(slot -> Matcher.quoteReplacement(SLOTS.get(slot.group())))));
  }

  static String text(JsonNode pieces) {
    return pieces.valueStream().map(JsonNode::asText).collect(joining());
  }

  static long time(Matcher found, int group) {
    return Long.parseLong(found.group(group));
  }

  static long span(Matcher found, int group) {
    return Pattern.compile("(\\d+) ([dh])")
        .matcher(found.group(group))
        .results()
        .mapToLong(
            part -> Long.parseLong(part.group(1)) * (part.group(2).equals("d") ? 86_400 : 3600))
        .sum();
  }

  /** Whether a number is this value, rounded to three digits. */
  static boolean spells(Matcher found, int group, double value) {
    double said =
        Double.parseDouble(
            found
                .group(group)
                .replace(",", "")
                .replace("M", "e6")
                .replace("G", "e9")
                .replace("T", "e12"));
    return Math.abs(said - value) <= 0.0051 * Math.abs(value) + 1e-9;
  }
}
