package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;
import static org.sepia.testsupport.Waiting.await;

import java.io.IOException;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.cli.internal.output.Terminal;
import org.sepia.daemon.internal.Daemon;
import org.sepia.daemon.internal.Node;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.FederationFile;
import org.sepia.federation.internal.config.Keys;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.net.internal.link.SessionListener;
import org.sepia.net.internal.peers.Probe;
import org.sepia.net.internal.wire.Proposal;
import org.sepia.testfederation.PeerFolders;

/** Proposing and fetching by the commands alone, between daemons that each have their own file. */
class EditionTravelTest {
  private static final String JOB =
      "add --job seen protocol=distinct length=4 max-value=9 data=total";

  private final PeerFolders folders;
  private final Path keepers;

  EditionTravelTest(@TempDir Path root) throws Exception {
    folders = new PeerFolders(root);
    keepers = Files.copy(file("a"), root.resolve("keepers.toml"));
  }

  @AfterEach
  void stop() throws Exception {
    folders.close();
  }

  private Path file(String name) {
    return folders.peer(name).federation();
  }

  private Edition installed(String name) {
    return FederationFile.read(file(name));
  }

  private void start(String... names) throws IOException {
    for (String name : names) {
      folders.release(name);
      Node node = new StatusAndDoctorTest.IdleNode(Map.of(), List.of());
      folders.closeLater(
          Daemon.start(
              folders.peer(name), Clock.systemUTC(), SessionListener.NONE, environment -> node));
    }
  }

  private Invocation propose(String author, String change) {
    return sepia("federation " + change, "-f", keepers, "--propose", folders.folder(author));
  }

  private List<Object> fetching(String names) {
    return names
        .chars()
        .boxed()
        .flatMap(name -> Stream.<Object>of("--config", folders.folder(Character.toString(name))))
        .toList();
  }

  /** For a peer of each letter. */
  private Invocation fetch(String names, String options, Object... more) {
    return sepia("federation fetch " + options, fetching(names), List.of(more));
  }

  /** Returns the question that was asked. */
  private String answerAtATerminal(String answer) {
    List<String> asked = new ArrayList<>();
    OutputStream nowhere = OutputStream.nullOutputStream();
    Terminal terminal =
        new Terminal(
            nowhere,
            nowhere,
            true,
            question -> {
              asked.add(question);
              return Optional.of(answer);
            });
    assertThat(
            Sepia.execute(
                terminal,
                "federation",
                "fetch",
                "--approve",
                "--config",
                folders.folder("a").toString()))
        .isZero();
    return String.join("", asked);
  }

  private String status(String name) {
    return sepia("status --config", folders.folder(name)).text();
  }

  private String digest() {
    return FederationFile.read(keepers).digest().toString();
  }

  @Test
  void aNewJobTakesOneCommandEachThoughAPrivacyPeerWasDown() throws Exception {
    start("p", "q", "a");
    Invocation proposed = propose("a", JOB);
    assertThat(proposed.text())
        .contains("Taken by p, q.", digest())
        .containsPattern("no results unless 3 privacy peers accept it by .*; so far 0 have");
    assertThat(proposed.err()).contains("start r");
    start("r");
    await(
        () ->
            status("r").contains("a proposes edition 2")
                && status("a").contains("with edition 2: p, q, r, a."));

    assertThat(status("a")).contains("so far 0 have");
    fetch("a", "--by q").isRefused("No privacy peer holds a proposal by q");

    assertThat(fetch("a", "--approve").text())
        .containsPattern("proposed by +a, at .*\nheld by +p, q\n")
        .containsPattern("\\+ +jobs.seen.protocol +distinct")
        .contains("Job seen\n  - Every 5m", "Nothing was changed", "--accept " + digest());
    fetch("a", "--accept " + digest().substring(0, 8)).isRefused("no proposal has the digest");
    assertThat(answerAtATerminal("")).startsWith("Install edition 2, and approve seen?");
    assertThat(Stream.of("p", "q", "r", "a").map(this::installed))
        .allMatch(edition -> edition.number() == 1);

    assertThat(fetch("pr", "--accept " + digest()).text())
        .endsWith("p has installed edition 2.\nr has installed edition 2.\n");
    assertThat(answerAtATerminal("yes")).isNotEmpty();
    assertThat(folders.peer("a").approved())
        .as("not the job that was not shown")
        .containsOnlyKeys("seen");
    await(() -> status("a").contains("with edition 2: q."));
    assertThat(status("a"))
        .contains("Edition 2 gives no results unless 3", "so far 2 have")
        .doesNotContain("proposes");
    assertThat(answerAtATerminal("yes")).isEmpty();
    assertThat(sepia("audit --config", folders.folder("a")).text())
        .containsOnlyOnce("accepted")
        .contains(digest() + ", proposed by a. Approved seen");
    assertThat(propose("a", "next --effective 2d").err())
        .contains("Edition 2 is installed at some members and not at q.");

    Path second = Files.copy(file("a"), keepers.resolveSibling("second.toml"));
    Files.copy(file("q"), keepers, StandardCopyOption.REPLACE_EXISTING);
    propose("a", "next").isRefused("it holds edition 1, and a has installed edition 2");
    assertThat(propose("q", "next").err())
        .contains("Edition 2 is installed at p, r with other terms");
    fetch("q", "--accept " + FederationFile.read(second).digest(), second).text();
    sepia("federation propose --config", folders.folder("a"), second).text();
    await(() -> !status("a").contains("gives no results"));
  }

