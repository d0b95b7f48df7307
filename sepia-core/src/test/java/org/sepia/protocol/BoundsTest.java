package org.sepia.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BoundsTest {
  private static final Bounds VECTOR = Bounds.vector(2, 9);
  private static final Bounds EVENTS =
      Bounds.events(2, 9, new KeyFormat(Set.of(Key.Kind.INTEGER), 8));

  @Test
  void aVectorIsCappedButNeverCutOrPadded() {
    assertThat(VECTOR.clip(Input.vector(10, 3)).values()).containsExactly(9, 3);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> VECTOR.clip(Input.vector(1, 2, 3)))
        .withMessageContaining("2 values, not 3");
    assertThatIllegalArgumentException().isThrownBy(() -> VECTOR.clip(Input.vector(1)));
  }

  @Test
  void anInputOfTheOtherKindCannotBeClipped() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> VECTOR.clip(Input.events(Map.of(Key.of(1), 1L, Key.of(2), 1L))));
    assertThatIllegalArgumentException().isThrownBy(() -> EVENTS.clip(Input.vector(1, 2)));
  }
}
