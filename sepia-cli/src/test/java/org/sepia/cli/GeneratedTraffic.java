package org.sepia.cli;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.common.primitives.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Small files in the formats that the manual names, from 198.51.100.x to 192.0.2.1. */
final class GeneratedTraffic {
  static final String EVE =
      """
      {"timestamp":"2026-01-31T12:00:00Z","event_type":"alert","src_ip":"198.51.100.1","dest_ip":"192.0.2.1","proto":"TCP","alert":{"signature_id":7}}
      """;
  static final String FAST =
      "01/31-12:00:00.000000 [**] [1:7:2] Scan [**] [Priority: 3] {TCP} 198.51.100.1:999 -> 192.0.2.1:22\n";
  static final String NOTICE =
      """
      {"ts":"2026-01-31T12:00:00Z","note":"Scan::Port_Scan","src":"198.51.100.1","dst":"192.0.2.1"}
      """;

  private static final int NOON = 1_769_860_800;
  private static final int CLIENTS = 0xc633_6400;
  private static final int SERVER = 0xc000_0201;
  private static final int FLOWS = 24;
  private static final int TCP = 6;
  private static final int UDP = 17;

  private GeneratedTraffic() {}

  /** Layout 2, with one plain block of flows to SSH and DNS. */
  static byte[] nfcapd() {
    int recordSize = 12 + 52 + 12;
    ByteBuffer file = ByteBuffer.allocate(40 + 12 + FLOWS * recordSize).order(LITTLE_ENDIAN);
    file.put(hex("0ca5 0200")).position(36).putInt(1);
    file.putInt(FLOWS).putInt(FLOWS * recordSize).putInt(3);
    for (int i = 1; i <= FLOWS; i++) {
      file.putShort((short) 11).putShort((short) recordSize).putLong(2);
      file.put(hex("0100 3400")).putLong(NOON * 1000L).putLong(NOON * 1000L).putLong(0);
      file.putLong(i).putLong(100L * i).putShort((short) 999);
      file.putShort((short) (i % 2 == 0 ? 22 : 53)).putInt(i % 2 == 0 ? TCP : UDP);
      file.put(hex("0200 0c00")).putInt(CLIENTS + i).putInt(SERVER);
    }
    return file.array();
  }

  /** A NetFlow 5 export, and TLS 1.2 connections whose requests have this size. */
  static byte[] pcap(int requestSize, byte[] certificate) {
    byte[] hello = Bytes.concat(hex("0303"), new byte[32], hex("00 0002 c02b 0100"));
    byte[] answer = Bytes.concat(hex("0303"), new byte[32], hex("00 c02b 00"));
    byte[] request = Bytes.concat(hex("17 0303"), vector(2, new byte[requestSize]));
    byte[] response = Bytes.concat(hex("17 0303"), vector(2, new byte[900]));
    List<byte[]> turns =
        List.of(
            handshake(1, hello),
            Bytes.concat(
                handshake(2, answer),
                handshake(11, vector(3, vector(3, certificate))),
                handshake(14, new byte[0])),
            request,
            response,
            request,
            response);
    List<byte[]> parts = new ArrayList<>();
    parts.add(hex("a1b2c3d4 0002 0004 00000000 00000000 0000ffff 00000065"));
    parts.add(frame(UDP, CLIENTS + 1, SERVER, netflow()));
    for (int client = CLIENTS + 1; client <= CLIENTS + FLOWS; client++) {
      int[] next = {1, 1};
      parts.add(segment(client, 0, new int[] {0, 0}, 0x02, new byte[0]));
      parts.add(segment(client, 1, new int[] {1, 0}, 0x12, new byte[0]));
      for (int turn = 0; turn < turns.size(); turn++) {
        parts.add(segment(client, turn % 2, next, 0x18, turns.get(turn)));
        next[turn % 2] += turns.get(turn).length;
      }
    }
    return Bytes.concat(parts.toArray(byte[][]::new));
  }

  private static byte[] netflow() {
    ByteBuffer datagram = ByteBuffer.allocate(8 + 24 + 48);
    datagram.put(hex("c350 0807 0050 0000 0005 0001")).putInt(0).putInt(NOON).position(32);
    datagram.putInt(CLIENTS + 1).putInt(SERVER).putLong(0).putInt(1).putInt(100).putLong(0);
    return datagram.put(hex("03e7 0035 0000 11")).array();
  }

  /** Side 0 is the client's, and {@code next} has each side's sequence number. */
  private static byte[] segment(int client, int side, int[] next, int flags, byte[] payload) {
    ByteBuffer tcp = ByteBuffer.allocate(20 + payload.length);
    tcp.put(hex(side == 0 ? "c350 01bb" : "01bb c350")).putInt(next[side]).putInt(next[1 - side]);
    tcp.putShort((short) (0x5000 | flags)).put(hex("ffff 0000 0000")).put(payload);
    return frame(TCP, side == 0 ? client : SERVER, side == 0 ? SERVER : client, tcp.array());
  }

  private static byte[] frame(int protocol, int from, int to, byte[] payload) {
    int size = 20 + payload.length;
    ByteBuffer frame = ByteBuffer.allocate(16 + size);
    frame.putInt(NOON).putInt(0).putInt(size).putInt(size);
    frame.putInt(0x4500_0000 | size).putInt(0).putInt(0x4000_0000 | (protocol << 16));
    return frame.putInt(from).putInt(to).put(payload).array();
  }

  private static byte[] handshake(int type, byte[] body) {
    byte[] message = Bytes.concat(new byte[] {(byte) type}, vector(3, body));
    return Bytes.concat(hex("16 0303"), vector(2, message));
  }

  private static byte[] vector(int width, byte[] content) {
    byte[] length = ByteBuffer.allocate(4).putInt(content.length).array();
    return Bytes.concat(Arrays.copyOfRange(length, 4 - width, 4), content);
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }
}
