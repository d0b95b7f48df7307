package org.sepia.capture.internal.meter;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.IntMath;

/**
 * How packets become flows.
 *
 * @param lanes how many threads meter, each with a table of its own
 * @param tableSize how many flows each holds at once; it is rounded up to a power of two
 * @param activeSeconds how long a record grows before it is reported although its flow goes on
 */
public record MeterSettings(int lanes, int tableSize, int activeSeconds) {
  public static final int MOST_LANES = 64;
  public static final int SMALLEST_TABLE = 16;
  public static final int LARGEST_TABLE = 1 << 26;
  public static final int LONGEST_ACTIVE_SECONDS = 600;

  private static final int FLOW_BYTES = 88;

  /**
   * A lane for each core, of 44 MiB, or of less if together they would pass an eighth of the heap.
   */
  public static final MeterSettings USUAL = fitting(Runtime.getRuntime());

  public MeterSettings {
    checkArgument(lanes >= 1 && lanes <= MOST_LANES, "lanes");
    checkArgument(tableSize >= SMALLEST_TABLE && tableSize <= LARGEST_TABLE, "tableSize");
    checkArgument(activeSeconds >= 1 && activeSeconds <= LONGEST_ACTIVE_SECONDS, "activeSeconds");
    tableSize = IntMath.ceilingPowerOfTwo(tableSize);
  }

  private static MeterSettings fitting(Runtime runtime) {
    int lanes = Math.min(runtime.availableProcessors(), MOST_LANES);
    long room = Long.highestOneBit(runtime.maxMemory() / 8 / lanes / FLOW_BYTES);
    return new MeterSettings(lanes, (int) Math.max(SMALLEST_TABLE, Math.min(1 << 19, room)), 60);
  }
}
