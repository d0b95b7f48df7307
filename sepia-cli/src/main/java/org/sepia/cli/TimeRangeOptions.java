package org.sepia.cli;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Instant;
import org.sepia.results.internal.store.Span;
import picocli.CommandLine.Option;

/** The options that choose windows by their start. */
final class TimeRangeOptions {
  @Option(
      names = "--since",
      paramLabel = "TIME",
      converter = InstantParser.class,
      description = "Only windows that start then or later: 2026-01-31T12:05Z, or Unix seconds.")
  Instant since = Instant.MIN;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      converter = InstantParser.class,
      description = "Only windows that start before then.")
  Instant until = Instant.MAX;

  Span span() {
    checkArgument(since.isBefore(until), "--since must be before --until.");
    return new Span(since, until);
  }
}
