package org.sepia.cli;

import java.util.concurrent.Callable;
import org.sepia.privacypeer.PrivacyPeer;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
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
    try (PrivacyPeer peer =
        restored ? PrivacyPeer.startRestored(options.config) : PrivacyPeer.start(options.config)) {
      Foreground.onStop(peer::close);
      return peer.await() ? ExitCode.OK : ExitCode.SOFTWARE;
    }
  }
}
