package org.sepia.capture.internal.cache;

/** What a cache fetches and stores. Either kind evicts the least recently used. */
public sealed interface CacheStrategy {
  /** Each miss fetches the whole object, however little of it was asked for. */
  record WholeObjects() implements CacheStrategy {}

  /**
   * A chunk is fetched whole and stored from its {@code storeOn}-th request. Before that, only the
   * bytes that were asked for are fetched.
   *
   * @param bytes of a chunk, or 0 for a hundredth of its object and at least a disk's block
   */
  record Chunks(long bytes, int storeOn) implements CacheStrategy {
    public static final int LATEST_STORE = 100;
    private static final int BLOCK = 4096;

    long bytesFor(long objectSize) {
      return bytes > 0 ? bytes : Math.max(BLOCK, (objectSize + 99) / 100);
    }
  }
}
