package org.sepia.inputpeer.internal.summary;

import java.util.List;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.protocol.Input;

/** A feature as a vector, with one bin for each value. */
final class Histogram implements Accumulator {
  private final Feature feature;

  private final long[] bins;
  private final Value value = new Value();

  /** Records with a 32-bit AS number or an IPv6 address. */
  private long withoutBin;

  Histogram(Feature feature) {
    this.feature = feature;

    bins = new long[feature.bins()];
  }

  @Override
  public void add(FlowRecord flow, long amount) {
    if (feature.extract(flow, value)) {
      int bin = feature.bin(value);
      if (bin < 0) {
        withoutBin++;
      } else {
        bins[bin] = Accumulator.sum(bins[bin], amount);
      }
    }
  }

  @Override
  public Input finish(String name, List<String> warnings) throws BadInputException {
    if (withoutBin > 0 && feature.isAs()) {
      throw new BadInputException(
          name,
          "a vector of AS numbers has 65,536 bins, and "
              + feature
              + " is above 65535 in some of the records",
          "use top-k or correlate, or leave those records out with the filter \""
              + feature.toString().replace('-', ' ')
              + " < 65536\"");
    }
    if (withoutBin > 0) {
      warnings.add(
          name
              + ": a vector of "
              + feature
              + " has bins for IPv4 only, so the IPv6 records ("
              + withoutBin
              + ") are left out.");
    }
    return Input.vector(bins);
  }
}
