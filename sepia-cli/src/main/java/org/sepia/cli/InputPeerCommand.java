package org.sepia.cli;

import java.time.Clock;
import java.util.concurrent.Callable;
import org.sepia.daemon.internal.Daemon;
import org.sepia.inputpeer.internal.daemon.InputNodes;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.net.internal.link.SessionListener;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code sepia input-peer}. */
@Command(
    name = "input-peer",
    description = "Run an input peer: share each window, and collect the results.",
    footerHeading = "%nExample:%n",
    footer = "  sepia input-peer --config /etc/sepia/peer.toml")
final class InputPeerCommand implements Callable<Integer> {
  @Mixin PeerOptions peer = new PeerOptions();

  @Override
  public Integer call() {
    PeerSetup setup = new PeerSetup(peer.read());
    return Foreground.run(
        Daemon.start(
            setup.file(),
            Clock.systemUTC(),
            SessionListener.NONE,
            world -> InputNodes.daemon(setup, world)));
  }
}
