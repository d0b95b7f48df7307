package org.sepia.inputpeer.summary;

import static org.sepia.capture.BadInputException.quote;

import java.util.Locale;
import org.sepia.capture.BadInputException;
import org.sepia.capture.flow.FlowRecord;

/** What a flow record adds to its bin or its event. */
public enum Count {
  /** The flows that the record stands for, so that aggregating a file does not change a result. */
  FLOWS,
  PACKETS,
  BYTES;

  /** Reads {@code flows}, {@code packets} or {@code bytes}. */
  public static Count parse(String name) throws BadInputException {
    for (Count count : values()) {
      if (count.toString().equalsIgnoreCase(name)) {
        return count;
      }
    }
    throw new BadInputException(
        "Count " + quote(name), "there is no such count", "use flows, packets or bytes");
  }

  long of(FlowRecord flow) {
    return switch (this) {
      case FLOWS -> flow.flows;
      case PACKETS -> flow.scaledPackets();
      case BYTES -> flow.scaledBytes();
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
