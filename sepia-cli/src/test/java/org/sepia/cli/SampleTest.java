package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;
import static org.sepia.cli.Invocation.tree;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SampleTest {
  private static final String PCAP = "a1b2c3d4000200040000000000000000" + "0000ffff00000065";

  /** The headers of a raw IPv4 packet with 1,000 bytes of TCP payload, and a gap for its flags. */
  private static final String FRAME =
      "00000001000000000000002800000410"
          + "450004100000000040060000c0000201c0000202"
          + "80000050000000000000000050%sffff00000000";

  @TempDir Path folder;

  /** A SYN and five segments. */
  private Path capture(String tail) throws IOException {
    String hex = PCAP + FRAME.replace("%s", "02") + FRAME.replace("%s", "10").repeat(5) + tail;
    return Files.write(folder.resolve("in.pcap"), HexFormat.of().parseHex(hex));
  }

  @Test
  void writesTheStartToAFileThatOnlyItsOwnerReads() throws IOException {
    Path out = folder.resolve("out.pcap");
    JsonNode figures =
        sepia("sample --json --bytes 1500 --read", capture(""), "--write", out).json();
    assertThat(figures.get("packets").asInt()).isEqualTo(6);
    assertThat(figures.get("written").asInt()).isEqualTo(3);
    assertThat(out).hasSize(24 + 3 * 56);
    assertThat(Files.getPosixFilePermissions(out))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void figuresMakeWayForAPcapOnStandardOutput() throws IOException {
    Invocation run = sepia("sample --json --adaptive --write - --read", capture(""));
    assertThat(run.text()).isNotEmpty().doesNotContain("written");
    assertThat(tree(run.err()).get("written").asInt()).isEqualTo(6);
  }

  @Test
  void aCaptureCutShortYieldsWhatIsThere() throws IOException {
    Invocation run = sepia("sample --json --read", capture("0000"), "--write", folder.resolve("o"));
    assertThat(run.json().get("written").asInt()).isEqualTo(6);
    assertThat(run.err()).contains("cut short");
  }

  @Test
  void overwritesNothing() throws IOException {
    Path in = capture("");
    sepia("sample --read", in, "--write", in).isRefused("in.pcap", "exists already");
    assertThat(in).hasSize(24 + 6 * 56);
  }

  @ParameterizedTest
  @CsvSource({
    "--bytes 0, --bytes",
    "--max-bytes 50000, add --adaptive",
    "--adaptive --max-bytes 10, --max-bytes",
    "--entries 2, --entries",
    "--buffer 4096, --buffer",
    "--write -, given twice",
    "--interface sepia-absent, one source"
  })
  void refusesOptionsThatCannotBeMet(String options, String message) throws IOException {
    sepia("sample --write - " + options + " --read", capture("")).isRefused(message);
  }
}
