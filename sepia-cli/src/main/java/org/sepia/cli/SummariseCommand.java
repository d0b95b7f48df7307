package org.sepia.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.sepia.daemon.internal.status.StateLock;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Values;
import org.sepia.inputpeer.internal.feed.Summariser;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sepia summarise}. */
@Command(
    name = "summarise",
    description = "Run a collector: summarise each window for an input peer to add up.",
    footerHeading = "%nExample:%n",
    footer = {
      "  sepia summarise --config /var/lib/sepia-input-peer \\",
      "    --part east --out /var/spool/sepia"
    })
final class SummariseCommand implements Callable<Integer> {
  @Mixin PeerOptions peer = new PeerOptions();

  @Option(
      names = "--part",
      required = true,
      paramLabel = "NAME",
      description = "This collector's name among the input peer's parts.")
  String part = "";

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FOLDER",
      description = "Where the summaries are written.")
  Path out = Path.of("");

  @Override
  public Integer call() throws InterruptedException, IOException {
    PeerFile file = peer.readToRun();
    Values.name("Option --part", part);
    Clock clock = Clock.systemUTC();
    CountDownLatch stop = new CountDownLatch(1);
    StateLock lock = StateLock.acquire(PrivateFiles.folder(file.state()));
    try (lock) {
      EditionArchive editions = new EditionArchive(file);
      try (Summariser summariser = new Summariser(file, part, out, editions::held, clock)) {
        Foreground.onStop(stop::countDown);
        String refusal = "";
        for (long tick = 0; !stop.await(100, TimeUnit.MILLISECONDS); tick++) {
          if (!summariser.advance()) {
            return 1;
          }
          if (tick % 10 == 0) {
            refusal = refresh(editions, clock, refusal);
          }
        }
      }
    }
    return 0;
  }

  /** A federation file that is refused leaves the editions as they are, and is logged once. */
  private static String refresh(EditionArchive editions, Clock clock, String told) {
    try {
      editions.refresh(clock.instant());
      return "";
    } catch (ConfigException | UncheckedIOException e) {
      String refusal = String.valueOf(e.getMessage());
      if (!refusal.equals(told)) {
        LoggerFactory.getLogger(SummariseCommand.class).warn("{}", refusal);
      }
      return refusal;
    }
  }
}
