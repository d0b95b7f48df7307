package org.sepia.inputpeer.internal.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.capture.internal.stream.FlowSource;
import org.sepia.federation.internal.config.PeerFile;

class ExportSourcesTest {
  @TempDir Path folder;

  private DataSetup setup(String lines) throws IOException {
    String text = "format = 1\nname = 'a'\nrole = 'input-peer'\n[data.flows]\n" + lines;
    return new DataSetup(
        PeerFile.read(Files.writeString(folder.resolve("peer.toml"), text)), "flows");
  }

  @Test
  void eachAddressIsASource() throws IOException {
    DataSetup setup =
        setup(
            "listen = ['127.0.0.1:2055', '[::1]:6343']\nexporters = '192.0.2.1'\nsampling-rate = 100");
    assertThat(setup.sources())
        .map(FlowSource::name)
        .containsExactly("listen 127.0.0.1:2055", "listen [::1]:6343");
  }

  @Test
  void aCollectorNeedsItsExportersAndAValidRate() {
    assertThatThrownBy(() -> setup("listen = '127.0.0.1:2055'"))
        .hasMessageContaining("list your routers");
    assertThatThrownBy(
            () -> setup("listen = '127.0.0.1:2055'\nexporters = '192.0.2.1'\nsampling-rate = 0"))
        .hasMessageContainingAll("line 7", "is no sampling rate");
  }

  @Test
  void filesAreReadAsExportsOnlyWhenAsked() throws IOException {
    assertThat(ExportSources.inFiles(setup("files = 'a.pcap'").table())).isNull();
    assertThat(
            ExportSources.inFiles(
                setup("files = 'a.pcap'\nexports = true\nsampling-rate = 9").table()))
        .hasFieldOrPropertyWithValue("defaultRate", 9L);
    assertThatThrownBy(() -> setup("files = 'a.pcap'\nsampling-rate = 9"))
        .hasMessageContaining("add exports = true");
  }
}
