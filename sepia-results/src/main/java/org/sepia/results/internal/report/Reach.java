package org.sepia.results.internal.report;

import org.jspecify.annotations.Nullable;

/** The answer to "is it just us, or everyone?", with where the paper says to look next. */
enum Reach {
  BOTH(
      "both",
      "Everyone, including us",
      "for us and everyone",
      "Look for a common cause: a popular service, widespread software or an upstream provider."),
  LOCAL(
      "local",
      "Just us",
      "just for us",
      "Look inside: a targeted attack, a compromised host or a misconfiguration."),
  LOCAL_PERHAPS_GLOBAL("local", "Us, perhaps others", "for us and perhaps others", null),
  GLOBAL(
      "global",
      "Others, not us",
      "for others but not us",
      "It may be one large member, or something that has yet to reach us."),
  GLOBAL_PERHAPS_LOCAL("global", "Others, perhaps us", "for others and perhaps us", null),
  /** It is only in results that have no aggregate. */
  OWN("local", "Our own result", "in a result that is ours alone", null);

  /** Its name in the page's style sheet. */
  final String colour;

  final String answer;

  /** What follows "1 incident". */
  final String where;

  final @Nullable String advice;

  Reach(String colour, String answer, String where, @Nullable String advice) {
    this.colour = colour;
    this.answer = answer;
    this.where = where;
    this.advice = advice;
  }
}
