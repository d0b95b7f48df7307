package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Ordering;
import com.google.common.net.InetAddresses;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sepia.cli.internal.output.Terminal;
import org.sepia.daemon.internal.status.StateLock;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.FederationFile;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.PeerFolder;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.config.TextFiles;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.federation.internal.member.Member;
import org.sepia.local.internal.demo.PracticeTraffic;

/** A folder that holds every peer of a federation on loopback, whose flows are generated. */
record PracticeFolder(Path folder, Edition edition, List<PeerFile> peers) {
  /** By naming these files an input peer asks for generated traffic. No real feed is touched. */
  static final String FILES = "generated/%s.csv";

  private static final String DATA = "flows";

  /** Four privacy peers are the fewest that survive an outage. */
  private static final List<String> MEMBERS = List.of("east", "north", "south", "west");

  private static final int PORTS_TRIED = 1000;

  /** Sets one up with the commands that members would type, on free ports from this one on. */
  static void create(Path folder, int firstPort) {

    // The last two are north's monitors, which must be neighbours.
    int count = MEMBERS.size() + 2;
    int first =
        IntStream.rangeClosed(firstPort, Math.min(firstPort + PORTS_TRIED, (1 << 16) - count))
            .filter(port -> IntStream.range(port, port + count).allMatch(PracticeFolder::isFree))
            .findFirst()
            .orElseThrow(
                () ->
                    new ConfigException(
                        "Option --port",
                        "too few ports from " + firstPort + " on are free",
                        "give another"));
    List<Path> cards = new ArrayList<>();
    for (String name : MEMBERS) {
      Path home = folder.resolve(name);
      String monitor = name.equals("north") ? "127.0.0.1:" + (first + MEMBERS.size()) : "off";
      run(
          "keygen %s --organisation %<s --role both --address 127.0.0.1:%s --monitor %s --set own-prefixes=%s --set data.%s.files=%s --dir"
              .formatted(
                  name,
                  first + MEMBERS.indexOf(name),
                  monitor,
                  PracticeTraffic.OWN_PREFIX,
                  DATA,
                  FILES),
          List.of(home));
      Collections.addAll(
          cards,
          home.resolve("input/" + name + ".card"),
          home.resolve("privacy/" + name + "-privacy.card"));
    }
    Path file = folder.resolve(FederationCommand.FILE);
    run(
        "federation init generated-practice --window 10s --recommended-jobs --federation",
        Lists.asList(file, cards.toArray(Path[]::new)));

    String jobs =
        FederationFile.read(file).jobs().stream()
            .map(JobTerms::name)
            .collect(Collectors.joining(" "));
    cards.forEach(
        card ->
            TextFiles.create(
                card.resolveSibling(FederationCommand.FILE), TextFiles.read(file), false));
    MEMBERS.forEach(
        name ->
            run("approve " + jobs + " --config", List.of(folder.resolve(name).resolve("input"))));
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddresses.forString("127.0.0.1"))) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }

  private static void run(String words, List<Path> paths) {
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    String[] arguments =
        Stream.concat(
                Splitter.on(' ').splitToStream(words),
                paths.stream().map(path -> path.toAbsolutePath().toString()))
            .toArray(String[]::new);
    if (Sepia.execute(new Terminal(OutputStream.nullOutputStream(), errors, false), arguments)
        != 0) {
      throw new IllegalArgumentException(
          errors.toString(UTF_8).strip().replaceFirst("^sepia: ", ""));
    }
  }

  /**
   * Finds the peers, up to two folders down, and refuses any federation that may be in real use.
   */
  static PracticeFolder open(Path folder) {
    List<PeerFile> peers =
        below(folder, 2).stream()
            .map(PeerFile::read)
            .sorted(Comparator.comparing(PeerFile::role).thenComparing(PeerFile::name))
            .toList();
    if (peers.isEmpty()) {
      throw new ConfigException(
          folder.toString(), "it is not empty, and holds no peers", "name a new folder");
    }
    Edition edition =
        peers.stream()
            .map(peer -> EditionArchive.view(peer).latest())
            .max(Comparator.comparing(Edition::number))
            .orElseThrow();
    List<String> members =
        Ordering.natural()
            .sortedCopy(Iterables.concat(edition.privacyPeers(), edition.inputPeers()));
    if (!members.equals(peers.stream().map(PeerFile::name).sorted().toList())
        || edition.inputPeers().isEmpty()) {
      throw new ConfigException(
          folder.toString(),
          "its peers are not just the members of " + edition + ", with an input peer among them",
          "practise only with a federation that is all in one folder");
    }
    for (PeerFile peer : peers) {
      check(peer);
    }
    return new PracticeFolder(folder, edition, peers);
  }

  /** Passes over what cannot be read, since the folder may hold anything. */
  private static List<Path> below(Path folder, int depth) {
    if (Files.exists(folder.resolve(PeerFile.NAME))) {
      return List.of(folder.resolve(PeerFile.NAME).normalize());
    }
    File[] inner =
        depth == 0 ? null : folder.toAbsolutePath().toFile().listFiles(File::isDirectory);
    return inner == null
        ? List.of()
        : Stream.of(inner)
            .flatMap(each -> below(folder.resolve(each.getName()), depth - 1).stream())
            .toList();
  }

  private static void check(PeerFile peer) {
    for (Member.PrivacyPeer member : EditionArchive.view(peer).latest().members().privacyPeers()) {
      if (!PeerFolder.isLoopback(member.address())) {
        throw new ConfigException(
            peer.federation().toString(),
            member.name() + " is not on loopback",
            "practise only with privacy peers at 127.0.0.1");
      }
    }
    if (peer.role() == Role.INPUT_PEER && !peer.source(DATA).text("files", "").equals(FILES)) {
      throw new ConfigException(
          peer.path().toString(),
          "this peer does not take generated traffic",
          "make it with --set data." + DATA + ".files=" + FILES);
    }
    if (StateLock.isHeld(peer.state())) {
      throw new ConfigException(
          peer.state().toString(), peer.name() + " is running already", "stop it first");
    }
  }

  List<PeerFile> inRole(Role role) {
    return peers.stream().filter(peer -> peer.role() == role).toList();
  }

  /** The input peer from which the user looks: one with a live report, if there is one. */
  PeerFile viewer() {
    List<PeerFile> inputs = inRole(Role.INPUT_PEER);
    return inputs.stream().filter(peer -> peer.monitor() != null).findFirst().orElse(inputs.get(0));
  }

  Path indicators() {
    return folder.resolve("indicators.txt").normalize();
  }

  /**
   * Writes each input peer's flows for the window under way, deletes one that has expired, and says
   * when the window ends.
   */
  Instant generate(Instant now) throws IOException {
    Timing timing = timing(now);
    Instant start = timing.windowOf(now);
    List<PeerFile> inputs = inRole(Role.INPUT_PEER);
    for (PeerFile peer : inputs) {

      Path file = peer.path().resolveSibling(FILES.formatted(start.getEpochSecond()));
      if (Files.notExists(file)) {
        TextFiles.create(
            file,
            PracticeTraffic.csv(inputs.indexOf(peer), inputs.size(), start, timing.window()),
            false);
        Instant expired =
            timing.windowOf(
                start.minus(timing.keepShares()).minus(timing.window().multipliedBy(2)));
        Files.deleteIfExists(peer.path().resolveSibling(FILES.formatted(expired.getEpochSecond())));
      }
    }
    return start.plus(timing.window());
  }

  private Timing timing(Instant now) {
    try {
      return EditionArchive.view(viewer()).atOrLatest(now).timing();
    } catch (ConfigException e) {
      return edition.timing(); // the user is editing a file, and the daemons carry on too
    }
  }
}
