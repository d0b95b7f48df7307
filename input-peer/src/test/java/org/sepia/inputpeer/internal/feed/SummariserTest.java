package org.sepia.inputpeer.internal.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableSortedMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.InputNodeFixture;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Noise;
import org.sepia.protocols.Sum;

class SummariserTest {
  private static final Job EXACT = Job.of(3, Bounds.vector(2, 10));
  private static final Input WITHIN = Input.vector(1, 10);
  private static final Input BEYOND = Input.vector(1, 11);

  @CanIgnoreReturnValue
  private static Reading check(Job job, Input input, Set<String> shed) throws BadInputException {
    JobTerms terms =
        new JobTerms("total", "flows", new Layout(new Sum(), job), ImmutableSortedMap.of());
    Edition edition = InputNodeFixture.edition(1, InputNodeFixture.START, 60, terms);
    return Summariser.writable(
        new Batch(edition, "flows", InputNodeFixture.START),
        new Reading(Map.of("total", input), 0, List.of(), shed));
  }

  @Test
  void whatWasDroppedMustShowAsBeingBeyondTheBounds() {
    assertThatCode(() -> check(EXACT, WITHIN, Set.of())).doesNotThrowAnyException();
    assertThatCode(() -> check(EXACT, BEYOND, Set.of("total"))).doesNotThrowAnyException();
    assertThatThrownBy(() -> check(EXACT, WITHIN, Set.of("total")))
        .hasMessageContaining("a summary cannot show");
  }

  @Test
  void aJobWithNoiseMayHaveNothingDropped() throws BadInputException {
    Job noisy = EXACT.withVerification(true).with(Noise.EPSILON, 1);
    assertThat(check(noisy, BEYOND, Set.of()).inputs()).containsOnlyKeys("total");
    assertThat(check(noisy, BEYOND, Set.of("total")).inputs()).isEmpty();
  }
}
