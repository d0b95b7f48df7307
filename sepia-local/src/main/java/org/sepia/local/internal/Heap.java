package org.sepia.local.internal;

import java.util.Collection;
import org.sepia.capture.internal.BadInputException;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Input;

/** Whether one process has room for all the peers of a job. */
final class Heap {
  private static final double MIB = 1 << 20;

  /** Classes, keys and the state of TLS. */
  private static final double BASE = 24 * MIB;

  /** A key, its number, its boxed weight and their place in a map. */
  private static final int EVENT_BYTES = 120;

  private Heap() {}

  /** The bytes that an input takes. */
  static long held(Input input) {
    return (long) input.size() * (input.kind() == Input.Kind.VECTOR ? Long.BYTES : EVENT_BYTES);
  }

  /** Refuses a job that needs more than {@code available} bytes. Some inputs may be yet to come. */
  static void check(Layout layout, Collection<Input> inputs, long available)
      throws BadInputException {
    double held = inputs.stream().mapToDouble(Heap::held).sum();
    int inputPeers = layout.job().inputPeers();
    int privacyPeers = layout.job().privacyPeers();
    // Beside the privacy peers' copies, each core has one input peer's shares on their way out.
    int sharing = Math.min(inputPeers, Runtime.getRuntime().availableProcessors());
    double words =
        (double) inputPeers * (layout.size() - layout.elementBytes()); // which a daemon has on disk
    double needed =
        BASE + held + privacyPeers * (layout.memory() + words + (double) sharing * layout.size());
    if (needed > available) {
      needed += held / inputs.size() * (inputPeers - inputs.size()); // if the rest are like these
      // The parallel collector keeps a third of the heap for new objects.
      long advised = (long) Math.ceil(1.5 * needed / MIB);
      throw new BadInputException(
          "Job " + layout.protocol().name(),
          "its %s privacy peers need about %s MiB of memory in one process, and the heap has %s MiB"
              .formatted(privacyPeers, (long) Math.ceil(needed / MIB), (long) (available / MIB)),
          "set SEPIA_JAVA_OPTS=-Xmx%sm, or use fewer privacy peers or %s"
              .formatted(
                  advised,
                  layout.job().bounds().kind() == Input.Kind.VECTOR
                      ? "shorter vectors"
                      : "a lower --max-events"));
    }
  }
}
