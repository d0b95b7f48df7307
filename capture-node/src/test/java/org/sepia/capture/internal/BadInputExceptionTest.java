package org.sepia.capture.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BadInputExceptionTest {
  @Test
  void quotedTextIsShortAndCannotDriveATerminal() {
    assertThat(BadInputException.quote("a\u001b[2J\u202eb")).isEqualTo("\"a\\u001b[2J\\u202eb\"");
    assertThat(BadInputException.quote("x".repeat(5000))).isEqualTo('"' + "x".repeat(40) + "...\"");
  }

  @Test
  void aFileNameCannotForgeALineOfOutput() {
    assertThat(new BadInputException("a\nb.csv, line 2", "it is bad", "mend it"))
        .hasMessage("a\\u000ab.csv, line 2: it is bad; mend it.");
  }
}
