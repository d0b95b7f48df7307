package org.sepia.examples;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import java.util.List;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.testing.Cluster;

class MedianTest {
  @Test
  void eachTargetGetsItsOwnMedian() {
    List<Input> inputs = List.of(Input.vector(12, 80), Input.vector(31, 95), Input.vector(18, 70));
    var result = Cluster.of(3).run(new Median(), Job.of(3, Bounds.vector(2, 10_000)), inputs);
    assertThat(result.value().medians()).containsExactly(18L, 80L);
  }

  @ParameterizedTest
  @CsvSource({"3, 2, 1, 1", "9, 2, 1, 1", "3, 7, 4, 1", "4, 6, 3, 500", "5, 11, 2, 4294967295"})
  void theMediansAreThoseOfAPlainSort(int privacyPeers, int members, int targets, long max) {
    Random random = new Random(members);
    List<Input> inputs =
        Stream.generate(() -> Input.vector(random.longs(targets, 0, max + 1).toArray()))
            .limit(members)
            .toList();
    List<Long> expected =
        IntStream.range(0, targets)
            .mapToObj(
                t ->
                    inputs.stream()
                        .map(input -> input.values()[t])
                        .sorted()
                        .toList()
                        .get((members - 1) / 2))
            .toList();
    Job job = Job.of(members, Bounds.vector(targets, max));
    for (Cluster cluster : List.of(Cluster.cleartext(), Cluster.of(privacyPeers))) {
      assertThat(cluster.run(new Median(), job, inputs).value().medians()).isEqualTo(expected);
    }
  }

  @Test
  void absentMembersDoNotShiftTheMedian() {
    List<Input> inputs = List.of(Input.vector(9, 0), Input.vector(5, 0), Input.vector(9, 9));
    var result = Cluster.of(3).run(new Median(), Job.of(8, Bounds.vector(2, 9)), inputs);
    assertThat(result.value().medians()).containsExactly(9L, 0L);
  }

  @Test
  void theServicesFileNamesIt() {
    assertThat(ServiceLoader.load(Protocol.class)).hasAtLeastOneElementOfType(Median.class);
  }

  @Test
  void itUsesOnlyThePublicApiOfCore() {
    ArchRule rule =
        classes()
            .should()
            .onlyDependOnClassesThat()
            .resideInAnyPackage(
                "java..",
                "com.google.common..",
                "org.sepia.examples",
                "org.sepia.mpc",
                "org.sepia.protocol");
    rule.check(new ClassFileImporter().importClasses(Median.class, Median.Latencies.class));
    assertThat(
            rule.evaluate(new ClassFileImporter().importClasses(MailServer.class)).hasViolation())
        .isTrue();
  }
}
