package org.sepia.inputpeer.internal.daemon.results;

/**
 * Acts on conclusions once they are journalled. It is called on the node's thread, so it waits for
 * nothing but the local disk. It gets each at least once, and never a failure after a result.
 */
@FunctionalInterface
public interface ResultSink {
  /**
   * Takes a conclusion, which replaces any earlier one of the same job and window.
   *
   * @throws java.io.UncheckedIOException to have it offered again, with a sentence for the operator
   */
  void accept(Conclusion conclusion);
}
