package org.sepia.federation.internal.edition;

import com.google.common.hash.HashCode;
import java.time.Instant;
import java.util.Comparator;

/**
 * The name of a {@link Batch} on the wire and in journals.
 *
 * @param start when the window begins, to the second
 * @param data the name of its {@link JobGroup}
 * @param edition the digest of the edition, so that peers work together only on the same terms
 */
public record BatchId(Instant start, String data, HashCode edition) implements Comparable<BatchId> {
  private static final Comparator<BatchId> ORDER =
      Comparator.comparing(BatchId::start)
          .thenComparing(BatchId::data)
          .thenComparing(id -> id.edition().toString());

  @Override
  public int compareTo(BatchId other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    return "window " + start + " of " + data;
  }
}
