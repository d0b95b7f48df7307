package org.sepia.federation.internal.edition;

import com.google.common.collect.ImmutableSortedMap;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Option;

/**
 * One job of an edition.
 *
 * @param name its name, unique in the edition
 * @param data the name of what it is computed over; jobs over the same data share a roster
 * @param layout the protocol, with its bounds and options
 * @param summary how an input peer makes its input from the data, such as {@code feature}, {@code
 *     count} and {@code filter}; empty for a plain vector or table. Only input peers read it.
 */
public record JobTerms(
    String name, String data, Layout layout, ImmutableSortedMap<String, String> summary) {
  /** The keys that a summary may have. */
  public static final List<String> SUMMARY_KEYS = List.of("feature", "count", "filter", "model");

  /** All that a member agrees to by approving the job, with defaults spelt out. */
  public SortedMap<String, String> terms() {
    Job job = layout.job();
    Bounds bounds = job.bounds();
    SortedMap<String, String> terms = new TreeMap<>(summary);
    terms.put("data", data);
    terms.put("protocol", layout.protocol().name());
    terms.put("min-inputs", Integer.toString(job.minInputs()));
    terms.put("verify", Boolean.toString(job.isVerified()));
    terms.put("clip", Boolean.toString(job.isClipping()));
    if (bounds.kind() == Input.Kind.VECTOR) {
      terms.put("length", Integer.toString(bounds.length()));
      terms.put("max-value", Long.toString(bounds.max()));
      terms.put("labels", bounds.labels().toString());
    } else {
      terms.put("max-events", Integer.toString(bounds.length()));
      terms.put("max-weight", Long.toString(bounds.max()));
      terms.put(
          "keys", bounds.keyFormat().kinds() + " of " + bounds.keyFormat().valueBits() + " bits");
    }
    for (Option option : layout.protocol().options()) {
      terms.put("options." + option.name(), Long.toString(job.get(option)));
    }
    return terms;
  }

  /** What a member writes in its own file to approve these terms and no others: 128 bits. */
  public String approval() {
    return Edition.digestOf(terms()).toString().substring(0, 32);
  }
}
