package org.sepia.cli;

import java.nio.file.Path;
import org.sepia.federation.internal.config.Ownership;
import org.sepia.federation.internal.config.PeerFile;
import picocli.CommandLine.Option;

/** The option of every command that acts for one peer. */
final class PeerOptions {
  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      description = "The peer's own file, or its folder (default: peer.toml).")
  Path config = Path.of(PeerFile.NAME);

  PeerFile read() {
    return PeerFile.read(config);
  }

  /** For a command that writes to the peer's state folder. */
  PeerFile readToRun() {
    PeerFile peer = read();
    Ownership.checkMayFill(peer.state());
    return peer;
  }
}
