package org.sepia.capture.internal.classify;

import java.util.ArrayList;
import java.util.List;

/**
 * One kind of flow of an application, as a Gaussian for the size of each of the first four packets.
 * Requests and replies are too unlike to share one, so a label may have several of these.
 *
 * @param flows how many it was learnt from
 */
record Application(String label, long flows, List<Double> means, List<Double> deviations) {
  static final int PACKETS = 4;

  /** Larger packets count as this size, so that jumbo frames and offloads change less. */
  static final int LARGEST_SIZE = 1500;

  /** A size that never varied in training would otherwise rule out a flow for one byte. */
  static final double LEAST_DEVIATION = 2;

  /** The size of a packet, counted from 0, of a flow that has four. */
  static int size(long firstSizes, int packet) {
    return Math.min((int) (firstSizes >>> (48 - 16 * packet)) & 0xffff, LARGEST_SIZE);
  }

  /** From at least one flow. Rounded, so that the file reads well. */
  static Application fit(String label, long[] flows) {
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
    return new Application(label, flows.length, means, deviations);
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
