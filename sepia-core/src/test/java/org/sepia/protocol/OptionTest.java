package org.sepia.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionTest {
  private static final Job JOB = Job.of(3, Bounds.vector(1, 1));
  private static final Option RATE = Option.decimal("rate", "A rate.", 0.1, 0, 1e30);
  private static final Option MODE = Option.word("mode", "A mode.", "fast", "exact");

  @ParameterizedTest
  @CsvSource({
    "0.50, 0.5",
    ".5, 0.5",
    "5e-1, 0.5",
    "+100.0, 100",
    "-0, 0",
    "0.30000000000000004, 0.3",
    "2e23, 200000000000000000000000"
  })
  void aDecimalHasOneSpelling(String typed, String spelling) {
    assertThat(JOB.with(RATE, typed).getText(RATE)).isEqualTo(spelling);
    assertThat(JOB.with(RATE, Double.parseDouble(typed)).getText(RATE)).isEqualTo(spelling);
    assertThat(JOB.with(RATE, typed).getDecimal(RATE)).isEqualTo(Double.parseDouble(spelling));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0,5", "NaN", "Infinity", "1e999999999999", "-0.1", "1d", "0x1p3"})
  void whatIsNoDecimalInRangeIsRefused(String typed) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> JOB.with(RATE, typed))
        .withMessageStartingWith("rate must be a number from 0 to");
  }

  @Test
  void aWordIsOneOfItsChoices() {
    assertThat(JOB.getText(MODE)).isEqualTo("fast");
    assertThat(JOB.with(MODE, "exact").getText(MODE)).isEqualTo("exact");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> JOB.with(MODE, "slow"))
        .withMessage("mode must be fast or exact, not slow.");
  }

  @Test
  void noValueIsCutDownToAnInteger() {
    assertThatIllegalArgumentException().isThrownBy(() -> JOB.with(RATE, 2).get(RATE));
    Option count = Option.number("count", "A count.", 1, 0, 9);
    assertThatIllegalArgumentException().isThrownBy(() -> JOB.with(count, 1.5));
  }

  @Test
  void anOptionOfALaterFormatHasItsOldValueBeforeAndCannotBeSet() {
    Option later = MODE.sinceFormat(2, "exact");
    assertThat(JOB.getText(later)).isEqualTo("fast");
    assertThat(JOB.withFormat(1).getText(later)).isEqualTo("exact");
    assertThatIllegalArgumentException().isThrownBy(() -> JOB.withFormat(1).with(later, "fast"));
    assertThatIllegalArgumentException().isThrownBy(() -> JOB.with(later, "fast").withFormat(1));
  }
}
