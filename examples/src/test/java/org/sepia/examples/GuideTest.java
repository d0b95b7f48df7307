package org.sepia.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Option;
import org.sepia.protocol.PrivateOutput;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.Result;
import org.sepia.protocol.Rule;
import org.sepia.testing.Cluster;

/**
 * Holds docs/writing-a-protocol.md to the examples, and runs its snippets that have no other home.
 */
class GuideTest {
  private static final Path ROOT = Path.of(System.getProperty("sepia.root", ".."));

  static final Option PERCENTILE = Option.number("percentile", "The rank to open.", 50, 0, 100);

  private static long[] spread(SecretVector latencies) {
    List<SecretVector> ends = latencies.engine().together(latencies::min, latencies::max);
    return ends.get(1).minus(ends.get(0)).open();
  }

  @Test
  void everyJavaBlockIsCodeOfTheExamples() throws IOException {
    StringBuilder code = new StringBuilder();
    try (Stream<Path> files = Files.walk(ROOT.resolve("examples/src"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        code.append(unindented(Files.readString(file)));
      }
    }
    List<String> blocks =
        Pattern.compile("(?s)```java(.*?)```")
            .matcher(Files.readString(ROOT.resolve("docs/writing-a-protocol.md")))
            .results()
            .map(block -> unindented(block.group(1)))
            .toList();
    assertThat(blocks).isNotEmpty();
    assertThat(blocks).filteredOn(block -> code.indexOf(block) < 0).isEmpty();
  }

  private record Gap(@Nullable Long belowLargest) {}

  private static class Shortfall implements Protocol<Gap> {
    @Override
    public String name() {
      return "shortfall";
    }

    @Override
    public String description() {
      return "Tells each member how far it is below the largest value.";
    }

    private static Field field(Job job) {
      return Field.forComparison(job.bounds().max());
    }

    @Override
    public List<Column> columns(Job job) {
      return List.of(new Column(field(job), 1, job.bounds().max()));
    }

    @Override
    public List<PrivateOutput> privateOutputs(Job job) {
      return List.of(new PrivateOutput(field(job), 1));
    }

    @Override
    public long[] compute(Job job, Inputs inputs) {
      SecretVector largest = inputs.column(0).max();
      for (int peer = 0; peer < inputs.count(); peer++) {
        inputs.openTo(peer, largest.minus(inputs.ofPeer(peer, 0)));
      }
      return new long[0];
    }

    @Override
    public Gap readPrivate(Job job, List<String> inputPeers, long[] opened, List<long[]> own) {
      return new Gap(own.get(0)[0]);
    }

    @Override
    public Gap read(Job job, List<String> inputPeers, long[] opened) {
      return new Gap(null);
    }
  }

  @Test
  void aMemberReadsItsPrivateOutput() {
    Map<String, Input> inputs = Map.of("a", Input.vector(12), "b", Input.vector(31));
    var results = Cluster.of(3).results(new Shortfall(), Job.of(2, Bounds.vector(1, 99)), inputs);
    assertThat(results.get("a")).extracting(Result::value).isEqualTo(new Gap(19L));
  }

  @Test
  void aRuleLeavesOutAMemberThatBreaksIt() {
    Shortfall onlyOnes =
        new Shortfall() {
          @Override
          public List<Rule> rules(Job job) {
            return List.of(columns -> columns.get(0).sum().plus(-1));
          }
        };
    List<Input> inputs = List.of(Input.vector(1), Input.vector(0), Input.vector(1));
    Job job = Job.of(3, Bounds.vector(1, 1)).withMinInputs(2);
    assertThat(Cluster.of(3).run(onlyOnes, job, inputs).disqualified()).containsOnlyKeys("input-2");
  }

  private static String unindented(String code) {
    return CharMatcher.whitespace().trimAndCollapseFrom(code, ' ');
  }

  @Test
  void computationsRunTogetherShareTheirRounds() {
    Field field = Field.forComparison(1_000_000_000);
    var together = Cluster.of(3).run(peer -> spread(peer.secret(field, 12, 31, 18)));
    var inTurn =
        Cluster.of(3)
            .run(
                peer -> {
                  SecretVector latencies = peer.secret(field, 12, 31, 18);
                  return latencies.max().minus(latencies.min()).open();
                });
    assertThat(together.value()).containsExactly(19).isEqualTo(inTurn.value());
    assertThat(together.cost().rounds()).isLessThan(inTurn.cost().rounds());
  }

  @Test
  void boundsScaleAnInputToTheirOwnDecimals() {
    Bounds bounds =
        Bounds.vector(2, 1000).withMin(-500, 0).withDecimals(2); // -5 to 10, and 0 to 10
    Input input = Input.scaled(1, -15, 7); // -1.5 and 0.7, which share gets as -150 and 70
    assertThat(bounds.clip(input).values()).containsExactly(-150, 70);
  }

  private static long[] portsByVolume(SecretVector port, SecretVector volume) {
    SecretWords table = port.toWords(16).join(volume.toWords(40).not());
    return table.smallest(40, 2).bits(0, 16).open();
  }

  @Test
  void aTableOfWordsIsSortedByItsHighestBits() {
    Field field = Field.holding(1L << 40);
    assertThat(
            Cluster.of(3)
                .run(
                    peer ->
                        portsByVolume(
                            peer.secret(field, 22, 80, 443), peer.secret(field, 5, 70, 900)))
                .value())
        .containsExactly(443, 80);
  }

  @Test
  void theCleartextClusterReportsOverflow() {
    Field field = Field.holding(200);
    assertThatThrownBy(() -> Cluster.cleartext().run(peer -> peer.secret(field, 200).pow(2).open()))
        .isInstanceOf(ComputationException.class);
  }

  @Test
  void anOptionHasItsDefaultUntilAJobSetsIt() {
    Job job = Job.of(3, Bounds.vector(1, 1));
    assertThat(job.get(PERCENTILE)).isEqualTo(50);
    assertThat(job.with(PERCENTILE, 90).get(PERCENTILE)).isEqualTo(90);
  }
}
