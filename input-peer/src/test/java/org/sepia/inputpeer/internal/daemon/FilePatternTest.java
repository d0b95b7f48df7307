package org.sepia.inputpeer.internal.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;

class FilePatternTest {
  private static final Edition EDITION =
      InputNodeFixture.edition(1, InputNodeFixture.START, 300, InputNodeFixture.TOTAL);

  private static Path find(Path folder, String pattern, String start) throws BadInputException {
    return new FilePattern("peer.toml, line 9", folder, pattern, ZoneId.of("Europe/Zurich"))
        .find(new Batch(EDITION, "flows", Instant.parse(start)));
  }

  @Test
  void namesAWindowByItsStartInTheTimeZone(@TempDir Path folder) throws BadInputException {
    assertThat(find(folder, "%Y/%j/nfcapd.%y%m%d%H%M%S.%%", "2026-01-31T23:05:00Z"))
        .isEqualTo(folder.resolve("2026/032/nfcapd.260201000500.%"));
  }

  /** The names are those that {@code date} gives. */
  @ParameterizedTest
  @CsvSource({
    "2026-01-01,00/4/00/4",
    "2026-01-04,00/7/01/0",
    "2026-01-05,01/1/01/1",
    "2024-12-31,53/2/52/2"
  })
  void numbersWeeksAndDaysAsStrftimeDoes(String day, String name, @TempDir Path folder)
      throws BadInputException {
    assertThat(find(folder, "%W/%u/%U/%w/%F%H%M%z", day + "T11:00:00Z"))
        .isEqualTo(folder.resolve(name).resolve(day + "1200+0100"));
  }

  @Test
  void waitsForARestartedNfcapdToAppendTheRestOfTheWindow(@TempDir Path folder) throws Exception {
    String pattern = "%F/nfcapd.%Y%m%d%H%M";
    Instant start = Instant.parse("2026-01-31T11:05:00Z");
    Path file = find(folder, pattern, start.toString());
    Files.createDirectories(file.getParent());
    Files.setLastModifiedTime(Files.createFile(file), FileTime.from(start.plusSeconds(100)));
    Files.createFile(folder.resolve("nfcapd.current.17"));
    assertThatThrownBy(() -> find(folder, pattern, start.toString()))
        .hasMessageContaining("has not appended");
    Files.setLastModifiedTime(file, FileTime.from(start.plusSeconds(300)));
    assertThat(find(folder, pattern, start.toString())).isEqualTo(file);
  }

  @Test
  void refusesANameThatWouldServeTwoWindows(@TempDir Path folder) throws BadInputException {
    assertThatThrownBy(() -> find(folder, "f.%Y%m%d%H", "2026-01-31T23:05:00Z"))
        .hasMessageContainingAll("line 9", "same file");
    assertThatThrownBy(() -> find(folder, "f.%H%M", "2026-01-31T23:05:00Z"))
        .hasMessageContaining("same file");
    assertThatThrownBy(() -> find(folder, "f.%F%H%M", "2026-10-25T00:30:00Z"))
        .hasMessageContaining("clocks go back");
    assertThat(find(folder, "f.%s", "2026-10-25T00:30:00Z")).hasFileName("f.1792888200");
    assertThatThrownBy(() -> find(folder, "f.%q", "2026-01-31T23:05:00Z"))
        .hasMessageContaining("%q is no field");
  }

  @Test
  void refusesFilesThatRotateFasterThanTheWindows(@TempDir Path folder) throws IOException {
    Files.createFile(folder.resolve("f.202602010006"));
    assertThatThrownBy(() -> find(folder, "f.%Y%m%d%H%M", "2026-01-31T23:05:00Z"))
        .hasMessageContaining("every 300 s");
  }
}
