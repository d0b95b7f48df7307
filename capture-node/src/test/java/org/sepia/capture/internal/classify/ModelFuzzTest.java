package org.sepia.capture.internal.classify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;

/** Any bytes are a model that gives one of its labels, or refused as bad input. */
public class ModelFuzzTest {
  public static List<byte[]> seeds() {
    return List.of(ModelFile.write(30, ModelTest.APPLICATIONS), new byte[0]);
  }

  public static void fuzzerTestOneInput(byte[] data) {
    try {
      Model model = ModelFile.parse("fuzz", data);
      assertThat(model.classify(-1)).isBetween(0, model.labels().size() - 1);
    } catch (BadInputException e) {
      assertThat(e).hasMessageStartingWith("fuzz");
    }
  }

  @Test
  void itsSeedsPass() {
    assertThat(seeds()).isNotEmpty().allSatisfy(ModelFuzzTest::fuzzerTestOneInput);
  }
}
