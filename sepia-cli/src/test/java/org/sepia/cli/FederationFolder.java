package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;

import com.google.common.base.CharMatcher;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.sepia.federation.internal.config.FederationFile;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.TextFiles;
import org.sepia.federation.internal.edition.Edition;

/** A federation set up in a folder with the commands alone: pp1 to pp4, a to c, and two jobs. */
record FederationFolder(Path folder) {
  static FederationFolder in(Path folder) {
    FederationFolder setup = new FederationFolder(folder);
    List<Path> cards = new ArrayList<>();
    for (int i = 1; i <= 4; i++) {
      cards.add(setup.keygen("pp" + i, "--address", "127.0.0.1:" + (7440 + i)));
    }
    List.of("a", "b", "c").forEach(name -> cards.add(setup.keygen(name)));
    setup.federation("init exchange --window 2s", cards).text();
    setup.federation("add --job ports protocol=entropy feature=dst-port").text();
    setup.federation("add --job counts protocol=sum length=4 max-value=1000").text();
    return setup;
  }

  Path file() {
    return folder.resolve("federation.toml");
  }

  Path home(String name) {
    return folder.resolve(name);
  }

  PeerFile peer(String name) {
    return PeerFile.read(home(name));
  }

  Edition edition() {
    return FederationFile.read(file());
  }

  /** Makes a peer of an organisation of its own, and returns its card. */
  Path keygen(String name, Object... more) {
    sepia(
            "keygen " + name,
            "--organisation",
            "Org " + name,
            "--dir",
            home(name),
            "--federation",
            file(),
            List.of(more))
        .text();
    return home(name).resolve(name + ".card");
  }

  Invocation federation(String words, Object... more) {
    List<Object> arguments = new ArrayList<>();
    for (Object each : more) {
      arguments.addAll(each instanceof List<?> list ? list : List.of(each));
    }
    return sepia("federation " + words, arguments, "-f", file());
  }

  /** Changes a file as its keeper would, and returns the first line changed. */
  @CanIgnoreReturnValue
  static int edit(Path file, String old, String replacement) throws IOException {
    String text = Files.readString(file);
    assertThat(text).contains(old);
    int at = text.indexOf(old);
    TextFiles.replace(
        file, text.substring(0, at) + replacement + text.substring(at + old.length()));
    return 1 + CharMatcher.is('\n').countIn(text.substring(0, at));
  }
}
