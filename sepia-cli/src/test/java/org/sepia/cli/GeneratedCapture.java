package org.sepia.cli;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateEncodingException;
import java.util.HexFormat;
import org.sepia.federation.internal.member.Identity;

/** Small captures of raw IPv4 between 192.0.2.1 and a server at 192.0.2.2. */
final class GeneratedCapture {
  private static final int CLIENT = 0xc0000201;
  private static final int SERVER = 0xc0000202;

  private final ByteArrayOutputStream pcap = new ByteArrayOutputStream();

  private GeneratedCapture() {
    pcap.writeBytes(hex("a1b2c3d4000200040000000000000000" + "0000ffff00000065"));
  }

  /** Forty TCP flows of four segments, each a few bytes longer than {@code size}. */
  static Path application(Path file, int size) throws IOException {
    GeneratedCapture capture = new GeneratedCapture();
    for (int flow = 0; flow < 40; flow++) {
      byte[] payload = new byte[size + flow % 7];
      for (int i = 0; i < 4; i++) {
        capture.segment(CLIENT, 40_000 + flow, SERVER, 80, i * payload.length, payload);
      }
    }
    return Files.write(file, capture.pcap.toByteArray());
  }

  /** The start of a TLS 1.2 handshake with a server name and a self-signed certificate. */
  static Path handshake(Path file) throws IOException, CertificateEncodingException {
    byte[] hello = hex("0303" + "01".repeat(32) + "00");
    byte[] name = sized(2, "example.org".getBytes(StandardCharsets.US_ASCII));
    byte[] extensions = sized(2, hex("0000"), sized(2, sized(2, hex("00"), name)));
    byte[] certificate = Identity.generate("example").certificate().getEncoded();
    GeneratedCapture capture = new GeneratedCapture();
    capture.segment(
        CLIENT, 40_000, SERVER, 443, 0, message(1, hello, hex("0002009c0100"), extensions));
    byte[] answer =
        Bytes.concat(
            message(2, hello, hex("009c00")),
            message(11, sized(3, sized(3, certificate))),
            message(14));
    capture.segment(SERVER, 443, CLIENT, 40_000, 0, answer);
    return Files.write(file, capture.pcap.toByteArray());
  }

  /** A NetFlow 5 export of one flow, sampled 1 in 10. */
  static Path export(Path file) throws IOException {
    byte[] datagram =
        hex(
            "9c40080700500000"
                + "00050001000003e85e3418ec00000000000000000000000a"
                + "c0000201c00002020000000000000000000000020000007800000000000003e8"
                + "9c400050000006000000000000000000");
    GeneratedCapture capture = new GeneratedCapture();
    capture.packet(17, CLIENT, SERVER, datagram);
    return Files.write(file, capture.pcap.toByteArray());
  }

  private static byte[] message(int type, byte[]... body) {
    return Bytes.concat(hex("160303"), sized(2, new byte[] {(byte) type}, sized(3, body)));
  }

  /** The parts after their length in so many bytes. */
  private static byte[] sized(int width, byte[]... parts) {
    byte[] all = Bytes.concat(parts);
    return Bytes.concat(hex(HexFormat.of().toHexDigits(all.length, 2 * width)), all);
  }

  private void segment(int from, int fromPort, int to, int toPort, int sequence, byte[] payload) {
    ByteBuffer tcp = ByteBuffer.allocate(20 + payload.length);
    tcp.putChar((char) fromPort).putChar((char) toPort).putInt(sequence);
    packet(6, from, to, tcp.put(hex("000000005018ffff00000000")).put(payload).array());
  }

  private void packet(int protocol, int from, int to, byte[] payload) {
    int length = 20 + payload.length;
    ByteBuffer record = ByteBuffer.allocate(16 + length);
    record.putInt(1_580_472_300).putInt(0).putInt(length).putInt(length);
    record.putInt(0x45000000 | length).putInt(0).putInt(0x40000000 | protocol << 16);
    pcap.writeBytes(record.putInt(from).putInt(to).put(payload).array());
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }
}
