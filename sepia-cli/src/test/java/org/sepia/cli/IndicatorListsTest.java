package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.files;
import static org.sepia.cli.Invocation.sepia;
import static org.sepia.cli.Invocation.tree;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.inputpeer.internal.daemon.ManualSubmission;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/** Keys and columns in the commands, and in each format of a federation. */
class IndicatorListsTest {
  private static final String FLOWS =
      "sa,da,sp,dp,pr,ipkt,ibyt\n::ffff:192.0.2.1,2001:db8::1,1,22,TCP,1,60\n";

  @TempDir Path folder;

  @Test
  void inspectCountsKeysByKind() throws IOException {
    List<Path> list =
        files(folder, "192.0.2[.]1\n192.0.2.1\nBad.Example\nhttp://a.example/\nAdmin\n");
    JsonNode found = sepia("inspect --json", list).json();
    assertThat(found.get("keys")).isEqualTo(tree("{'ipv4':1,'domain':1,'url':1,'text':1}"));
    assertThat(found.get("respelled").asInt()).isEqualTo(2);
    assertThat(found.get("records").asInt()).isEqualTo(5);
    assertThat(sepia("inspect", list).text()).containsIgnoringCase("respelled").contains("domain");
  }

  @Test
  void exactKeysAreReadAndComparedAsInTheFirstRelease() throws IOException {
    List<Path> lists = files(folder, "#x\nBad.Example\n", "#x\nbad.example\n");
    assertThat(keys(sepia("run intersection --json", lists))).containsExactly("bad.example");
    assertThat(keys(sepia("run intersection --exact-keys --json", lists))).containsExactly("#x");
    assertThat(sepia("inspect --exact-keys --json", lists).json().get("records").asInt())
        .isEqualTo(4);
  }

  @Test
  void addressesAreNotNumbersWithThousandsSeparators() throws IOException {
    List<Path> lists = files(folder, "192.000.002.001\n", "198.051.100.002\n");
    assertThat(sepia("inspect --json", lists).json().get("keys")).isEqualTo(tree("{'ipv4':2}"));
    sepia("run sum", lists).isRefused("numbers or addresses");
  }

  @Test
  void oneNameFindsTheColumnInEachMembersFile() throws IOException {
    List<Path> tables =
        files(
            folder, "port,ip\n22,192.0.2.1\n", "IP;seen\n192.0.2.1/32;2026-01-01\n", "192.0.2.1\n");
    assertThat(keys(sepia("run intersection --key-column ip --json", tables)))
        .containsExactly("192.0.2.1");
    sepia("run sum --key-column ip", tables).isRefused("a vector is needed");
  }

  @Test
  void aListOfAddressesJoinsARunOverTraffic() throws IOException {
    List<Path> inputs = files(folder, FLOWS, "ip,hits\n192.0.2[.]1,5\n198.51.100.0/25,2\n");
    sepia("run top-k --feature src-ip", inputs).isRefused("line 3", "no single value of src-ip");
    Invocation run = sepia("run top-k --k 1 --feature src-ip/24 --json", inputs);
    assertThat(run.result().toString()).contains("\"key\":\"192.0.2.0/24\",\"weight\":6");
    assertThat(keys(sepia("run union --feature src-ip/24 --json", inputs)))
        .containsExactly("192.0.2.0/24", "198.51.100.0/24");
    assertThat(sepia("run sum --feature src-ip/1 --json", inputs).result())
        .isEqualTo(tree("{'values':[0,8]}"));
    assertThat(
            keys(
                sepia(
                    "run union --exact-keys --feature src-ip --json",
                    inputs.get(0),
                    inputs.get(0))))
        .containsExactly("::ffff:192.0.2.1");
  }

  @Test
  void aTableThatCannotStandForTheTrafficIsRefused() throws IOException {
    List<Path> inputs = files(folder, FLOWS, "192.0.2.1\n", "bad.example\n");
    sepia("run union --feature src-ip", inputs)
        .isRefused("c.csv", "nor a table with values of src-ip");
    List<Path> two = inputs.subList(0, 2);
    sepia("run union --feature src-ip --count bytes", two).isRefused("has no weights");
    sepia("run union --feature src-ip --filter any", two).isRefused("takes no --filter");
    sepia("run union --feature dst-port", two).isRefused("no known flow format");
  }

