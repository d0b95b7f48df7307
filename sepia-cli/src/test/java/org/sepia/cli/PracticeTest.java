package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.FederationFolder.edit;
import static org.sepia.cli.Invocation.sepia;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.local.internal.demo.PlantedEvents;
import org.sepia.protocol.Key;

/** All of a practice federation runs in {@code examples/federation/tutorial}. */
class PracticeTest {
  private static final int FIRST_PORT = 23_500;

  @TempDir Path folder;

  private PracticeFolder create() {
    PracticeFolder.create(folder, FIRST_PORT);
    return PracticeFolder.open(folder);
  }

  @Test
  void aNewFederationAvoidsAPortInUseAndSurvivesAnOutage() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddresses.forString("127.0.0.1"))) {
      PracticeFolder.create(folder, taken.getLocalPort() - 2);
      PracticeFolder practice = PracticeFolder.open(folder);
      assertThat(practice.edition().members().privacyPeers())
          .allMatch(peer -> peer.address().getPort() > taken.getLocalPort());
      assertThat(practice.edition().outagesSurvived()).isEqualTo(1);
      assertThat(practice.inRole(Role.INPUT_PEER))
          .hasSize(4)
          .allMatch(peer -> practice.edition().jobs().stream().allMatch(peer::approves));
    }
  }

  @Test
  void onlyALookBackRevealsTheSlowScannerAndOldFlowsAreDeleted() throws Exception {
    PracticeFolder practice = create();
    JobTerms job = practice.edition().job("scanners").orElseThrow();
    SetMultimap<Key, String> seenBy = HashMultimap.create();
    Instant start = practice.edition().effective();
    for (int window = 0; window < 20; window++) {
      Instant end = practice.generate(start);
      Multiset<Key> inWindow = HashMultiset.create();
      for (PeerFile peer : practice.inRole(Role.INPUT_PEER)) {
        Reading reading =
            new PeerSetup(peer).read(new Batch(practice.edition(), "flows", start), null);
        assertThat(reading.warnings()).isEmpty();
        assertThat(practice.edition().jobs()).allMatch(reading::fits);
        for (Key key : reading.input(job).events().keySet()) {
          inWindow.add(key);
          seenBy.put(key, peer.name());
        }
      }
      assertThat(inWindow.elementSet())
          .filteredOn(key -> inWindow.count(key) >= 3)
          .containsExactly(PlantedEvents.SCANNER);
      start = end;
    }
    assertThat(seenBy.keySet())
        .filteredOn(key -> seenBy.get(key).size() >= 3)
        .containsExactlyInAnyOrder(PlantedEvents.SCANNER, PlantedEvents.SLOW_SCANNER);
    assertThat(folder.resolve("north/input/generated").toFile().list()).hasSizeBetween(13, 14);
  }

  @Test
  void aDaemonStopsWhenThePipeFromItsParentCloses() throws Exception {
    PeerProcess daemon = PeerProcess.start(create().inRole(Role.INPUT_PEER).get(0));
    try {
      daemon.process().getOutputStream().close();
      assertThat(daemon.process().onExit().get(5, TimeUnit.MINUTES).exitValue()).isZero();
      assertThat(daemon.lastWords()).endsWith("east has stopped.");
    } finally {
      daemon.process().destroyForcibly();
    }
  }

  @Test
  void someoneElsesFolderIsLeftAlone() throws IOException {
    Path notes = Files.writeString(folder.resolve("notes.txt"), "mine");
    sepia("practice", folder).isRefused("not empty", "name a new folder");
    sepia("practice", notes).isRefused("notes.txt", "name a new folder");
    assertThat(folder.toFile().list()).containsExactly("notes.txt");
  }

  @Test
  void aFederationThatMayBeRealGetsNoGeneratedTraffic() throws IOException {
    var unused = create();
    sepia("practice", folder.resolve("north")).isRefused("all in one folder");
    edit(folder.resolve("west/input/peer.toml"), PracticeFolder.FILES, "/var/flows/nfcapd.%s");
    sepia("practice", folder).isRefused("west", "does not take generated traffic");
    edit(folder.resolve("east/input/federation.toml"), "127.0.0.1", "192.0.2.1");
    sepia("practice", folder).isRefused("east-privacy is not on loopback");
    assertThat(folder.resolve("indicators.txt")).doesNotExist();
  }

  @Test
  void aPathIsOneWordOfASuggestedCommand() {
    assertThat(PracticeGuide.quote(Path.of("it's $HOME"))).isEqualTo("'it'\\''s $HOME'");
    assertThat(PracticeGuide.quote(Path.of("-x/input"))).isEqualTo("./-x/input");
  }
}
