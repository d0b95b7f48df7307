package org.sepia.federation.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Edition;

/** A federation set up in a folder: pp1 to pp4, a to c, and two jobs. */
record TestFederation(Path folder) {
  static TestFederation in(Path folder) {
    TestFederation setup = new TestFederation(folder);
    FederationDraft draft = FederationDraft.start(setup.file(), "exchange");
    draft.set("window", "2s");
    draft.startWith(Instant.parse("2020-01-01T00:00:00Z"));
    for (int i = 1; i <= 4; i++) {
      draft.add(
          setup.peer("pp" + i, InetSocketAddress.createUnresolved("127.0.0.1", 7440 + i)), false);
    }
    List.of("a", "b", "c").forEach(name -> draft.add(setup.peer(name, null), false));
    TextFiles.create(setup.file(), draft.text(), false);
    setup.addJob("ports", "protocol=entropy feature=dst-port");
    setup.addJob("counts", "protocol=sum length=4 max-value=1000");
    return setup;
  }

  private MemberCard peer(String name, @Nullable InetSocketAddress address) {
    PeerFolder.OwnKey none = new PeerFolder.OwnKey(List.of(), null);
    List<String> settings = List.of("federation=" + file());
    return PeerFolder.prepare(home(name), name, "Org " + name, address, none, settings)
        .write()
        .get()
        .card();
  }

  PeerFile peer(String name) {
    return PeerFile.read(home(name));
  }

  Path file() {
    return folder.resolve("federation.toml");
  }

  Path home(String name) {
    return folder.resolve(name);
  }

  Edition edition() {
    return FederationFile.read(file());
  }

  void addJob(String name, String settings) {
    change(draft -> draft.addJob(name, Splitter.on(' ').splitToList(settings), false));
  }

  /** Makes the file the next edition. */
  void next(Instant effective) {
    change(draft -> draft.advance(effective));
  }

  void change(Consumer<FederationDraft> change) {
    FederationDraft draft = FederationDraft.open(file());
    change.accept(draft);
    TextFiles.replace(file(), draft.text());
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
