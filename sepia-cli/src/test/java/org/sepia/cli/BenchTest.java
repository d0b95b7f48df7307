package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.sepia.local.internal.Operation;
import org.sepia.local.internal.OperationBenchmark;
import org.sepia.local.internal.loopback.LocalFederation;
import org.sepia.local.internal.loopback.LocalRun;
import org.sepia.testsupport.Listing;

class BenchTest {
  @Test
  void reportsWhatOnePrivacyPeerSendsForEachOperation() throws IOException {
    Invocation run = sepia("bench multiply --count 8192 --privacy-peers 5 --json");
    JsonNode figures = run.json();
    assertThat(figures.get("operations_per_second").doubleValue()).isPositive();
    assertThat(figures.get("bytes_per_operation").doubleValue()).isEqualTo(2 * (8 + 32.0 / 8192));
    assertThat(figures.get("rounds").intValue()).isEqualTo(1);
    JsonFields fields = new JsonFields();
    fields.add("bench", run);
    Listing.named("json-fields-bench.txt").check(fields.lines);
  }

  @Test
  void everyOperationPassesItsOwnCheck() {
    try (LocalFederation federation = LocalFederation.start(LocalRun.withoutInputs(3, 1))) {
      for (Operation operation : Operation.values()) {
        assertThat(
                OperationBenchmark.run(federation, operation, 200, false, Duration.ZERO)
                    .cost()
                    .multiplications())
            .isGreaterThanOrEqualTo(200);
      }
    }
  }

  @Test
  void theChecksOfActiveSecurityAreTimedAndASparePeerStaysOut() {
    try (LocalFederation federation = LocalFederation.start(LocalRun.withoutInputs(5, 1))) {
      // One round for a product, and two for its check.
      assertThat(
              OperationBenchmark.run(federation, Operation.MULTIPLY, 20, true, Duration.ZERO)
                  .cost()
                  .rounds())
          .isEqualTo(3);
      assertThat(
              OperationBenchmark.run(federation, Operation.EQUAL_BITS, 20, true, Duration.ZERO)
                  .cost()
                  .rounds())
          .isEqualTo(5 + 2);
    }
  }

  @Test
  void badArgumentsAreRefused() {
    sepia("bench equal --security active --privacy-peers 3").isRefused("--privacy-peers", "4");
    sepia("bench equal --security some").isRefused("--security", "passive", "active");
    sepia("bench divide").isRefused("divide", "less-than");
    sepia("bench equal --count 0").isRefused("--count");
    sepia("bench equal --privacy-peers 2").isRefused("--privacy-peers");
    sepia("bench equal --count 200000000").isRefused("SEPIA_JAVA_OPTS");
  }
}
