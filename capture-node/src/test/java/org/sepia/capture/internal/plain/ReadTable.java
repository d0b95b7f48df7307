package org.sepia.capture.internal.plain;

import static java.util.stream.Collectors.joining;

import com.google.common.math.LongMath;
import java.io.ByteArrayInputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.sepia.capture.internal.BadInputException;

/** A file named t, read as a table, with the weights of each spelling added up. */
record ReadTable(Map<String, Long> weights, List<String> warnings) {
  static ReadTable of(byte[] bytes, TableOptions options) throws BadInputException {
    Map<String, Long> weights = new LinkedHashMap<>();
    PlainText.Remarks remarks =
        new PlainText("t", new ByteArrayInputStream(bytes))
            .asTable(
                options, row -> weights.merge(row.key(), row.weight(), LongMath::saturatedAdd));
    return new ReadTable(weights, remarks.warnings());
  }

  /** As in {@code a=1 b=2}. */
  String rows() {
    return weights.entrySet().stream().map(Object::toString).collect(joining(" "));
  }
}
