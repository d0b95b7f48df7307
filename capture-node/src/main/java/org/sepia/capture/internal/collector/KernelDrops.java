package org.sepia.capture.internal.collector;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** How many datagrams Linux has dropped because a socket's receive buffer was full. */
final class KernelDrops {
  private static final Splitter COLUMNS = Splitter.on(' ').omitEmptyStrings();
  private static final int LOCAL_ADDRESS = 1;
  private static final int DROPS = 12;

  private KernelDrops() {}

  /** 0 on a system that does not tell; sequence numbers still show the loss there. */
  static long of(InetSocketAddress socket) {
    String table = socket.getAddress() instanceof Inet4Address ? "udp" : "udp6";
    try {
      return of(socket, Files.readAllLines(Path.of("/proc/net", table)));
    } catch (IOException e) {
      return 0;
    }
  }

  static long of(InetSocketAddress socket, List<String> table) {
    // The address is printed as 32-bit words in the host's byte order.
    ByteBuffer words =
        ByteBuffer.wrap(socket.getAddress().getAddress()).order(ByteOrder.nativeOrder());
    StringBuilder printed = new StringBuilder();
    while (words.hasRemaining()) {
      printed.append(String.format("%08X", words.getInt()));
    }
    String local = printed + String.format(":%04X", socket.getPort());
    return table.stream()
        .map(COLUMNS::splitToList)
        .filter(row -> row.size() > DROPS && row.get(LOCAL_ADDRESS).equals(local))
        .mapToLong(row -> Objects.requireNonNullElse(Longs.tryParse(row.get(DROPS)), 0L))
        .sum();
  }
}
