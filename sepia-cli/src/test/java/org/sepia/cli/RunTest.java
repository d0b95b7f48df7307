package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.files;
import static org.sepia.cli.Invocation.sepia;
import static org.sepia.cli.Invocation.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunTest {
  @TempDir Path folder;

  private List<Path> vectors() throws IOException {
    return files(folder, "1,0,0,1", "1\n0\n2\n0\n", "0 0 2 1");
  }

  private List<Path> tables() throws IOException {
    return files(
        folder,
        "key,weight\n192.0.2.1,10\n2001:DB8:0::1,1\n443,2\n",
        "192.0.2.1,4\n2001:db8::1,2\n",
        "192.0.2.1,3\nexample.org,5\n");
  }

  @Test
  void quantileAndRankTakeSignedDecimalsAndRankIsGivenByMember() throws IOException {
    List<Path> inputs = Lists.reverse(files(folder, "-1.5,100\n", "2,100\n", "0.25,7\n"));
    assertThat(sepia("run quantile --json", inputs).out()).contains("{\"values\":[0.25,100]}");
    assertThat(sepia("run quantile --percentile 33.3 --json", inputs).out()).contains("[-1.5,7]");
    assertThat(sepia("run rank --verify --json", inputs).json().get("result"))
        .hasToString(
            tree("{'members': {'c': {'values': [2, 3]}, 'b': {'values': [1, 1]}, 'a': {'values': [3, 1]}}}")
                .toString());
    assertThat(sepia("run rank", inputs).text())
        .containsSubsequence("c alone learns", "b alone learns", "a alone learns");
  }

  @Test
  void theDocumentHasTheSameFieldsForEveryProtocol() throws IOException {
    JsonNode json = sepia("run sum --json", vectors()).json();
    assertThat(json.fieldNames())
        .toIterable()
        .containsExactly("protocol", "inputs", "disqualified", "clipped", "result", "cost");
    assertThat(json.get("protocol").asText()).isEqualTo("sum");
    assertThat(json.get("inputs")).isEqualTo(tree("['a', 'b', 'c']"));
    assertThat(json.get("disqualified")).isEqualTo(tree("[]"));
    assertThat(json.get("clipped")).isEqualTo(tree("false"));
    JsonNode cost = json.get("cost");
    assertThat(cost.fieldNames())
        .toIterable()
        .containsExactly("seconds", "rounds", "multiplications", "bytes_per_privacy_peer");
    assertThat(cost.get("multiplications").asLong()).isZero();
    assertThat(cost.get("bytes_per_privacy_peer").asLong()).isPositive();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          sum | {'values': [2, 0, 4, 2]}
          sum --verify --privacy-peers 5 --threshold 1 --rtt 2 | {'values': [2, 0, 4, 2]}
          entropy | {'q': 2, 'total': 8, 'entropy': 0.625, 'exact': true}
          entropy --q 3 | {'q': 3, 'total': 8, 'entropy': 0.421875, 'exact': true}
          distinct | {'count': 3, 'exact': true}
          """)
  void vectorsGiveTheDocumentedResult(String command, String result) throws IOException {
    assertThat(sepia("run " + command, vectors(), "--json").result()).isEqualTo(tree(result));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          correlate --min-weight 17 | {'events': [{'key': '192.0.2.1', 'peers': 3, 'weight': 17, 'reporters': ['a', 'b', 'c']}]}
          correlate --min-weight 18 | {'events': []}
          correlate --no-weights --no-reporters | {'events': [{'key': '192.0.2.1', 'peers': 3}, {'key': '2001:db8::1', 'peers': 2}]}
          correlate --min-peers 3 --weights --no-reporters --verify | {'events': [{'key': '192.0.2.1', 'peers': 3, 'weight': 17}]}
          top-k --k 2 | {'items': [{'key': '192.0.2.1', 'weight': 17}, {'key': 'example.org', 'weight': 5}]}
          intersection | {'count': 1, 'keys': ['192.0.2.1']}
          union | {'count': 4, 'keys': ['443', '192.0.2.1', '2001:db8::1', 'example.org']}
          """)
  void tablesGiveTheDocumentedResult(String command, String result) throws IOException {
    assertThat(sepia("run " + command + " --json", tables()).result()).isEqualTo(tree(result));
  }

  @Test
  void anEntropyOfNothingIsNull() throws IOException {
    JsonNode result = sepia("run entropy --json", files(folder, "0,0", "0,0")).result();
    assertThat(result.get("entropy").isNull()).isTrue();
    assertThat(result.has("standard_error")).isFalse();
  }

  @Test
  void optionsMayStandBetweenTheInputs() throws IOException {
    List<Path> inputs = vectors();
    JsonNode json =
        sepia("run entropy", inputs.get(0), "--q", 3, inputs.subList(1, 3), "--json").json();
    assertThat(json.get("inputs")).hasSize(3);
    assertThat(json.at("/result/q").asInt()).isEqualTo(3);
  }

  @Test
  void onlyABoundThatCutsClips() throws IOException {
    assertThat(sepia("run sum --json --max-value 2", vectors()).json().get("clipped").asBoolean())
        .isFalse();
    JsonNode cut = sepia("run sum --json --max-value 1", vectors()).json();
    assertThat(cut.get("clipped").asBoolean()).isTrue();
    assertThat(cut.at("/result/values")).isEqualTo(tree("[2, 0, 2, 2]"));
  }

  @Test
  void maxEventsKeepsEachPeersHeaviest() throws IOException {
    JsonNode json = sepia("run correlate --json --max-events 1", tables()).json();
    assertThat(json.get("clipped").asBoolean()).isTrue();
    assertThat(json.at("/result/events"))
        .isEqualTo(
            tree("[{'key': '192.0.2.1', 'peers': 2, 'weight': 14, 'reporters': ['a', 'b']}]"));
  }

  @Test
  void tablesOfAddressesAreCountedAsAnEstimate() throws IOException {
    List<Path> inputs = files(folder, "192.0.2.1,5\n192.0.2.2,1\n", "192.0.2.2\n2001:db8::1\n", "");
    JsonNode result = sepia("run distinct --json", inputs).result();
    assertThat(result.get("count").asInt()).isEqualTo(3);
    assertThat(result.get("exact").asBoolean()).isFalse();
  }

  @Test
  void peersWithEqualFileNamesKeepTheirOwnReports() throws IOException {
    List<Path> inputs = new ArrayList<>();
    for (String site : List.of("north", "south", "west")) {
      Path file = Files.createDirectory(folder.resolve(site)).resolve("alerts.csv");
      inputs.add(Files.writeString(file, site.equals("south") ? "192.0.2.2" : "192.0.2.1"));
    }
    assertThat(sepia("run correlate --json", inputs).result().at("/events/0/reporters"))
        .isEqualTo(tree("['north/alerts', 'west/alerts']"));
  }

  @Test
  void aFileGivenTwiceIsTwoPeers() throws IOException {
    Path file = Files.writeString(folder.resolve("privacy-peer-1.csv"), "4");
    Path other = files(folder, "1").get(0);
    JsonNode json = sepia("run sum --json", other, other, file).json();
    assertThat(json.get("inputs")).isEqualTo(tree("['a', 'a#2', 'privacy-peer-1#2']"));
    assertThat(json.at("/result/values")).isEqualTo(tree("[6]"));
  }

  @Test
  void warningsGoToStandardError() throws IOException {
    Invocation run = sepia("run sum --json", files(folder, "flows\n1\n2\n", "3,4"));
    assertThat(run.result()).isEqualTo(tree("{'values': [4, 6]}"));
    assertThat(run.err()).contains("warning", "a.csv");
  }

  @Test
  void textShowsTheResultThenThePeersAndTheCost() throws IOException {
    assertThat(sepia("run correlate", tables()).text())
        .startsWith(
            """
            key          peers  weight  reporters
            192.0.2.1        3      17  a, b, c
            2001:db8::1      2       3  a, b

            input peers    a, b, c
            """)
        .contains("rounds");
  }

  @Test
  void inspectAddsUpPlainFiles() throws IOException {
    JsonNode json = sepia("inspect --json", vectors()).json();
    assertThat(json.get("format").asText()).isEqualTo("vector");
    assertThat(json.get("records").asInt()).isEqualTo(12);
    assertThat(json.get("plain_total").asInt()).isEqualTo(8);
  }
}
