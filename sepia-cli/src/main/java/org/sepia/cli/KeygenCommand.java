package org.sepia.cli;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.MemberCard;
import org.sepia.federation.internal.config.Ownership;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.PeerFolder;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.config.Values;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia keygen}. */
@Command(
    name = "keygen",
    description =
        "Set up a peer: a key that never leaves this host, a public card, and the peer's own file.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  sepia keygen north --organisation 'North Net'",
      "  sepia keygen pp1 --organisation 'North Net' --address pp1.example.org",
      "  sepia keygen west --organisation West --role both --address west.example",
      "  sepia keygen lab --organisation Lab --set data.flows.follow=eve.json",
      "  sepia keygen south --organisation South --from s.p12 --password-file s.txt",
      "  sepia keygen --rotate"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class KeygenCommand implements Runnable {
  private static final String BOTH = "both";

  private record BothFacts(Facts inputPeer, Facts privacyPeer) {}

  private record Facts(
      String name,
      String role,
      String fingerprint,
      String card,
      List<String> keys,
      String config) {}

  @ParentCommand Sepia sepia;

  @Parameters(paramLabel = "NAME", arity = "0..1", description = "The peer's name, in lower case.")
  @Nullable String name;

  @Option(
      names = {"--organisation", "--organization"},
      paramLabel = "ORG",
      description = "Who runs the peer; spell it the same for all of its peers.")
  @Nullable String organisation;

  @Option(
      names = "--address",
      paramLabel = "HOST[:PORT]",
      description = "Make a privacy peer, which the others reach here (default port: 7441).")
  @Nullable String address;

  @Option(
      names = "--role",
      paramLabel = "ROLE",
      description =
          "privacy-peer (the default with --address), input-peer, or both: NAME in DIR/input, and NAME-privacy in DIR/privacy.")
  @Nullable String role;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "The peer's folder (default: this one).")
  Path folder = Path.of("");

  @Option(
      names = "--federation",
      paramLabel = "FILE",
      description = "Where the federation file will be (default: DIR/federation.toml).")
  @Nullable Path federation;

  @Option(
      names = "--monitor",
      paramLabel = "IP:PORT",
      description =
          "Where to serve metrics and health, or off. Of both peers, the input peer takes the next port.")
  @Nullable String monitor;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description =
          "Any other setting of the peer's file, such as where its data is: data.flows.directory=/var/flows. Repeatable.")
  List<String> settings = new ArrayList<>();

  @Option(
      names = "--from",
      paramLabel = "FILE",
      description = "Use a key and certificate from your own CA, as PKCS#12 or PEM. Repeatable.")
  List<Path> from = new ArrayList<>();

  @Option(names = "--password-file", paramLabel = "FILE", description = "Holds their password.")
  @Nullable Path passwordFile;

  @Option(names = "--rotate", description = "Add a second key and card to the peer in DIR.")
  boolean rotate;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public void run() {
    if (passwordFile != null && from.isEmpty()) {
      throw new ConfigException(
          "Option --password-file", "it unlocks the files of --from", "add those, or leave it out");
    }
    Ownership.checkMayFill(folder);
    PeerFolder.OwnKey own = new PeerFolder.OwnKey(from, passwordFile);
    List<Facts> peers =
        (rotate ? List.of(rotate(own)) : create(own)).stream().map(KeygenCommand::facts).toList();
    sepia.terminal.print(
        json
            ? Json.line(
                peers.size() == 1 ? peers.get(0) : new BothFacts(peers.get(0), peers.get(1)))
            : text(peers));
  }

  private static Facts facts(PeerFolder.Written written) {
    MemberCard card = written.card();
    return new Facts(
        card.name(),
        card.role().toString(),
        card.fingerprint(),
        written.cardFile().toString(),
        written.keyFiles().stream().map(Path::toString).toList(),
        written.peerFile().toString());
  }

  private PeerFolder.Written rotate(PeerFolder.OwnKey own) {
    if (!settings.isEmpty()
        || Stream.of(name, organisation, address, role, federation, monitor)
            .anyMatch(Objects::nonNull)) {
      throw new ConfigException(
          "Option --rotate",
          "it takes the name and all settings from the peer's folder",
          "give only --dir, --from and --password-file");
    }
    return PeerFolder.rotate(PeerFile.read(folder.resolve(PeerFile.NAME)), own);
  }

  private List<PeerFolder.Written> create(PeerFolder.OwnKey own) {
    if (name == null || organisation == null) {
      throw new ConfigException(
          "keygen",
          (name == null ? "the peer's name" : "--organisation") + " is missing",
          "give both, as in sepia keygen north --organisation 'North Net'");
    }

    boolean both = BOTH.equals(role);
    if (role != null
        && (!both && Role.parse("Option --role", role) == Role.INPUT_PEER) != (address == null)) {
      throw new ConfigException(
          "Option --address",
          "a privacy peer needs one, and an input peer only connects outbound",
          address == null ? "add it" : "leave it out");
    }
    if (both && !from.isEmpty()) {
      throw new ConfigException(
          "Option --from",
          "it gives one key, and each peer needs its own",
          "make the two peers with a command each");
    }
    String owner = Values.organisation("Option --organisation", organisation);
    InetSocketAddress reached =
        address == null ? null : Values.address("Option --address", address, Values.DEFAULT_PORT);
    List<PeerFolder.Prepared> peers =
        both
            ? List.of(
                prepare(folder.resolve("input"), name, owner, null, own),
                prepare(folder.resolve("privacy"), name + "-privacy", owner, reached, own))
            : List.of(prepare(folder, name, owner, reached, own));
    // Only now, so that a refusal of the second peer leaves no file of the first.
    return peers.stream().map(peer -> peer.write().get()).toList();
  }

  private PeerFolder.Prepared prepare(
      Path home,
      String member,
      String owner,
      @Nullable InetSocketAddress reached,
      PeerFolder.OwnKey own) {
    Role played = reached == null ? Role.INPUT_PEER : Role.PRIVACY_PEER;
    boolean both = BOTH.equals(role);
    List<String> all = new ArrayList<>(settings);
    all.removeIf(setting -> both && !PeerFolder.isFor(played, setting));
    if (federation != null) {
      all.add("federation=" + PeerFolder.relative(home.resolve(PeerFile.NAME), federation));
    }
    if (monitor != null) {
      all.add("monitor=" + (both && played == Role.INPUT_PEER ? atNextPort(monitor) : monitor));
    }
    Ownership.checkMayFill(home);
    PeerFolder.Prepared peer =
        PeerFolder.prepare(home, Values.name("The peer's name", member), owner, reached, own, all);
    if (played == Role.INPUT_PEER) {
      var unused = new PeerSetup(peer.peer()); // refuses a feed or a prefix that the daemon would
    }
    return peer;
  }

  /** As the default ports are, so that the monitors of one host do not collide. */
  private static String atNextPort(String monitor) {
    if (monitor.equals("off")) {
      return monitor;
    }
    InetSocketAddress first =
        Values.address("Option --monitor", monitor, Role.PRIVACY_PEER.monitorPort());
    return Values.spell(first).replaceFirst("\\d+$", Integer.toString(first.getPort() + 1));
  }

  private String text(List<Facts> peers) {
    StringBuilder text = new StringBuilder();
    for (Facts facts : peers) {
      List<List<String>> rows =
          List.of(
              List.of("private key", String.join(", ", facts.keys())),
              List.of("settings", facts.config()),
              List.of("public card", facts.card()),
              List.of("fingerprint", facts.fingerprint()));
      text.append(new TextTable(List.of(), rows).text("")).append('\n');
    }
    return text
        + (peers.size() == 1
            ? "Send the card, and nothing else, to whoever keeps the federation file.\nConfirm the fingerprint by phone.\n"
            : "Send the cards, and nothing else, to whoever keeps the federation file.\nConfirm the fingerprints by phone.\n")
        + (rotate ? "Restart this peer before the edition with the new card takes effect.\n" : "");
  }
}
