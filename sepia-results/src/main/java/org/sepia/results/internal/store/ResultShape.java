package org.sepia.results.internal.store;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.protocol.ResultType;
import org.sepia.protocol.ResultType.Kind;

/**
 * A {@link ResultType} as it is stored, so that a history can be read without its protocol.
 *
 * @param own whether the job has private outputs, so that a result is this member's alone
 */
public record ResultShape(
    Kind kind,
    List<String> names,
    boolean count,
    boolean additive,
    @Nullable Double limit,
    boolean own) {
  /** Of a job whose results say nothing that could be followed. */
  public static final ResultShape NONE = plain(Kind.SCALARS, List.of());

  static ResultShape plain(Kind kind, List<String> names) {
    return new ResultShape(kind, names, kind == Kind.ROWS, false, null, false);
  }

  static ResultShape of(ResultType<?> type) {
    Double limit = type.limit().isPresent() ? type.limit().getAsDouble() : null;
    return new ResultShape(
        type.kind(), type.names(), type.isCount(), type.isAdditive(), limit, false);
  }

  ResultShape withOwn(boolean own) {
    return equals(NONE) ? NONE : new ResultShape(kind, names, count, additive, limit, own);
  }

  /** Whether a result's positions are parts of one total. */
  public boolean hasTotal() {
    return kind == Kind.VECTOR && additive && !own;
  }
}
