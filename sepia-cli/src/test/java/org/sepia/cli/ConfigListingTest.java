package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.federation.internal.config.FederationFile;
import org.sepia.federation.internal.config.MemberCard;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.testsupport.Listing;

/**
 * The keys and words of the TOML files, as the readers list them when they refuse a strange one.
 */
class ConfigListingTest {
  private static final String STRANGE = "zzzzzzzz";
  private static final String STRANGE_KEY = STRANGE + " = 1\n";
  private static final Pattern CHOICES =
      Pattern.compile("(?s).*" + STRANGE + ".*; use (?:one of )?(.*)\\.");
  private static final String FEDERATION =
      "format = 1\nname = 'x'\nedition = 1\neffective = 2020-01-01T00:00:00Z\n";
  private static final String PEER = "format = 1\nname = 'a'\nrole = 'input-peer'\n";

  private interface Reader {
    Object read(Path file);
  }

  private final Set<String> lines = new TreeSet<>();

  @TempDir Path folder;

  @Test
  void theKeysAreAsListed() throws IOException {
    federationFile();
    String card = "format = 1\nrole = 'privacy-peer'\ncertificate = ''\n";
    add("card: ", choices(MemberCard::read, card + STRANGE_KEY));
    add("peer: ", choices(PeerFile::read, PEER + STRANGE_KEY));
    feeds();
    outputs();
    Listing.named("config-keys.txt").check(lines);
  }

  private void federationFile() throws IOException {
    Reader reader = FederationFile::read;
    add("federation: ", choices(reader, FEDERATION + STRANGE_KEY));
    for (String role : List.of("privacy-peers", "input-peers")) {
      add(
          "federation: [" + role + ".*] ",
          choices(reader, FEDERATION + "[" + role + ".x]\n" + STRANGE_KEY));
    }
    String job = FEDERATION + "[jobs.x]\n";
    String prefix = "federation: [jobs.*] ";
    List<String> common = add(prefix, choices(reader, job + STRANGE_KEY));
    for (String protocol :
        add(prefix + "protocol = ", choices(reader, job + strange("protocol")))) {
      List<String> own =
          choices(
              reader,
              job.replace("format = 1", "format = 2")
                  + "protocol = '"
                  + protocol
                  + "'\n"
                  + STRANGE_KEY);
      own.removeAll(common);
      add(prefix + "with " + protocol + ": ", own);
    }
    for (String key : List.of("feature", "key-kinds")) {
      add(prefix + key + " = ", choices(reader, job + "protocol = 'union'\n" + strange(key)));
    }
  }

  /** Each key that a table may begin with, and those that it then allows. */
  private void feeds() throws IOException {
    Reader reader = file -> new PeerSetup(PeerFile.read(file));
    String table = PEER + "[data.x]\n";
    String prefix = "peer: [data.*] ";
    List<String> first = add(prefix, choices(reader, table + STRANGE_KEY));
    for (String key : first) {
      String begun = table + key + " = 'x'\n";
      List<String> further = choices(reader, begun + STRANGE_KEY);
      further.removeAll(first);
      for (String more : add(prefix + "with " + key + ": ", further)) {
        add(prefix + more + " = ", offered(reader, begun + strange(more)));
      }
      add(prefix + key + " = ", offered(reader, table + strange(key)));
    }
  }

  private void outputs() throws IOException {
    Reader reader = file -> new PeerSetup(PeerFile.read(file));
    String table = PEER + "[outputs.x]\n";
    for (String type : add("peer: [outputs.*] type = ", choices(reader, table + strange("type")))) {
      add(
          "peer: [outputs.*] with " + type + ": ",
          choices(reader, table + "type = '" + type + "'\n" + STRANGE_KEY));
    }
  }

  private static String strange(String key) {
    return key + " = '" + STRANGE + "'\n";
  }

  private List<String> add(String prefix, List<String> words) {
    words.forEach(word -> lines.add(prefix + word));
    return words;
  }

  private List<String> choices(Reader reader, String text) throws IOException {
    List<String> choices = offered(reader, text);
    assertThat(choices).as("what is offered in place of %s in%n%s", STRANGE, text).isNotEmpty();
    return choices;
  }

  /** None if the text is taken, or refused without a list. */
  private List<String> offered(Reader reader, String text) throws IOException {
    Path file = Files.writeString(folder.resolve("some.toml"), text);
    Throwable refusal = catchThrowable(() -> reader.read(file));
    Matcher list = CHOICES.matcher(refusal == null ? "" : refusal.getMessage());
    return new ArrayList<>(
        list.matches() ? Splitter.onPattern(", | or ").splitToList(list.group(1)) : List.of());
  }
}
