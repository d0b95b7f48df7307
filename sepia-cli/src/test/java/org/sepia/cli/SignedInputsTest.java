package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.files;
import static org.sepia.cli.Invocation.sepia;
import static org.sepia.cli.Invocation.tree;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.mpc.Field;
import org.sepia.protocol.Column;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;

class SignedInputsTest {
  @TempDir Path folder;

  public static final class Balance implements Protocol<Balance.Sums> {
    record Sums(List<String> values) {}

    @Override
    public String name() {
      return "balance";
    }

    @Override
    public String description() {
      return "Adds signed decimals.";
    }

    @Override
    public boolean acceptsSignedDecimals() {
      return true;
    }

    @Override
    public List<Column> columns(Job job) {
      return List.of(new Column(Field.holding(2 * job.maxTotal()), job.bounds()));
    }

    @Override
    public long[] compute(Job job, Inputs inputs) {
      return inputs.sum(0).plus(job.maxTotal()).open();
    }

    @Override
    public Sums read(Job job, List<String> inputPeers, long[] opened) {
      return new Sums(
          Arrays.stream(opened)
              .mapToObj(sum -> BigDecimal.valueOf(sum - job.maxTotal(), job.bounds().decimals()))
              .map(sum -> sum.stripTrailingZeros().toPlainString())
              .toList());
    }
  }

  private Invocation with(Supplier<Invocation> command) throws IOException {
    return PlugIns.with(folder, Balance.class.getName(), command);
  }

  private Invocation run(String words, String... contents) throws IOException {
    List<Path> inputs = files(folder, contents);
    return with(() -> sepia("run " + words, inputs));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-1.250,0.1,2000",
        "-1,250;0,1;2.000",
        "change\r\n\u22121.25\r\n.1\r\n2e3\r\n",
        "\"-1.25\",\"+0.10\",\"2,000\"",
        "-1.250000000000000000e+00 1.000000000000000000e-01 2.000000000000000000e+03"
      })
  void decimalsAreExactHoweverTheyWereSaved(String file) throws IOException {
    Invocation run = run("balance --verify --json", file, "1,0.2,-2001");
    assertThat(run.result()).isEqualTo(tree("{'values': ['-0.25', '0.3', '-1']}"));
    assertThat(run.json().get("clipped").asBoolean()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-1.250;2 | thousands separator or a decimal mark",
        "0.30000000000000004,1 | --decimals",
        "1e30,1 | beyond 2^62",
        "NaN,1 | is not a number",
        "-1,5 -2,5 | one value or several"
      })
  void whatHasNoOneExactReadingIsRefused(String file, String cause) throws IOException {
    run("balance", file, "1,2").isRefused("a.csv", cause);
  }

  @Test
  void roundingAndCappingAreAskedForAndSaid() throws IOException {
    Invocation run = run("balance --decimals 2 --min-value -3 --json", "0.125,0.135,-7", "0,0,0");
    assertThat(run.result()).isEqualTo(tree("{'values': ['0.12', '0.14', '-3']}"));
    assertThat(run.err()).contains("a.csv", "more decimal places than 2 are rounded");
    assertThat(run.json().get("clipped").asBoolean()).isTrue();
  }

  @Test
  void aFoldersVectorsAddUpWhateverTheirPlaces() throws IOException {
    Path own = Files.createDirectory(folder.resolve("own"));
    files(own, "1.5,-2", "0.25,-1");
    Path other = Files.writeString(folder.resolve("other.csv"), "0,0");
    assertThat(with(() -> sepia("run balance --json", own, other)).result())
        .isEqualTo(tree("{'values': ['1.75', '-3']}"));
  }

  @Test
  void aProtocolThatDoesNotAskRefusesThem() throws IOException {
    run("sum", "-1,2", "1,2").isRefused("is negative");
    run("sum", "1.5,2", "1,2").isRefused("is a fraction");
  }

  @Test
  void aFederationStatesRangesAndSubmitKeepsToThem() throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
    String add = "add --job x protocol=balance length=2 ";
    with(() -> setup.federation(add + "decimals=2")).isRefused("add max-value");
    with(() -> setup.federation(add + "decimals=1 max-value=0.25"))
        .isRefused("more than 1 decimal");
    with(() -> setup.federation(add + "max-value=1,2,3")).isRefused("one for each");
    with(() -> setup.federation(add + "max-value=1,000")).isRefused("a list of numbers");
    with(() -> setup.federation(add + "min-value=5 max-value=4,9")).isRefused("at least min-value");
    setup.federation("add --job x protocol=sum length=2 min-value=-1").isRefused("no negative");
    with(() -> setup.federation(add + "decimals=2 min-value=-120,-0.1 max-value=-30,0.7")).text();

    assertThat(with(() -> sepia("explain x -f", setup.file())).text())
        .contains("[-120, -0.1]", "[-30, 0.7]");
    Path file = Files.writeString(folder.resolve("own.csv"), "-20,-0.055");
    Invocation dry =
        with(() -> sepia("submit --dry-run --data x --json -c", setup.home("a"), file));
    assertThat(dry.text()).contains("[-30.00,-0.06]", "\"clipped\":true");
    assertThat(dry.err()).contains("rounded");
  }
}
