package org.sepia.capture.internal.nfcapd;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lzo.LzoCompressor;
import io.airlift.compress.zstd.ZstdCompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;

class NfcapdReaderTest {
  private final FlowRecord flow = new FlowRecord();

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4})
  void readsEveryCompressionPastUnknownRecordsAndElements(int compression) throws Exception {
    byte[] records = Bytes.concat(tagged(99, 20).array(), flow(tagged(77, 8), basics(9)));
    NfcapdReader reader = open(file(compression, 2, records));

    assertThat(reader.next(flow)).isTrue();
    assertThat(flow.packets).isEqualTo(9);
    assertThat(reader.next(flow)).isFalse();
    assertThat(reader.next(flow)).isFalse();
    assertThat(reader.skipped()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void aBlockThatExpandsPastTheBoundIsRefused(int compression) throws Exception {
    assertRefused(file(compression, 1, new byte[NfcapdBlock.LARGEST + 1]), "at most 5 MiB");
  }

  @Test
  void nothingOfOneFlowLingersInTheNext() throws Exception {
    byte[] rich =
        flow(basics(1), tagged(7, 12).putInt(-1).putInt(2), tagged(5, 28).putLong(6), ipv6());
    NfcapdReader reader = open(file(0, 2, Bytes.concat(rich, flow())));

    reader.next(flow);
    assertThat(new long[] {flow.srcAs, flow.dstAs, flow.flows}).containsExactly(0xffffffffL, 2, 6);
    reader.next(flow);
    assertThat(flow).usingRecursiveComparison().isEqualTo(new FlowRecord());
  }

  @Test
  void theZeroedFamilyOfADualStackRecordIsIgnored() throws Exception {
    byte[] zeroIpv4 = flow(ipv6(), tagged(2, 12));
    byte[] zeroIpv6 = flow(tagged(2, 12).putInt(5).putInt(6), tagged(3, 36));
    NfcapdReader reader = open(file(0, 2, Bytes.concat(zeroIpv4, zeroIpv6)));

    reader.next(flow);
    assertThat(new long[] {flow.ipVersion, flow.srcHigh, flow.dstLow}).containsExactly(6, 1, 4);
    reader.next(flow);
    assertThat(new long[] {flow.ipVersion, flow.srcLow, flow.dstLow}).containsExactly(4, 5, 6);
  }

  @Test
  void obsoleteFlowRecordsAreCountedAsSkipped() throws Exception {
    NfcapdReader reader = open(file(0, 1, tagged(1, 44).array()));

    assertThat(reader.next(flow)).isFalse();
    assertThat(reader.skipped()).isOne();
  }

  @Test
  void aFirewallEventKeepsItsPortUnlessItIsIcmp() throws Exception {
    byte[] map = tagged(2, 12).putShort((short) 3).putShort(8, (short) 37).array();
    byte[] tcp =
        tagged(10, 68).put(6, (byte) 3).putShort(26, (short) 443).put(61, (byte) 8).array();
    byte[] icmp = tcp.clone();
    tcp[22] = FlowRecord.TCP;
    icmp[22] = FlowRecord.ICMP;
    NfcapdReader reader = open(file(0, 3, Bytes.concat(map, tcp, icmp)));

    reader.next(flow);
    assertThat(flow.dstPort).isEqualTo(443);
    reader.next(flow);
    assertThat(flow.dstPort).isEqualTo(0x0800);
  }

  @ParameterizedTest
  @CsvSource({
    "2, 3, 'byte 2: nfcapd layout 3 (nfdump 1.8) is not supported'",
    "16, 9, 'byte 16: the header names an unknown compression'",
    "17, 1, 'byte 17: this nfcapd file is encrypted'",
    "18, 1, 'do not end where the header says'",
    "36, 0, 'byte 40: the file goes on after the last block'",
    "36, 2, 'block 2 at byte 116: the file is cut short'",
    "40, 0, 'goes on after the last record'",
    "40, 2, 'record 2: the block holds fewer records'",
    "47, 255, 'block 1 at byte 40: the block claims 4278190144 bytes'",
    "48, 1, 'the block has type 1'",
    "52, 10, 'missing extension map'",
    "54, 0, 'record 1: the record has the impossible size 0'",
    "54, 65, 'impossible size 65'",
    "56, 0, 'longer than its elements'",
    "56, 2, 'fewer elements'",
    "66, 0, 'impossible length 0'",
    "66, 48, 'impossible length 48'",
    "66, 53, 'impossible length 53'",
    "99, 128, 'a counter of 2^63'"
  })
  void pitfall14ABadByteIsNamedWithItsPlace(int offset, int value, String message)
      throws Exception {
    byte[] file = file(0, 1, flow(basics(1)));
    file[offset] = (byte) value;
    assertRefused(file, message);
  }

  @Test
  void theOtherByteOrderIsRefusedByName() {
    byte[] file = {(byte) 0xa5, 0x0c, 0, 2};
    assertThat(NfcapdReader.recognises(file)).isTrue();
    assertRefused(file, "big-endian");
  }

  private void assertRefused(byte[] file, String message) {
    assertThatThrownBy(
            () -> {
              NfcapdReader reader = open(file);
              reader.next(flow);
              reader.next(flow);
            })
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("f, ")
        .hasMessageContaining(message);
  }

  private static NfcapdReader open(byte[] file) throws BadInputException {
    return new NfcapdReader("f", new ByteArrayInputStream(file));
  }

  /** A record or an element: both begin with their type and length. */
  private static ByteBuffer tagged(int type, int length) {
    return ByteBuffer.allocate(length)
        .order(LITTLE_ENDIAN)
        .putShort((short) type)
        .putShort((short) length);
  }

  private static ByteBuffer basics(long packets) {
    return tagged(1, 52).putLong(28, packets);
  }

  private static ByteBuffer ipv6() {
    return tagged(3, 36).putLong(1).putLong(2).putLong(3).putLong(4);
  }

  private static byte[] flow(ByteBuffer... elements) {
    byte[] body =
        Bytes.concat(Arrays.stream(elements).map(ByteBuffer::array).toArray(byte[][]::new));
    return tagged(11, 12 + body.length).putShort((short) elements.length).put(12, body).array();
  }

  /** A layout 2 file of one block. */
  private static byte[] file(int compression, int count, byte[] records) throws IOException {
    byte[] block = compress(compression, records);
    ByteBuffer file = ByteBuffer.allocate(52 + block.length).order(LITTLE_ENDIAN);
    file.putShort((short) 0xa50c).putShort((short) 2).put(16, (byte) compression).putInt(36, 1);
    return file.putInt(40, count).putInt(44, block.length).put(48, (byte) 3).put(52, block).array();
  }

  private static byte[] compress(int compression, byte[] data) throws IOException {
    if (compression == 0) {
      return data;
    }
    if (compression == 2) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (OutputStream out = new BZip2CompressorOutputStream(bytes)) {
        out.write(data);
      }
      return bytes.toByteArray();
    }
    Compressor codec =
        switch (compression) {
          case 1 -> new LzoCompressor();
          case 3 -> new Lz4Compressor();
          default -> new ZstdCompressor();
        };
    byte[] out = new byte[codec.maxCompressedLength(data.length)];
    return Arrays.copyOf(out, codec.compress(data, 0, data.length, out, 0, out.length));
  }
}
