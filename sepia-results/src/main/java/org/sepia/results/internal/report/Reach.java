package org.sepia.results.internal.report;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The answer to "is it just us, or everyone?", with where the paper says to look next. */
enum Reach {
  @JsonProperty("both")
  BOTH(
      "Everyone, including us",
      "Look for a common cause: a popular service, widespread software or an upstream provider."),
  @JsonProperty("local")
  LOCAL("Just us", "Look inside: a targeted attack, a compromised host or a misconfiguration."),
  @JsonProperty("global")
  GLOBAL("Others, not us", "It may be one large member, or something that has yet to reach us.");

  final String answer;
  final String advice;

  Reach(String answer, String advice) {
    this.answer = answer;
    this.advice = advice;
  }
}
