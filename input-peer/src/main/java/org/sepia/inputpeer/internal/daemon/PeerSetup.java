package org.sepia.inputpeer.internal.daemon;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.sepia.capture.BadInputException;
import org.sepia.capture.flow.Prefix;
import org.sepia.net.internal.config.ConfigException;
import org.sepia.net.internal.config.PeerFile;
import org.sepia.net.internal.edition.Batch;
import org.sepia.net.internal.edition.Editions;

/** What an input peer's own file means: its prefixes, its approvals and where its data lies. */
public final class PeerSetup {
  private static final List<String> DATA_KEYS = List.of("files", "time-zone");

  private final PeerFile file;
  private final List<Prefix> ownPrefixes;
  private final NeverShare neverShare;
  private final Map<String, FilePattern> patterns = new TreeMap<>();

  /** Throws a {@link ConfigException} that names the line, if a setting is wrong. */
  public PeerSetup(PeerFile file) {
    this.file = file;
    ownPrefixes = prefixes("own-prefixes", file.ownPrefixes());
    neverShare = new NeverShare(prefixes("never-share", file.neverShare()));
    file.sources().forEach((data, table) -> patterns.put(data, pattern(data, table)));
  }

  private List<Prefix> prefixes(String key, List<String> texts) {
    return texts.stream()
        .map(
            text ->
                Prefix.tryParse(text.strip())
                    .orElseThrow(
                        () ->
                            new ConfigException(
                                file.place(key),
                                BadInputException.quote(text) + " is no prefix",
                                "write it like 192.0.2.0/24 or 2001:db8::/32")))
        .toList();
  }

  private FilePattern pattern(String data, Map<String, List<String>> table) {
    String path = "data." + data;
    table.forEach(
        (key, values) -> {
          if (!DATA_KEYS.contains(key)) {
            throw new ConfigException(
                file.place(path + "." + key),
                BadInputException.quote(key) + " is no key of [" + path + "]",
                "use " + String.join(" or ", DATA_KEYS));
          }
          if (values.size() != 1) {
            throw new ConfigException(
                file.place(path + "." + key), key + " is a list", "give one value");
          }
        });
    List<String> files = table.get("files");
    if (files == null) {
      throw new ConfigException(
          file.place(path),
          "[" + path + "] names no files",
          "add files = \"/var/flows/nfcapd.%Y%m%d%H%M\"");
    }
    List<String> zone = table.get("time-zone");
    try {
      return new FilePattern(
          file.place(path + ".files"),
          requireNonNull(file.path().toAbsolutePath().getParent()),
          files.get(0),
          zone == null ? ZoneId.systemDefault() : ZoneId.of(zone.get(0)));
    } catch (DateTimeException e) {
      throw new ConfigException(
          file.place(path + ".time-zone"),
          "there is no such time zone",
          "write it like UTC or Europe/Zurich");
    }
  }

  public PeerFile file() {
    return file;
  }

  /** Refuses a peer that is no input peer, and settings that do not go with its editions. */
  void check(Editions editions) {
    if (editions.all().stream().noneMatch(edition -> edition.inputPeers().contains(file.name()))) {
      throw new ConfigException(
          file.place("name"),
          file.name() + " is no input peer of " + editions.latest(),
          "have its card added with 'sepia federation add', or name an input peer's file with --config");
    }
    patterns.forEach(
        (data, pattern) -> {
          if (editions.all().stream().noneMatch(edition -> edition.data().contains(data))) {
            throw new ConfigException(
                file.place("data." + data),
                "no job is over the data " + data,
                "name one of " + editions.latest().data());
          }
          pattern.checkTells(editions.latest().timing().window());
        });
  }

  /** The names of the data that has files. */
  Set<String> fed() {
    return patterns.keySet();
  }

  /** Reads a batch's inputs from a file, or from the files in a folder. */
  public Reading read(Batch batch, Path input) throws BadInputException {
    return JobInputs.read(input, batch.jobs(), ownPrefixes, neverShare);
  }

  /** Reads a batch's inputs from where the peer's file says that they are. */
  public Reading read(Batch batch) throws BadInputException {
    FilePattern pattern = patterns.get(batch.data());
    if (pattern == null) {
      throw new BadInputException(
          file.path().toString(),
          "there is no [data." + batch.data() + "]",
          "add it, or give 'sepia submit' the file");
    }
    return read(batch, pattern.find(batch));
  }
}
