package org.sepia.federation.internal.config;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.federation.internal.edition.Term;

/** Reads a peer's own file. */
final class PeerFileReader {
  private static final List<String> COMMON =
      List.of("format", "name", "role", "keys", "password-file", "federation", "state", "monitor");
  private static final Map<Role, List<String>> OWN =
      Map.of(
          Role.PRIVACY_PEER, List.of("listen"),
          Role.INPUT_PEER,
              List.of(
                  "results",
                  "retention",
                  "outputs",
                  "own-prefixes",
                  "never-share",
                  "approved",
                  "declined",
                  "distrusted",
                  "look-back-megabytes",
                  "budget",
                  "budget-period",
                  "data"));

  /** The keys whose values a command line separates by commas. */
  private static final Set<String> LISTS =
      Set.of("own-prefixes", "never-share", "other-members", "exporters", "kafka", "parts");

  private final Path path;
  private final ConfigTable top;

  PeerFileReader(Path path, ConfigTable top) {
    this.path = path;
    this.top = top;
  }

  PeerFile read() {
    List<String> known = new ArrayList<>(COMMON);
    Arrays.stream(Role.values()).forEach(role -> known.addAll(keysOf(role)));
    top.allow(known);
    Role role = Role.parse(top.place("role"), top.text("role"));
    for (String key : top.keys()) {
      if (!COMMON.contains(key) && !keysOf(role).contains(key)) {
        throw top.error(
            key,
            "'%s' does not apply to role %s".formatted(key, role),
            "remove it; a host that plays both roles has a folder and a file for each");
      }
    }
    String name = top.name("name");
    List<String> keys = top.has("keys") ? top.texts("keys") : List.of(name + ".key");
    if (keys.isEmpty()) {
      throw top.error("keys", "no key is listed", "name the file that 'sepia keygen' made");
    }
    String monitor = top.text("monitor", "127.0.0.1");
    return new PeerFile(
        path,
        name,
        role,
        keys.stream().map(key -> top.resolve("keys", key)).toList(),
        top.has("password-file") ? top.resolve("password-file", top.text("password-file")) : null,
        top.resolve("federation", top.text("federation", "federation.toml")),
        top.resolve("state", top.text("state", "state")),
        top.has("listen") ? local("listen", top.text("listen"), Values.DEFAULT_PORT) : null,
        monitor.equals("off") ? null : local("monitor", monitor, role.monitorPort()),
        top.resolve("results", top.text("results", "results")),
        top.has("retention") ? retention() : null,
        top.texts("own-prefixes"),
        top.texts("never-share"),
        approved(),
        Set.copyOf(top.texts("declined")),
        distrusted(),
        top.number("look-back-megabytes", 1, 10_000_000, 4000) * 1_000_000,
        BudgetLimit.read(top),
        tables("data"),
        tables("outputs"),
        top);
  }

  private Set<String> distrusted() {
    Set<String> names = Set.copyOf(top.texts("distrusted"));
    if (names.size() > SubmissionId.MAX_WITHHELD) {
      throw top.error(
          "distrusted",
          "this is more than " + SubmissionId.MAX_WITHHELD + " privacy peers",
          "stop the input peer instead");
    }
    return names;
  }

  private Duration retention() {
    Duration retention = top.duration("retention").orElseThrow();
    if (retention.toDays() < 1) {
      throw top.error("retention", "results would be deleted within a day", "give \"1d\" or more");
    }
    return retention;
  }

  static List<String> keysOf(Role role) {
    return OWN.getOrDefault(role, List.of());
  }

  static Term.Syntax syntax(String key) {
    return LISTS.contains(key) ? Term.Syntax.LIST : Term.Syntax.LITERAL;
  }

  /** An address to bind, which cannot wait to be resolved, so it needs no name service. */
  private InetSocketAddress local(String key, String text, int defaultPort) {
    InetSocketAddress address = Values.address(top.place(key), text, defaultPort);
    if (address.getHostString().equals("localhost")) {
      return new InetSocketAddress(InetAddress.getLoopbackAddress(), address.getPort());
    }
    if (address.isUnresolved()) {
      throw top.error(
          key,
          Spelling.quote(text) + " is not an IP address",
          "give one of this host's, such as \"127.0.0.1:%s\"%s"
              .formatted(defaultPort, key.equals("monitor") ? ", or \"off\"" : ""));
    }
    return address;
  }

  private Map<String, String> approved() {
    Map<String, String> approved = new TreeMap<>();
    if (top.has("approved")) {
      ConfigTable table = top.table("approved");
      for (String job : table.keys()) {
        Values.name(table.place(job), job);
        if (!table.texts(job).stream().allMatch(code -> code.matches("[0-9a-f]{32}"))) {
          throw COMMON.contains(job) || keysOf(Role.INPUT_PEER).contains(job)
              ? table.error(
                  job,
                  "down here " + job + " is a key of [approved]",
                  "move the line above the first [table]")
              : table.error(
                  job,
                  "this is not an approval of the job's terms",
                  "remove the line, and run 'sepia approve " + job + "'");
        }
        approved.put(job, String.join(" ", table.texts(job)));
      }
    }
    return Collections.unmodifiableMap(approved);
  }

  private Map<String, ConfigTable> tables(String key) {
    return ImmutableMap.copyOf(Maps.transformValues(top.named(key), ConfigTable::lenient));
  }
}
