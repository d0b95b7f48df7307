package org.sepia.capture.internal.cache;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.sepia.capture.internal.BadInputException;

/** A cache of one size that starts empty, and answers a trace. A whole object is one chunk. */
public final class CacheSimulation {
  /** At 17 bytes each. */
  private static final int MOST_CHUNKS = 500_000_000;

  /**
   * What a cache did.
   *
   * @param bytes its size
   * @param hits the requests that it answered in full
   * @param storedBytes the most that it held
   */
  public record CacheOutcome(
      long bytes, long hits, long hitBytes, long upstreamBytes, long storedBytes) {}

  /** An object's chunks are numbered from its entry in {@code first} up to the next object's. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Chunking(int[] first, long[] lengths) {}

  private final Chunking chunking;
  private final boolean whole;
  private final int storeOn;
  private final long capacity;
  private final LruOrder order;

  /** How often each chunk has missed, up to {@link #storeOn}. An eviction does not reset it. */
  private final byte[] misses;

  private long held;
  private long mostHeld;
  private long hits;
  private long hitBytes;
  private long upstreamBytes;

  private CacheSimulation(Chunking chunking, CacheStrategy strategy, long capacity) {
    this.chunking = chunking;
    this.capacity = capacity;
    whole = strategy instanceof CacheStrategy.WholeObjects;
    storeOn = strategy instanceof CacheStrategy.Chunks chunks ? chunks.storeOn() : 1;
    order = new LruOrder(chunking.lengths().length);
    misses = new byte[chunking.lengths().length];
  }

  /** An outcome for each size. One cache is in memory at a time. */
  public static List<CacheOutcome> run(RequestTrace trace, CacheStrategy strategy, List<Long> sizes)
      throws BadInputException {
    Chunking chunking = chunking(trace.objects(), strategy);
    List<CacheOutcome> outcomes = new ArrayList<>();
    for (long size : sizes) {
      CacheSimulation cache = new CacheSimulation(chunking, strategy, size);
      trace.replay(cache.whole ? cache::requestWhole : cache::requestChunks);
      outcomes.add(
          new CacheOutcome(size, cache.hits, cache.hitBytes, cache.upstreamBytes, cache.mostHeld));
    }
    return outcomes;
  }

  private static Chunking chunking(List<CachedObject> objects, CacheStrategy strategy)
      throws BadInputException {
    int[] first = new int[objects.size() + 1];
    for (CachedObject object : objects) {
      long end = first[object.number] + (object.size - 1) / chunkBytes(object, strategy) + 1;
      if (end > MOST_CHUNKS) {
        throw new BadInputException(
            "Logs",
            "their objects have more than 500 million chunks",
            "give a larger --chunk-size");
      }
      first[object.number + 1] = (int) end;
    }
    long[] lengths = new long[first[objects.size()]];
    for (CachedObject object : objects) {
      long length = chunkBytes(object, strategy);
      int last = first[object.number + 1] - 1;
      Arrays.fill(lengths, first[object.number], last, length);
      lengths[last] = (object.size - 1) % length + 1;
    }
    return new Chunking(first, lengths);
  }

  private static long chunkBytes(CachedObject object, CacheStrategy strategy) {
    return strategy instanceof CacheStrategy.Chunks chunks
        ? chunks.bytesFor(object.size)
        : object.size;
  }

  @SuppressWarnings("UnusedVariable") // a whole object serves any offset
  private void requestWhole(int object, long offset, long bytes) {
    if (order.touch(object)) {
      hits++;
      hitBytes += bytes;
      return;
    }
    long size = chunking.lengths()[object];
    upstreamBytes += size;
    if (size <= capacity) {
      store(object, size);
    }
  }

  private void requestChunks(int object, long offset, long bytes) {
    int first = chunking.first()[object];
    long usual = chunking.lengths()[first];
    long before = hitBytes;
    int chunk = first + (int) (offset / usual);
    for (long skipped = offset % usual, left = bytes; left > 0; chunk++, skipped = 0) {
      long length = chunking.lengths()[chunk];
      long wanted = Math.min(left, length - skipped);
      left -= wanted;
      if (order.touch(chunk)) {
        hitBytes += wanted;
      } else if (isDue(chunk) && length <= capacity) {
        upstreamBytes += length;
        store(chunk, length);
      } else {
        upstreamBytes += wanted;
      }
    }
    hits += hitBytes - before == bytes ? 1 : 0;
  }

  private boolean isDue(int chunk) {
    return misses[chunk] == storeOn || ++misses[chunk] == storeOn;
  }

  private void store(int chunk, long length) {
    while (held + length > capacity) {
      held -= chunking.lengths()[order.removeOldest()];
    }
    order.add(chunk);
    held += length;
    mostHeld = Math.max(mostHeld, held);
  }
}
