package org.sepia.capture.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecompressingStreamTest {
  private static final byte[] TEXT = "192.0.2.1,7\n".repeat(100).getBytes(UTF_8);

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "zstd", "bzip2"})
  void everyMemberIsRead(String packing) throws Exception {
    byte[] member = pack(packing, TEXT);
    assertThat(unpack(Bytes.concat(member, member))).isEqualTo(Bytes.concat(TEXT, TEXT));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "zstd", "bzip2"})
  void aStreamThatIsCutShortIsRefused(String packing) throws Exception {
    byte[] member = pack(packing, TEXT);
    // The zstd decoder passes over what is too short to be the magic number of another frame.
    for (int kept = packing.equals("zstd") ? 4 : 1; kept < member.length; kept++) {
      byte[] cut = Bytes.concat(member, Arrays.copyOf(member, kept));
      assertThatThrownBy(() -> unpack(cut), "%s bytes", kept)
          .hasMessageContaining(packing + " data is cut short");
    }
  }

  @Test
  void twoLayersAreUndoneAndThreeRefused() throws Exception {
    byte[] twice = pack("gzip", pack("bzip2", TEXT));
    assertThat(unpack(twice)).isEqualTo(TEXT);
    assertThatThrownBy(() -> unpack(pack("zstd", twice))).hasMessageContaining("more than twice");
  }

  @Test
  void expansionIsBounded() throws Exception {
    byte[][] members = new byte[4096][];
    Arrays.fill(members, pack("gzip", new byte[1 << 20]));
    byte[] bomb = pack("gzip", Bytes.concat(members));
    assertThatThrownBy(
            () ->
                ByteStreams.exhaust(DecompressingStream.of("file", new ByteArrayInputStream(bomb))))
        .hasMessageContaining("it expands to more than");
  }

  static byte[] pack(String packing, byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out =
        switch (packing) {
          case "gzip" -> new GZIPOutputStream(bytes);
          case "zstd" -> new ZstdOutputStream(bytes);
          default -> new BZip2CompressorOutputStream(bytes);
        }) {
      out.write(content);
    }
    return bytes.toByteArray();
  }

  private static byte[] unpack(byte[] packed) throws IOException {
    return DecompressingStream.of("file", new ByteArrayInputStream(packed)).readAllBytes();
  }
}
