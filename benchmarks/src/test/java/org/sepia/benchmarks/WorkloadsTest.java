package org.sepia.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocols.Distinct;

class WorkloadsTest {
  @Test
  void everyWorkloadIsAJobThatFitsItsHeap() {
    assertThat(Workload.all())
        .allSatisfy(
            workload ->
                assertThat(
                        new Layout(workload.protocol(), workload.job()).memory()
                            * workload.job().privacyPeers())
                    .as(workload.name())
                    .isLessThan((long) workload.heapGigabytes() << 30));
  }

  @Test
  void aSmallWorkloadRunsAndIsChecked() {
    Workload workload =
        Workload.all().stream()
            .filter(w -> w.name().startsWith("distinct, 25"))
            .findFirst()
            .orElseThrow();
    assertThat(Workloads.run(workload)).endsWith("| exact");
  }

  @Test
  void aWrongResultFailsTheBenchmark() {
    List<Input> inputs = List.of(Input.vector(1, 0), Input.vector(2, 0));
    Job job = Job.of(2, Bounds.fitting(inputs));
    assertThatThrownBy(() -> ExpectedResults.check(job, inputs, new Distinct.Count(2, true, null)))
        .hasMessageContaining("differs");
  }
}
