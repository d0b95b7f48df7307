package org.sepia.testsupport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListingTest {
  private final Path file;

  ListingTest(@TempDir Path folder) throws IOException {
    file = Files.writeString(folder.resolve("some.txt"), "b\nc\n");
  }

  @Test
  void aLostLineIsToldApartFromANewOne() {
    Listing listing = new Listing(file, false);
    assertThatThrownBy(() -> listing.check(List.of("a", "b")))
        .hasMessageMatching("(?s).*BROKEN[^\n]*\n- c\n\n[^\n]*sepia.record[^\n]*\n\\+ a\n");
    assertThatThrownBy(() -> listing.check(List.of("a", "b", "c")))
        .hasMessageNotContaining("BROKEN");
    assertThat(file).hasContent("b\nc\n");
  }

  @Test
  void recordingAddsLinesAndForgivesNoLoss() {
    assertThatThrownBy(() -> new Listing(file, true).check(List.of("b", "a")))
        .hasMessageEndingWith("\n- c\n");
    assertThat(file).hasContent("a\nb\nc\n");
  }
}