  @Test
  void theNeverShareListHoldsHoweverKeysAndEntriesAreSpelled() throws IOException {
    FederationFolder setup = federation("key-kinds=ipv4,ipv4-prefix,text");
    FederationFolder.edit(
        setup.peer("a").path(),
        "never-share = []",
        "never-share = ['::ffff:10.0.0.0/120', '010.001.000.000/255.255.0.0', '10.2.0[.]5 - 10.2.0[.]9']");
    JsonNode run =
        dryRun(
            setup,
            "10.0.0[.]1\n::ffff:10.1.2.3\nhxxp://10.2.0[.]9/a\n9.255.255.1-10.3.0.0\n10.2.0.10/32\nBad.Example\n");
    assertThat(run.get("withheld").asInt()).isEqualTo(4);
    assertThat(run.findValuesAsText("key")).containsExactly("10.2.0.10", "bad.example");
    assertThat(run.at("/jobs/0/keys")).isEqualTo(tree("{'ipv4':1,'domain':1}"));
    assertThat(run.at("/jobs/0/respelled").asInt()).isEqualTo(5);
  }

  @Test
  void respellingIsATermThatFormat1DoesNotHave() throws IOException {
    FederationFolder setup = federation("key-kinds=text exact-keys=true");
    assertThat(dryRun(setup, "Bad.Example\n").findValuesAsText("key"))
        .containsExactly("Bad.Example");
    FederationFolder.edit(setup.file(), "format = 2", "format = 1");
    setup.federation("check").isRefused("hash-key needs format 2");
    FederationFolder.edit(setup.file(), "hash-key =", "#");
    setup.federation("check").isRefused("exact-keys needs format 2");
    FederationFolder.edit(setup.file(), "exact-keys = true", "");
    assertThat(dryRun(setup, "#x\nBad.Example\n").findValuesAsText("key"))
        .containsExactly("#x", "Bad.Example");
  }

  @Test
  void aDataSourceNamesItsColumnsUnlessTheCommandDoes() throws IOException {
    FederationFolder setup = federation("key-kinds=ipv4-prefix");
    Files.writeString(
        setup.peer("a").path(),
        "\n[data.seen]\nkey-column = 'to'\nweight-column = 3\n",
        StandardOpenOption.APPEND);
    String table = "from,to,n\n192.0.2.9/24,198.51.100.1/32,7\n";
    assertThat(dryRun(setup, table).at("/jobs/0/input/events"))
        .isEqualTo(tree("[{'key':'198.51.100.1/32','weight':7}]"));
    assertThat(dryRun(setup, table, "--key-column", "from").findValuesAsText("key"))
        .containsExactly("192.0.2.0/24");
  }

  @Test
  void aProgramsKeysAreRespelledAndCanJoinAJobOverTraffic() throws IOException {
    FederationFolder setup = federation("key-kinds=ipv4,text");
    setup.federation("add --job sources protocol=union feature=src-ip data=sources").text();
    Input given = Input.events(Map.of(Key.parse("192.0.2[.]1"), 2L, Key.parse("192.0.2.1"), 3L));
    for (String data : List.of("seen", "sources")) {
      Batch batch =
          ManualSubmission.rehearsal(
              EditionArchive.view(setup.peer("a")), "a", data, null, Instant.now());
      assertThat(new PeerSetup(setup.peer("a")).take(batch, given).inputs().get(data).events())
          .isEqualTo(Map.of(Key.parse("192.0.2.1"), 5L));
    }
  }

  private FederationFolder federation(String terms) {
    FederationFolder setup = FederationFolder.in(folder);
    setup.federation("add --job seen protocol=union max-events=8 " + terms).text();
    return setup;
  }

  private JsonNode dryRun(FederationFolder setup, String table, Object... more) throws IOException {
    return sepia(
            "submit --dry-run --json --data seen --config",
            setup.home("a"),
            files(folder, table),
            List.of(more))
        .json();
  }

  private static List<String> keys(Invocation run) throws IOException {
    List<String> keys = new ArrayList<>();
    run.result().get("keys").forEach(key -> keys.add(key.asText()));
    return keys;
  }
}
