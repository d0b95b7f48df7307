package org.sepia.federation.internal.config;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.member.Identity;

/** Writes the files of one peer: its key, its card and its own file. None is ever overwritten. */
public final class PeerFolder {
  private static final String STARTER =
      """
      # The private settings of one SEPIA peer. Paths are relative to this file.
      format = %s
      name = "%s"
      role = "%s"
      keys = []
      federation = "federation.toml"
      state = "state"
      monitor = "127.0.0.1:%s" # metrics and health, or "off"
      """;
  private static final String OF_INPUT_PEERS =
      """
      results = "results"
      own-prefixes = [] # which tell inbound traffic from outbound
      never-share = [] # prefixes of which nothing leaves this host
      """;

  /**
   * A key and certificate that the operator already has, which stay where they are.
   *
   * @param files none to make a new key instead
   */
  public record OwnKey(List<Path> files, @Nullable Path passwordFile) {}

  /** A card, with the files that now hold it and its key. */
  public record Written(MemberCard card, Path cardFile, List<Path> keyFiles, Path peerFile) {}

  /**
   * A peer's files, which have been checked and are not written yet.
   *
   * @param peer what its own file will say
   */
  public record Prepared(PeerFile peer, Supplier<Written> write) {}

  private PeerFolder() {}

  /** Whether a {@code KEY=VALUE} is for this role, when both peers of a host are given it. */
  public static boolean isFor(Role role, String setting) {
    String key = Splitter.onPattern("[.=]").trimResults().splitToList(setting).get(0);
    return Stream.of(Role.values())
        .noneMatch(other -> other != role && PeerFileReader.keysOf(other).contains(key));
  }

  /**
   * Makes a new peer.
   *
   * @param address where a privacy peer is reached; null for an input peer
   * @param settings {@code KEY=VALUE} for its own file
   */
  public static Prepared prepare(
      Path folder,
      String name,
      String organisation,
      @Nullable InetSocketAddress address,
      OwnKey own,
      List<String> settings) {
    if (address != null && !address.isUnresolved() && address.getAddress().isAnyLocalAddress()) {
      throw new ConfigException(
          "Option --address",
          "the other members will dial it, and this one stands for any interface",
          "give the name or address by which they reach this host");
    }
    Path file = folder.resolve(PeerFile.NAME);
    Role role = address == null ? Role.INPUT_PEER : Role.PRIVACY_PEER;
    String starter = STARTER.formatted(ConfigTable.FORMAT, name, role, role.monitorPort());
    TomlDocument document =
        new TomlDocument(file.toString(), address == null ? starter + OF_INPUT_PEERS : starter);
    if (address != null && isLoopback(address)) {
      document.set(List.of("listen"), Values.spell(address));
    }
    settings.forEach(setting -> document.assign(List.of(), setting, PeerFileReader::syntax));
    checkAbsent(file);
    Identity identity = own.files().isEmpty() ? Identity.generate(name) : imported(own, List.of());
    MemberCard card = new MemberCard(name, organisation, address, identity.certificate());
    Prepared keys = issue(file, document, List.of(), name, card, identity, own);
    return new Prepared(
        keys.peer(),
        () -> {
          Written written = keys.write().get();
          TextFiles.create(file, document.text(), true);
          return written;
        });
  }

  /** Adds a second identity beside the present one, with a card that is otherwise as its last. */
  public static Written rotate(PeerFile peer, OwnKey own) {
    Path file = peer.path();
    int generation = 1;
    while (Files.exists(file.resolveSibling(stem(peer, generation + 1) + ".card"))) {
      generation++;
    }
    MemberCard last = MemberCard.read(file.resolveSibling(stem(peer, generation) + ".card"));
    Identity identity = own.files().isEmpty() ? Identity.generate(peer.name()) : renewed(peer, own);
    MemberCard card =
        new MemberCard(peer.name(), last.organisation(), last.address(), identity.certificate());
    TomlDocument document = document(peer);
    List<String> listed = peer.keys().stream().map(key -> relative(file, key)).toList();
    Written written =
        issue(file, document, listed, stem(peer, generation + 1), card, identity, own)
            .write()
            .get();
    TextFiles.replace(file, document.text());
    return written;
  }

  /** Makes these the only terms of a job that the peer takes part in; none withdraws from it. */
  public static void approve(PeerFile peer, Map<String, List<String>> approvals) {
    TomlDocument document = document(peer);
    approvals.forEach(
        (job, terms) -> {
          if (terms.isEmpty()) {
            document.remove("approved", job);
          } else {
            document.set(List.of("approved", job), terms.size() == 1 ? terms.get(0) : terms);
          }
        });
    setNames(document, "declined", Sets.difference(peer.declined(), approvals.keySet()));
    TextFiles.replace(peer.path(), document.text());
  }

