package org.sepia.benchmarks;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.sepia.protocol.Key;

/** A generated flood: UDP flows of one packet, each from a new source but for a few heavy ones. */
final class FloodTraffic {
  static final int HEAVY_SOURCES = 10;

  /** Of so many flows, one is a heavy source's. */
  static final int STRIDE = 100;

  /** Five million of them are of sources that occur once. */
  static final int FLOWS = 5_051_000;

  private static final int FLOWS_PER_DATAGRAM = 25;
  private static final int VICTIM = 0xc6336401;

  private FloodTraffic() {}

  /** The heavy sources are 192.0.2.0 and on. An odd multiplier repeats none of the others. */
  private static int source(int flow) {
    return flow % STRIDE == 0
        ? 0xc0000200 + flow / STRIDE % HEAVY_SOURCES
        : (flow * 0x9e3779b1) & Integer.MAX_VALUE;
  }

  /** Sends the first so many flows as NetFlow v5, at so many a second. */
  static void export(InetSocketAddress to, int flows, long rate) throws IOException {
    ByteBuffer out = ByteBuffer.allocateDirect(1500);
    long start = System.nanoTime();
    try (DatagramChannel socket = DatagramChannel.open().connect(to)) {
      for (int sent = 0; sent < flows; sent += FLOWS_PER_DATAGRAM) {
        while (System.nanoTime() - start < sent * 1e9 / rate) {
          LockSupport.parkNanos(1_000_000);
        }
        out.clear().putInt(5 << 16 | FLOWS_PER_DATAGRAM).putInt(60_000);
        out.putInt((int) (System.currentTimeMillis() / 1000)).putInt(0).putInt(sent).putInt(0);
        for (int i = 0; i < FLOWS_PER_DATAGRAM; i++) {
          out.putInt(source(sent + i)).putInt(VICTIM).putLong(0).putInt(1).putInt(28);
          out.putInt(60_000).putInt(60_000).putInt(1024 << 16 | 53).putInt(17 << 8).putLong(0);
        }
        socket.write(out.flip());
      }
    }
  }

  /** Writes the first so many flows as a capture of raw IP. */
  static Path capture(Path file, int flows) throws IOException {
    try (var out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
      for (int word : new int[] {0xa1b2c3d4, 0x00020004, 0, 0, 65_535, 101}) {
        out.writeInt(word);
      }
      ByteBuffer packet = ByteBuffer.allocate(44);
      for (int i = 0; i < flows; i++) {
        packet.clear().putInt(1_767_225_600 + i / 1_000_000).putInt(i % 1_000_000);
        packet.putInt(28).putInt(28).putInt(0x4500001c).putInt(0).putInt(0x40110000);
        packet.putInt(source(i)).putInt(VICTIM).putInt((i / STRIDE) << 16 | 53).putInt(8 << 16);
        out.write(packet.array());
      }
    }
    return file;
  }

  /** Writes a table of so many different addresses, the last of which is the heaviest. */
  static Path table(Path file, int rows) throws IOException {
    Iterable<String> lines =
        IntStream.rangeClosed(1, rows).mapToObj(i -> Key.ipv4(i * 0x9e3779b1) + "," + i).toList();
    return Files.write(file, lines);
  }
}
