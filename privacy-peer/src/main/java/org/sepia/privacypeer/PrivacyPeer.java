package org.sepia.privacypeer;

import java.nio.file.Path;
import java.time.Clock;
import org.sepia.daemon.internal.Daemon;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.Ownership;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Role;
import org.sepia.privacypeer.internal.daemon.PrivacyNode;
import org.sepia.privacypeer.internal.mesh.Mesh;

/**
 * A running privacy peer. It is what {@code sepia privacy-peer} runs, on threads of its own, with
 * the protocols on the class path. It logs through SLF4J, and leaves signals to the program.
 *
 * <pre>{@code
 * try (PrivacyPeer peer = PrivacyPeer.start(Path.of("peer.toml"))) {
 *   serveUntilStopped();
 * }
 * }</pre>
 */
public final class PrivacyPeer implements AutoCloseable {
  private final Daemon daemon;

  private PrivacyPeer(Path peerFile, boolean restored) {
    PeerFile peer = PeerFile.read(peerFile);
    Ownership.checkMayFill(peer.state());
    if (peer.role() != Role.PRIVACY_PEER) {
      throw new ConfigException(
          peer.place("role"),
          peer.name() + " is an input peer",
          "start it with 'sepia input-peer'");
    }
    Mesh mesh = new Mesh(peer.name());
    daemon =
        Daemon.start(
            peer,
            Clock.systemUTC(),
            mesh,
            world -> PrivacyNode.open(world, peer.state(), mesh, restored));
  }

  /**
   * Starts the peer of a file that {@code sepia keygen} wrote, or of the folder that holds it, and
   * returns once it listens.
   *
   * @throws IllegalArgumentException if its files are wrong, a port is taken or its state folder is
   *     in use
   * @throws java.io.UncheckedIOException if its journal is damaged or cannot be written
   */
  public static PrivacyPeer start(Path peerFile) {
    return new PrivacyPeer(peerFile, false);
  }

  /**
   * The same, for the first start after its disk was rolled back to a snapshot. The peer sits out
   * the windows on which it may have voted.
   */
  public static PrivacyPeer startRestored(Path peerFile) {
    return new PrivacyPeer(peerFile, true);
  }

  /**
   * Waits until it has stopped.
   *
   * @return true if it was closed; false if an {@link Error} or a damaged journal stopped it
   */
  public boolean await() {
    return daemon.await() == 0;
  }

  /** Stops it, and frees its ports and its state folder. Any thread may call this, and again. */
  @Override
  public void close() {
    daemon.close();
  }
}
