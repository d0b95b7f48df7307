package org.sepia.inputpeer.internal.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.federation.internal.edition.Editions;

class ScanSourcesTest {
  private static final String SCAN = "tls-scan = 'hosts'\nscan-prefixes = ['127.0.0.1/32']\n";

  private final EventWindowsFixture fixture;

  ScanSourcesTest(@TempDir Path folder) {
    fixture = new EventWindowsFixture(folder);
  }

  @Test
  void aScanNeedsPrefixesAndAPeriodThatFitsItsJobs() throws IOException {
    assertThatThrownBy(() -> fixture.setup("tls-scan = 'hosts'\nscan-every = '1m'"))
        .hasMessageContaining("add own-prefixes");
    assertThatThrownBy(() -> fixture.setup(SCAN)).hasMessageContaining("needs a period");
    assertThatThrownBy(() -> fixture.setup(SCAN + "scan-every = '1m'\nfollow = 'log'"))
        .hasMessageContaining("does not go with");
    Editions editions = new Editions(List.of(EventWindowsFixture.EDITION));
    assertThatThrownBy(() -> fixture.setup(SCAN + "scan-every = '1h'").check(editions))
        .hasMessageContaining("no multiple");
    fixture.setup(SCAN + "scan-every = '1m'").check(editions);
  }

  @Test
  void theWindowsBetweenScansAreEmptyUnlessTheMemberSaysOtherwise() throws IOException {
    String hourly = SCAN + "scan-every = '1h'\n";
    assertThat(fixture.setup(hourly).rules().submitsSilent()).isTrue();
    assertThat(fixture.setup(hourly + "silent = 'abstain'").rules().submitsSilent()).isFalse();
  }
}
