package org.sepia.inputpeer.internal.summary;

import java.util.List;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.plain.PlainText;
import org.sepia.protocol.Input;

/** Running totals over flows, in one shape. */
public interface Accumulator {
  void add(FlowRecord flow, long amount);

  /** Returns the totals so far, and tells {@code warnings} what they leave out. */
  Input finish(String name, List<String> warnings) throws BadInputException;

  /**
   * Adds two non-negative counters.
   *
   * @throws ArithmeticException above 2^62, the limit for plain inputs too
   */
  static long sum(long a, long b) {
    if (b > PlainText.LARGEST - a) {
      throw new ArithmeticException("A total passes 2^62.");
    }
    return a + b;
  }
}
