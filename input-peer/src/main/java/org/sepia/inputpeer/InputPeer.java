package org.sepia.inputpeer;

import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.sepia.inputpeer.internal.LinkedInputPeer;
import org.sepia.mpc.ComputationException;
import org.sepia.net.Federation;
import org.sepia.net.Identity;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.Result;

/**
 * A member that shares its data with the privacy peers and receives results. It only connects
 * outbound, and serves any number of jobs and windows, from any threads, over the same connections.
 *
 * <pre>{@code
 * try (InputPeer peer = InputPeer.connect(federation, identity)) {
 *   var result = peer.submit(protocol, job, window, Input.vector(3, 1, 4)).join();
 * }
 * }</pre>
 *
 * <p>SEPIA implements this interface, and adds to it; other code only calls it.
 */
public interface InputPeer extends AutoCloseable {
  /**
   * Connects to every privacy peer, on threads of its own that end when it is closed.
   *
   * @throws IllegalArgumentException if the identity is not that of one of the input peers
   * @throws ComputationException if a privacy peer cannot be reached, is not the one that the
   *     federation names, or refuses this member
   */
  static InputPeer connect(Federation federation, Identity identity) {
    return LinkedInputPeer.connect(federation, identity);
  }

  /** Its name in the federation. */
  String name();

  /**
   * Shares an input for one window of a job, and returns when the shares have left. The input
   * itself never does. A window takes one submission from each input peer.
   *
   * @param window when the window begins; the privacy peers must have it open for the same job
   * @return the result, once t + 1 privacy peers have reported the same one. As soon as that can no
   *     longer happen, it fails with a {@link ComputationException} that says why.
   * @throws IllegalArgumentException if the job does not fit the federation or the input does not
   *     fit the job, or the result of this window is already awaited; nothing has been sent then
   */
  <R> CompletableFuture<Result<R>> submit(
      Protocol<R> protocol, Job job, Instant window, Input input);

  /** Closes the connections. Results that are still awaited fail. */
  @Override
  void close();
}
