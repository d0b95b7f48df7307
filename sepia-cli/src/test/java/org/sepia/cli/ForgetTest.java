package org.sepia.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.results.internal.sightings.KeyMatcher;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.Span;
import org.sepia.testsupport.Samples;

/** {@code sepia forget}, on the folder that release 1.0.0 left. */
class ForgetTest {
  private static final String KEY = "192.0.2.1";
  private final Path home;

  ForgetTest(@TempDir Path folder) throws IOException {
    home = Samples.copy("test-only-1.0.0", folder).resolve("a");
  }

  private String shown(String command) {
    return sepia(command, "--config", home).text();
  }

  private List<String> filesWithTheKey() throws IOException {
    List<String> found = new ArrayList<>();
    try (Stream<Path> all = Files.walk(home)) {
      for (Path file : all.filter(Files::isRegularFile).sorted().toList()) {
        if (Pattern.compile("192\\.0\\.2\\.1(?!\\d)")
            .matcher(Files.readString(file, ISO_8859_1))
            .find()) {
          found.add(home.relativize(file).toString());
        }
      }
    }
    return found;
  }

  @Test
  void theKeyIsLeftOnlyWhereTheCommandSaysThatItIs() throws IOException {
    assertThat(shown("results --json")).contains(KEY);
    assertThat(filesWithTheKey()).hasSizeGreaterThan(8);
    // As a daemon would, this keeps the log from being folded in when the command closes it.
    try (InputJournal running = InputJournal.open(PeerFile.read(home).state())) {
      String said = shown("forget 192[.]0[.]2[.]1 --reference request-17");
      assertThat(filesWithTheKey())
          .containsExactly("results.csv", "results.jsonl")
          .allMatch(said::contains);
      assertThat(running.sightings().search(KEY, null, Span.ALWAYS, 9)).isEmpty();
    }
    assertThat(shown("results --json")).doesNotContain(KEY).contains("192.0.2.2", "\"erased\":1");
    assertThat(shown("audit")).contains("forgot", "request-17").doesNotContain(KEY);
    sepia("report --config", home, "--out", home.resolve("report.html")).text();
    assertThat(home.resolve("report.html"))
        .content()
        .doesNotContain("\"" + KEY + "\"")
        .contains("192.0.2.2");
    assertThat(Json.parse(shown("forget --json " + KEY)).get("erased"))
        .allMatch(count -> count.asInt() == 0);
  }

  @ParameterizedTest
  @CsvSource({
    "192.0.2.1, 192.0.2.1:80, true",
    "192.0.2.1, 443+192.0.2.1, true",
    "192.0.2.1, http://192.0.2.1/x, true",
    "192.0.2.1, 192.0.2.10, false",
    "192.0.2.1, 192.0.2.0/24, false",
    "192.0.2.0/24, 192.0.2.10, true",
    "192.0.2.1:80, 192.0.2.1:443, false",
    "2001:DB8:0::1, [2001:db8::1]:22, true",
    "Example.ORG., https://example.org/a, true",
    "example.org, www.example.org, false",
    "alice, bob, false"
  })
  void aKeyIsFoundInAnySpellingAndNoOtherIs(String key, String stored, boolean matches) {
    assertThat(new KeyMatcher(key).matches(stored)).isEqualTo(matches);
  }
}
