package org.sepia.capture.internal.flow;

/**
 * A request that a cache could have answered: some bytes of an object.
 *
 * @param object its URL or other name, which is a stranger's text
 * @param offset of the first byte, or {@link #UNKNOWN_OFFSET}
 * @param bytes how many were sent, at least 1
 * @param size of the whole object, or 0 if the log does not say
 */
public record Download(String object, long offset, long bytes, long size) {
  /** A part was sent, and the log does not say which. */
  public static final long UNKNOWN_OFFSET = -1;

  /** The most that an offset, a count of bytes or a size may be: about a petabyte. */
  public static final long LARGEST = 1L << 50;
}