  @Test
  void competingProposalsAreAllShownAndAnUnreadableOneBlocksNone() throws Exception {
    start("p", "q");
    propose("a", JOB).text();
    String first = digest();
    Files.copy(file("a"), keepers, StandardCopyOption.REPLACE_EXISTING);
    propose("p", "add --job odd protocol=sum max-value=9 labels=\u001b[2Jx,\u202ey").text();
    PeerFile r = folders.peer("r");
    Proposal lie =
        Proposal.sign(
            FederationFile.read(keepers),
            "# \u009b2J\n" + Files.readString(keepers),
            "r",
            Keys.load(r).get(0),
            Instant.now());
    assertThat(
            Probe.visit(
                    "r",
                    Keys.load(r),
                    new Membership(EditionArchive.view(r), Instant.now()),
                    Clock.systemUTC(),
                    List.of("q"),
                    Probe.Request.offer(lie, () -> {}))
                .get("q")
                .answer())
        .isEmpty();

    assertThat(fetch("a", "").text())
        .contains(
            first,
            digest(),
            "These proposals compete",
            "r's proposal: it holds control characters",
            "\\u001b[2Jx")
        .doesNotContain("\u001b", "\u202e", "\u009b");
    assertThat(answerAtATerminal("yes")).isEmpty();
    Invocation accepted = fetch("a", "--accept " + digest());
    assertThat(accepted.text()).contains("Left to approve or decline: odd, total.");
    assertThat(accepted.err()).contains("a proposes other terms");
    Invocation rival = fetch("a", "--by a --accept " + first);
    assertThat(rival.status()).isEqualTo(2);
    assertThat(rival.err()).contains("edition 2 is already held, with other terms");
  }

  @Test
  void aPrivacyPeerThatIsRemovedIsNotGivenTheFileAndAProposalCanBeWithdrawn() throws Exception {
    start("p", "q", "r");
    sepia(
            "keygen s --organisation s --address 127.0.0.1:" + folders.sparePort() + " --dir",
            folders.folder("s"))
        .text();
    sepia("federation add -f", keepers, folders.folder("s").resolve("s.card")).text();
    assertThat(propose("a", "remove r").text()).contains("Taken by p, q.");
    assertThat(fetch("r", "").text())
        .endsWith("There is nothing to install.\n")
        .doesNotContain(digest());
    assertThat(fetch("q", "").text()).contains(digest());

    sepia("federation propose --config", folders.folder("a"), file("a")).text();
    assertThat(fetch("q", "").text()).endsWith("There is nothing to install.\n");
  }

  @Test
  void theFileChangesWhileAPrivacyPeerHangsSoThatAnInterruptionLosesNothing() throws Exception {
    start("p");
    folders.release("r");
    CompletableFuture<Invocation> proposing;
    try (ServerSocket hanging = new ServerSocket()) {
      hanging.bind(folders.peer("r").listen());
      proposing =
          CompletableFuture.supplyAsync(() -> propose("a", JOB), task -> new Thread(task).start());
      await(() -> FederationFile.read(keepers).number() == 2);
      assertThat(proposing).isNotDone();
    }
    assertThat(proposing.get().text()).contains("Taken by p.");
  }

  @Test
  void aStoppedPeerKeepsTheEditionThatItsOwnProposalReplaces() throws Exception {
    start("p");
    Files.writeString(file("a"), "\ufeff" + Files.readString(file("a")).replace("\n", "\r\n"));
    sepia(
            "federation next -f",
            folders.folder("a").resolve("./federation.toml"),
            "--propose",
            folders.folder("a"))
        .text();
    assertThat(EditionArchive.view(folders.peer("a")).all()).hasSize(2);
  }

  @Test
  void aProposalThatNobodyTakesChangesNoFile() throws Exception {
    Invocation failed = propose("a", JOB);
    assertThat(failed.status()).isOne();
    assertThat(failed.err()).contains("No privacy peer took edition 2");
    assertThat(keepers).hasSameTextualContentAs(file("a"));
    assertThat(fetch("a", "").status()).isOne();
  }

  @Test
  void aFileIsInstalledLikeAProposalAndKeepsAPeersOwnAddresses() throws Exception {
    Files.delete(file("a"));
    fetch("a", "").isRefused("federation fetch FILE");
    assertThat(fetch("a", "--approve --accept " + digest(), keepers).text())
        .contains("Job total\n")
        .contains("a has installed edition 1, and approved total.\na has no feed for total.");

    String own = installed("a").terms().get("privacy-peers.q.address");
    FederationFolder.edit(keepers, own, "q.invalid:7441");
    sepia("federation add --next --job web protocol=distinct feature=dst-ip -f", keepers).text();
    String accepted = fetch("a", "--accept " + digest(), keepers).text();
    Files.writeString(
        folders.peer("a").path(),
        accepted.substring(accepted.indexOf("  [data.")),
        StandardOpenOption.APPEND);
    assertThat(new PeerSetup(folders.peer("a")).file().sources())
        .as("the advice, pasted")
        .containsOnlyKeys("flows");
    assertThat(accepted)
        .contains("The address of q stays " + own + ". This edition has q.invalid:7441");
    assertThat(installed("a").terms())
        .containsEntry("edition", "2")
        .containsEntry("privacy-peers.q.address", own);
    assertThat(EditionArchive.view(folders.peer("a")).all()).as("though it never ran").hasSize(2);
    assertThat(fetch("a", "--addresses --accept " + digest(), keepers).text())
        .contains("The address of q changes from");
    assertThat(installed("a")).isEqualTo(FederationFile.read(keepers));

    fetch("a", "", file("p")).isRefused("this is edition 1, and edition 2 is held");
    sepia("federation remove a --next -f", keepers).text();
    fetch("a", "--accept " + digest(), keepers).isRefused("a is not a member in edition 3");
  }
}
