package org.sepia.internal.window;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;

/** The hash of a job's terms and of the layout that follows from them. */
final class JobDigest {
  /** Changes whenever the same job would be laid out or computed differently. */
  private static final int VERSION = 1;

  private JobDigest() {}

  static HashCode of(Layout layout) {
    Protocol<?> protocol = layout.protocol();
    Job job = layout.job();
    List<Column> columns = layout.columns();
    Bounds bounds = job.bounds();
    List<Object> terms = new ArrayList<>(List.of(VERSION, protocol.name()));
    terms.addAll(List.of(job.inputPeers(), job.minInputs(), job.privacyPeers(), job.threshold()));
    terms.addAll(List.of(job.isVerified(), job.isClipping(), bounds.length(), bounds.max()));
    terms.add(bounds.kind() == Input.Kind.EVENTS ? bounds.keyFormat().kinds() : "vector");
    terms.add(bounds.kind() == Input.Kind.EVENTS ? bounds.keyFormat().valueBits() : 0);
    terms.add(bounds.labels().size());
    terms.addAll(bounds.labels());
    if (job.format() > 1) {
      terms.add("format " + job.format());
    }
    if (job.isActive()) {
      terms.add("active");
    }
    protocol.options().stream()
        .filter(option -> option.firstFormat() <= job.format())
        .forEach(option -> terms.add(option.name() + "=" + job.getText(option)));
    columns.forEach(
        c ->
            terms.add(
                c.length() + " to " + c.max() + " in " + (c.isWords() ? "words" : c.field())));
    if (!JobChecks.isPlain(bounds)) {
      terms.add(describe(bounds));
    }
    for (int c = 0; c < columns.size(); c++) {
      Bounds ranges = columns.get(c).ranges();
      if (ranges != null) {
        terms.add("column " + c + " " + describe(ranges));
      }
    }
    layout
        .privateOutputs()
        .vectors()
        .forEach(v -> terms.add("private " + v.length() + " in " + v.field()));
    Hasher hasher = Hashing.sha256().newHasher();
    for (Object term : terms) {
      hasher.putInt(term.toString().length()).putUnencodedChars(term.toString());
    }
    return hasher.hash();
  }

  private static String describe(Bounds bounds) {
    return IntStream.range(0, bounds.isUniform() ? 1 : bounds.length())
        .mapToObj(i -> bounds.min(i) + " to " + bounds.max(i))
        .collect(Collectors.joining(", ", "ranges ", " with " + bounds.decimals() + " decimals"));
  }
}
