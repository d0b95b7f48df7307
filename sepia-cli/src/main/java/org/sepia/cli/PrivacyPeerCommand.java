package org.sepia.cli;

import java.time.Clock;
import java.util.concurrent.Callable;
import org.sepia.daemon.internal.Daemon;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Role;
import org.sepia.privacypeer.internal.daemon.PrivacyNode;
import org.sepia.privacypeer.internal.mesh.Mesh;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sepia privacy-peer}. */
@Command(
    name = "privacy-peer",
    description = "Compute every job for every window with the other privacy peers, until stopped.",
    footerHeading = "%nExample:%n",
    footer = "  sepia privacy-peer --config /var/lib/sepia-privacy-peer")
final class PrivacyPeerCommand implements Callable<Integer> {
  @Mixin PeerOptions options = new PeerOptions();

  @Option(
      names = "--restored",
      description =
          "Say once that the disk was rolled back to a snapshot. The peer then sits out the windows on which it may have voted.")
  boolean restored;

  @Override
  public Integer call() {
    PeerFile peer = options.readToRun();
    if (peer.role() != Role.PRIVACY_PEER) {
      throw new ConfigException(
          peer.place("role"),
          peer.name() + " is an input peer",
          "start it with 'sepia input-peer'");
    }
    Mesh mesh = new Mesh(peer.name());
    return Foreground.run(
        Daemon.start(
            peer,
            Clock.systemUTC(),
            mesh,
            world -> PrivacyNode.open(world, peer.state(), mesh, restored)));
  }
}
