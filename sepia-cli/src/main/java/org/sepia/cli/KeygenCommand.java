package org.sepia.cli;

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
      "  sepia keygen south --organisation South --from s.p12 --password-file s.txt",
      "  sepia keygen --rotate"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class KeygenCommand implements Runnable {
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
      description = "privacy-peer (the default with --address) or input-peer.")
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
      description = "Where to serve metrics and health, or off.")
  @Nullable String monitor;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Any other setting of the peer's file: never-share=10.0.0.0/8. Repeatable.")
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
    PeerFolder.Written written = rotate ? rotate(own) : create(own);
    MemberCard card = written.card();
    Facts facts =
        new Facts(
            card.name(),
            card.role().toString(),
            card.fingerprint(),
            written.cardFile().toString(),
            written.keyFiles().stream().map(Path::toString).toList(),
            written.peerFile().toString());
    sepia.terminal.print(json ? Json.line(facts) : text(facts));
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

  private PeerFolder.Written create(PeerFolder.OwnKey own) {
    if (name == null || organisation == null) {
      throw new ConfigException(
          "keygen",
          (name == null ? "the peer's name" : "--organisation") + " is missing",
          "give both, as in sepia keygen north --organisation 'North Net'");
    }
    if (role != null
        && (Role.parse("Option --role", role) == Role.INPUT_PEER) != (address == null)) {
      throw new ConfigException(
          "Option --address",
          "a privacy peer needs one, and an input peer only connects outbound",
          address == null ? "add it" : "leave it out");
    }
    List<String> all = new ArrayList<>(settings);
    if (federation != null) {
      all.add("federation=" + PeerFolder.relative(folder.resolve(PeerFile.NAME), federation));
    }
    if (monitor != null) {
      all.add("monitor=" + monitor);
    }
    return PeerFolder.create(
        folder,
        Values.name("The peer's name", name),
        Values.organisation("Option --organisation", organisation),
        address == null ? null : Values.address("Option --address", address, Values.DEFAULT_PORT),
        own,
        all);
  }

  private String text(Facts facts) {
    List<List<String>> rows =
        List.of(
            List.of("private key", String.join(", ", facts.keys())),
            List.of("settings", facts.config()),
            List.of("public card", facts.card()),
            List.of("fingerprint", facts.fingerprint()));
    return new TextTable(List.of(), rows).text("")
        + "\nSend the card, and nothing else, to whoever keeps the federation file.\n"
        + "Confirm the fingerprint by phone.\n"
        + (rotate ? "Restart this peer before the edition with the new card takes effect.\n" : "");
  }
}
