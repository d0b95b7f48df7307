package org.sepia.cli;

import java.time.Clock;
import java.util.concurrent.Callable;
import org.sepia.daemon.internal.Daemon;
import org.sepia.daemon.internal.monitor.Pages;
import org.sepia.inputpeer.internal.daemon.InputNodes;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.inputpeer.internal.daemon.journal.AuditAccounts;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.net.internal.link.SessionListener;
import org.sepia.results.internal.report.LiveReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sepia input-peer}. */
@Command(
    name = "input-peer",
    description = "Run an input peer: share each window, and collect the results.",
    footerHeading = "%nExample:%n",
    footer = "  sepia input-peer --config /var/lib/sepia-input-peer")
final class InputPeerCommand implements Callable<Integer> {
  @Mixin PeerOptions peer = new PeerOptions();

  @Option(
      names = "--no-report",
      description = "Do not serve the report, which every user of this host could read.")
  boolean noReport;

  @Override
  public Integer call() {
    PeerSetup setup = new PeerSetup(peer.readToRun());
    try (Daemon daemon =
        Daemon.start(
            setup.file(),
            Clock.systemUTC(),
            SessionListener.NONE,
            world -> InputNodes.daemon(setup, world),
            world ->
                noReport
                    ? Pages.NONE
                    : LiveReport.serve(
                        setup.file(),
                        InputJournal.file(setup.file().state()),
                        AuditAccounts::in,
                        world))) {
      Foreground.onStop(daemon::close);
      return daemon.await();
    }
  }
}