  /** Withdraws from jobs, and notes that they need no further decision. */
  public static void decline(PeerFile peer, Set<String> jobs) {
    TomlDocument document = document(peer);
    jobs.stream()
        .filter(peer.approved()::containsKey)
        .forEach(job -> document.remove("approved", job));
    setNames(document, "declined", Sets.union(peer.declined(), jobs));
    TextFiles.replace(peer.path(), document.text());
  }

  /** Makes these the privacy peers that get no shares. */
  public static void distrust(PeerFile peer, Set<String> names) {
    TomlDocument document = document(peer);
    setNames(document, "distrusted", names);
    var unused = new PeerFileReader(peer.path(), document.reread(ConfigTable.FORMAT)).read();
    TextFiles.replace(peer.path(), document.text());
  }

  private static TomlDocument document(PeerFile peer) {
    return new TomlDocument(peer.path().toString(), TextFiles.read(peer.path()));
  }

  private static void setNames(TomlDocument document, String key, Set<String> names) {
    if (names.isEmpty()) {
      document.remove(key);
    } else {
      document.set(List.of(key), names.stream().sorted().toList());
    }
  }

  /** Lists the key in the peer's file, and checks that. Only the key and the card are written. */
  private static Prepared issue(
      Path file,
      TomlDocument document,
      List<String> listed,
      String stem,
      MemberCard card,
      Identity identity,
      OwnKey own) {
    Path cardFile = file.resolveSibling(stem + ".card");
    Path keyFile = file.resolveSibling(stem + ".key");
    List<Path> keyFiles = own.files().isEmpty() ? List.of(keyFile) : own.files();
    Stream<String> added = keyFiles.stream().map(key -> relative(file, key));
    document.set(List.of("keys"), Stream.concat(listed.stream(), added).distinct().toList());
    Path passwordFile = own.passwordFile();
    if (passwordFile != null) {
      document.set(List.of("password-file"), relative(file, passwordFile));
    }
    PeerFile peer = new PeerFileReader(file, document.reread(ConfigTable.FORMAT)).read();
    if (!peer.name().equals(card.name()) || peer.role() != card.role()) {
      throw new ConfigException(
          "Option --set", "it changes the name or the role", "leave that out");
    }
    checkAbsent(cardFile);
    if (own.files().isEmpty()) {
      checkAbsent(keyFile);
    }
    return new Prepared(
        peer,
        () -> {
          if (own.files().isEmpty()) {
            Keys.save(keyFile, identity);
          }
          TextFiles.create(cardFile, card.text(), false);
          return new Written(card, cardFile, keyFiles, file);
        });
  }

  /** The old files are read too: a renewed certificate may be for the old key. */
  private static Identity renewed(PeerFile peer, OwnKey own) {
    List<Path> files = ImmutableList.copyOf(Iterables.concat(own.files(), peer.keys()));
    Path passwordFile = own.passwordFile() == null ? peer.passwordFile() : own.passwordFile();
    return imported(new OwnKey(files, passwordFile), Keys.load(peer));
  }

  private static Identity imported(OwnKey own, List<Identity> old) {
    List<Identity> found = new ArrayList<>(Keys.load(own.files(), own.passwordFile()));
    old.forEach(held -> found.removeIf(each -> each.certificate().equals(held.certificate())));
    if (found.size() != 1) {
      throw new ConfigException(
          own.files().get(0).toString(),
          "there are " + found.size() + " new certificates with their keys",
          "give exactly one");
    }
    return found.get(0);
  }

  private static String stem(PeerFile peer, int generation) {
    return generation == 1 ? peer.name() : peer.name() + "." + generation;
  }

  /** A path as the peer's file must spell it. Those inside its folder can move with the folder. */
  public static String relative(Path peerFile, Path target) {
    Path folder = peerFile.toAbsolutePath().normalize().resolveSibling("");
    Path absolute = target.toAbsolutePath().normalize();
    return (absolute.startsWith(folder) ? folder.relativize(absolute) : absolute).toString();
  }

  /** Whether it is spelled as one; no name is looked up. */
  public static boolean isLoopback(InetSocketAddress address) {
    return address.isUnresolved()
        ? address.getHostString().equals("localhost")
        : address.getAddress().isLoopbackAddress();
  }

  private static void checkAbsent(Path file) {
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw new ConfigException(
          file.toString(),
          "it exists already, and is never overwritten",
          "use another folder with --dir, or --rotate for a second key");
    }
  }
}
