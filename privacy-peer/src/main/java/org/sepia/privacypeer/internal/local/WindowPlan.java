package org.sepia.privacypeer.internal.local;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.sepia.internal.window.Layout;
import org.sepia.net.internal.wire.WindowId;

/**
 * A window that is to be computed. Every privacy peer must be given the same.
 *
 * @param layout the job
 * @param start when the window begins, which names it
 * @param deadline when to stop waiting for submissions
 * @param inputPeers who may submit, in the roster's order
 * @param needsAll whether to fail as soon as one of them is lost or refused, rather than go on
 *     without it at the deadline
 */
public record WindowPlan(
    Layout layout, Instant start, Instant deadline, List<String> inputPeers, boolean needsAll) {
  /** Checks that the input peers fit the job. */
  public WindowPlan {
    inputPeers = List.copyOf(inputPeers);
    checkArgument(Set.copyOf(inputPeers).size() == inputPeers.size(), "An input peer is repeated.");
    checkArgument(
        inputPeers.size() <= layout.job().inputPeers(),
        "The job is for %s input peers at most, not %s.",
        layout.job().inputPeers(),
        inputPeers.size());
    checkArgument(
        inputPeers.size() >= layout.job().minInputs(),
        "The job needs %s input peers, and has %s.",
        layout.job().minInputs(),
        inputPeers.size());
  }

  /** The window's name on the wire. */
  public WindowId id() {
    return new WindowId(layout.digest(), start);
  }
}
