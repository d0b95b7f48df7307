package org.sepia.federation.internal.edition;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableSortedMap;
import java.time.Duration;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Job;

/**
 * One job of an edition.
 *
 * @param name its name, unique in the edition
 * @param data the name of what it is computed over; jobs over the same data and span share a roster
 * @param layout the protocol, with its bounds and options
 * @param summary how an input peer makes its input from the data, such as {@code feature}, {@code
 *     count} and {@code filter}; empty for a plain vector or table. Only input peers read it.
 */
public record JobTerms(
    String name,
    String data,
    Layout layout,
    ImmutableSortedMap<String, String> summary,
    JobScope scope) {
  /** By identity. A node asks for them several times in each window. */
  private static final LoadingCache<JobTerms, String> APPROVALS =
      CacheBuilder.newBuilder()
          .weakKeys()
          .build(
              CacheLoader.from(job -> Edition.digestOf(job.terms()).toString().substring(0, 32)));

  /** A job for each window, with every member. */
  public JobTerms(
      String name, String data, Layout layout, ImmutableSortedMap<String, String> summary) {
    this(name, data, layout, summary, JobScope.EACH_WINDOW);
  }

  /** Whether it is computed when a member asks. In a local run no job is. */
  public boolean isQuestion() {
    return scope.perDay() > 0;
  }

  /** Its period in a federation with this window. */
  public Duration every(Duration window) {
    return Objects.requireNonNullElse(scope.every(), window);
  }

  /** How far its data looks back there. */
  public Duration over(Duration window) {
    return Objects.requireNonNullElse(scope.over(), every(window));
  }

  /** The bounds, the options and the format. */
  public Job job() {
    return layout.job();
  }

  /** The same for data that comes a whole period at a time. */
  public JobTerms inOnePiece() {
    return new JobTerms(name, data, layout, summary, scope.inOnePiece());
  }

  JobTerms withHashKey(byte[] key) {
    return new JobTerms(name, data, layout.withHashKey(key), summary, scope);
  }

  /**
   * All that a member agrees to by approving the job, with defaults spelt out. That includes a
   * format after the first, which may change what is shared in ways that no other term names.
   */
  public SortedMap<String, String> terms() {
    SortedMap<String, String> terms = new TreeMap<>();
    Term.of(layout.protocol()).forEach(term -> term.describe(this, terms));
    if (job().format() > 1) {
      terms.put("format", Integer.toString(job().format()));
    }
    if (job().isActive()) { // so that going back to passive needs a new approval
      terms.put(Edition.SECURITY, "active");
    }
    if (layout.protocol().firstFormat() > 1) { // tells it from a plug-in that has kept the name
      terms.put("protocol-since-format", Integer.toString(layout.protocol().firstFormat()));
    }
    return terms;
  }

  /** What a member writes in its own file to approve these terms and no others: 128 bits. */
  public String approval() {
    return APPROVALS.getUnchecked(this);
  }
}
