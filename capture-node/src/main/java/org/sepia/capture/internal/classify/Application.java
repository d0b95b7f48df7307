package org.sepia.capture.internal.classify;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * One kind of flow of an application, as a Gaussian for the size of each of the first four packets.
 * Requests and replies are too unlike to share one, so a label may have several of these.
 *
 * @param flows how many it was learnt from, outliers included
 */
record Application(String label, long flows, List<Double> means, List<Double> deviations) {
  static final int PACKETS = 4;

  /** Larger packets count as this size, so that jumbo frames and offloads change less. */
  static final int LARGEST_SIZE = 1500;

  /** A size that never varied in training would otherwise rule out a flow for one byte. */
  static final double LEAST_DEVIATION = 2;

  /**
   * The squares of four standard Gaussians add up to more than this once in a thousand times. A
   * flow so far from its likeliest application is unknown.
   */
  static final double FARTHEST = 18.47;

  /** A Gaussian's deviation over its median distance from the median. */
  private static final double DEVIATIONS_PER_OFFSET = 1.4826;

  private static final int ROUNDS = 5;

  /** The size of a packet, counted from 0, of a flow that has four. */
  static int size(long firstSizes, int packet) {
    return Math.min((int) (firstSizes >>> (48 - 16 * packet)) & 0xffff, LARGEST_SIZE);
  }

  /**
   * From at least one flow, leaving out the few that lie far from the rest: one retransmission
   * would otherwise widen a deviation until every other application is likelier. It starts from the
   * nine tenths nearest to the medians, and takes back each flow that the Gaussians so far accept.
   */
  static Application fit(String label, long[] flows) {
    Application medians = aroundMedians(label, flows);
    double[] distances = Arrays.stream(flows).mapToDouble(medians::distance).sorted().toArray();
    double edge = distances[flows.length - flows.length / 10 - 1];
    Application fitted = plainFit(label, flows, flow -> medians.distance(flow) <= edge);
    for (int round = 0; round < ROUNDS; round++) {
      Application before = fitted;
      fitted =
          plainFit(
              label,
              flows,
              flow -> medians.distance(flow) <= edge || before.distance(flow) <= FARTHEST);
    }
    return fitted;
  }

  private static Application aroundMedians(String label, long[] flows) {
    List<Double> medians = new ArrayList<>();
    List<Double> deviations = new ArrayList<>();
    for (int packet = 0; packet < PACKETS; packet++) {
      int position = packet;
      double[] sizes = Arrays.stream(flows).mapToDouble(flow -> size(flow, position)).toArray();
      double median = Quantiles.median().compute(sizes);
      double[] offsets = Arrays.stream(sizes).map(size -> Math.abs(size - median)).toArray();
      medians.add(median);
      deviations.add(
          Math.max(LEAST_DEVIATION, DEVIATIONS_PER_OFFSET * Quantiles.median().compute(offsets)));
    }
    return new Application(label, flows.length, medians, deviations);
  }

  /** The sum of the squares of the four sizes' offsets, in deviations. */
  private double distance(long flow) {
    double sum = 0;
    for (int packet = 0; packet < PACKETS; packet++) {
      double z = (size(flow, packet) - means.get(packet)) / deviations.get(packet);
      sum += z * z;
    }
    return sum;
  }

  /** Rounded, so that the file reads well. */
  private static Application plainFit(String label, long[] all, LongPredicate kept) {
    long[] flows = Arrays.stream(all).filter(kept).toArray();
    List<Double> means = new ArrayList<>();
    List<Double> deviations = new ArrayList<>();
    for (int packet = 0; packet < PACKETS; packet++) {
      long sum = 0;
      long squares = 0;
      for (long sizes : flows) {
        long size = size(sizes, packet);
        sum += size;
        squares += size * size;
      }
      double mean = (double) sum / flows.length;
      double variance = (double) squares / flows.length - mean * mean;
      means.add(rounded(mean));
      deviations.add(rounded(Math.sqrt(Math.max(variance, LEAST_DEVIATION * LEAST_DEVIATION))));
    }
    return new Application(label, all.length, means, deviations);
  }

  private static double rounded(double value) {
    return Math.rint(value * 100) / 100;
  }

  /** Less a constant that all applications share. StrictMath gives every member the same bits. */
  double logDensity(int packet, double size) {
    double z = (size - means.get(packet)) / deviations.get(packet);
    return -z * z / 2 - StrictMath.log(deviations.get(packet));
  }

  boolean isValid() {
    return means.size() == PACKETS
        && deviations.size() == PACKETS
        && means.stream().allMatch(mean -> mean >= 0 && mean <= LARGEST_SIZE)
        && deviations.stream().allMatch(d -> d >= LEAST_DEVIATION && d <= LARGEST_SIZE);
  }
}
