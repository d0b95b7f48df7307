package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.files;
import static org.sepia.cli.Invocation.sepia;

import com.google.common.hash.HashCode;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocols.Distinct;
import org.sepia.testing.Cluster;

class HashKeyTest {
  /**
   * Addresses that the key 0 sends to one cell of the distinct sketch: from 10.0.0.0 on, those
   * whose four bytes and "IPV4" have a negative SipHash that ends in 16 zero bits. The search takes
   * seconds.
   */
  private static final List<Key> CHOSEN = chosen();

  @TempDir Path folder;

  private static List<Key> chosen() {
    try {
      return Resources.readLines(Resources.getResource("chosen-addresses.txt"), UTF_8).stream()
          .map(Key::parse)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Job job(Edition edition, int window) {
    Batch batch =
        new Batch(
            edition,
            "seen",
            edition.effective().plus(edition.timing().window().multipliedBy(window)));
    return batch.jobs().get(0).job();
  }

  private static HashCode key(Edition edition, int window) {
    return HashCode.fromBytes(job(edition, window).hashKey());
  }

  private static long count(Edition edition) {
    Input input = Input.events(CHOSEN.stream().collect(Collectors.toMap(key -> key, key -> 1L)));
    return Cluster.cleartext()
        .run(new Distinct(), job(edition, 0), List.of(input, input, input))
        .value()
        .count();
  }

  private FederationFolder federation(String name) {
    FederationFolder setup = FederationFolder.in(folder.resolve(name));
    setup.federation("add --job seen protocol=distinct key-kinds=ipv4 max-events=200").text();
    return setup;
  }

  private static String line(FederationFolder setup) throws IOException {
    return Files.readAllLines(setup.file()).stream()
        .filter(line -> line.startsWith("hash-key"))
        .findAny()
        .orElseThrow();
  }

  @Test
  void chosenAddressesCountAsOneOnlyInALocalRunThatAsksForKey0() throws IOException {
    String list = CHOSEN.stream().map(Key::toString).collect(Collectors.joining("\n"));
    List<Path> inputs = files(folder, list, list);
    assertThat(sepia("run distinct --json --hash-key 0", inputs).result().get("count").asLong())
        .isOne();
    assertThat(sepia("run distinct --json", inputs).result().get("count").asLong())
        .isBetween(197L, 201L);
  }

  @Test
  void chosenAddressesCountAsOneOnlyInFormat1() {
    FederationFolder setup = federation("one");
    assertThat(count(setup.edition())).isBetween(190L, 201L);
    setup.federation("next --format 1").text();
    assertThat(count(setup.edition())).isOne();
    setup.federation("next --format 2").text();
    assertThat(setup.federation("check").err()).isEmpty();
    assertThat(count(setup.edition())).isBetween(190L, 201L);
  }

  @Test
  void eachWindowAndFederationHasItsOwnKeyAndEachMemberTheSame() {
    FederationFolder setup = federation("one");
    Edition edition = setup.edition();
    assertThat(key(setup.edition(), 0)).isEqualTo(key(edition, 0));
    assertThat(List.of(key(edition, 0), key(edition, 1), key(federation("two").edition(), 0)))
        .doesNotHaveDuplicates();
  }

  @Test
  void anotherKeyIsAnotherEditionWithTheSameApprovals() throws IOException {
    FederationFolder setup = federation("one");
    Edition before = setup.edition();
    String line = line(setup);
    assertThat(before.terms().toString())
        .doesNotContain(before.hashKey().orElseThrow().value().toString());

    FederationFolder.edit(setup.file(), line, "");
    Edition without = setup.edition();
    assertThat(without.digest()).isNotEqualTo(before.digest());
    assertThat(count(without)).isBetween(190L, 201L);
    assertThat(setup.federation("check").err()).contains("There is no hash-key");

    setup.federation("next").text();
    assertThat(line(setup)).isNotEqualTo(line);
    assertThat(setup.edition().jobs())
        .map(JobTerms::approval)
        .isEqualTo(before.jobs().stream().map(JobTerms::approval).toList());

    FederationFolder.edit(setup.file(), line(setup), "hash-key = '" + "0".repeat(32) + "'");
    setup.federation("check").isRefused("32 random hexadecimal digits");
  }

  @Test
  void aMemberThatIsRemovedDoesNotKnowTheNextKey() throws IOException {
    FederationFolder setup = federation("one");
    String known = line(setup);
    setup.federation("remove --job seen --next").text();
    assertThat(line(setup)).isEqualTo(known);
    setup.federation("remove c --next").text();
    assertThat(line(setup)).isNotEqualTo(known);
  }
}
