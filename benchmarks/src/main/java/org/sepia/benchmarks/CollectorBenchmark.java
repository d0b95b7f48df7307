package org.sepia.benchmarks;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.collector.Collector;
import org.sepia.capture.internal.collector.CollectorSettings;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.capture.internal.exports.ExportProblem;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;

/**
 * Sends generated flows to a collector on loopback at a steady rate, and counts them by port as
 * they are decoded. The sender shares the process, and so the cores.
 */
public final class CollectorBenchmark {
  private static final int FLOWS_PER_DATAGRAM = 28;
  private static final long MILLISECOND = 1_000_000;

  /** Element and width for each field of a v5 record, so that all versions send the same bytes. */
  private static final int[] TEMPLATE = {
    8, 4, 12, 4, 15, 4, 10, 2, 14, 2, 2, 4, 1, 4, 22, 4, 21, 4, 7, 2, 11, 2, 210, 1, 6, 1, 4, 1, 5,
    1, 16, 2, 17, 2, 9, 1, 13, 1, 210, 2
  };

  private record Run(long sent, long received, double seconds, long kernelDrops) {}

  private CollectorBenchmark() {}

  /** Takes the flows per second and the seconds, by default 1,000,000 and 10. Fails on any loss. */
  public static void main(String[] args)
      throws BadInputException, InterruptedException, ExecutionException {
    long rate = args.length > 0 ? Long.parseLong(args[0]) : 1_000_000;
    int seconds = args.length > 1 ? Integer.parseInt(args[1]) : 10;
    System.out.println(
        "| Version | Flows sent | Flows/s | Lost | Datagrams dropped by the kernel |");
    System.out.println("|---|---|---|---|---|");
    long lost = 0;
    for (int version : new int[] {5, 9, 10}) {
      var unused = run(version, rate / 4, 2); // lets the JIT compile
      Run run = run(version, rate, seconds);
      lost += run.sent() - run.received();
      System.out.printf(
          Locale.ROOT,
          "| %s | %,d | %,.0f | %,d | %,d |%n",
          version == 10 ? "IPFIX" : "NetFlow v" + version,
          run.sent(),
          run.received() / run.seconds(),
          run.sent() - run.received(),
          run.kernelDrops());
    }
    System.exit(lost == 0 ? 0 : 1);
  }

  private static Run run(int version, long rate, int seconds)
      throws BadInputException, InterruptedException, ExecutionException {
    InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    CollectorSettings listening =
        new CollectorSettings(loopback, List.of(Prefix.parse("127.0.0.1")), ExportOptions.DEFAULT);
    try (Collector collector = new Collector(listening, Clock.systemUTC())) {
      FutureTask<Long> sender =
          new FutureTask<>(() -> send(collector.address(), version, rate, seconds));
      long[] ports = new long[65_536];
      FlowRecord flow = new FlowRecord();
      long start = System.nanoTime();
      long latest = start;
      new Thread(sender, "exporter").start();
      while (!sender.isDone() || System.nanoTime() - latest < 500 * MILLISECOND) {
        LockSupport.parkNanos(MILLISECOND);
        boolean any = false;
        while (collector.poll(flow)) {
          ports[flow.dstPort] += flow.flows;
          any = true;
        }
        latest = any ? System.nanoTime() : latest;
      }
      long drops = collector.problems().count(ExportProblem.KERNEL_DROPS);
      return new Run(sender.get(), Arrays.stream(ports).sum(), (latest - start) / 1e9, drops);
    }
  }

  private static long send(InetSocketAddress to, int version, long rate, int seconds)
      throws IOException {
    ByteBuffer datagram = ByteBuffer.allocateDirect(1500);
    long start = System.nanoTime();
    long sent = 0;
    try (DatagramChannel socket = DatagramChannel.open().connect(to)) {
      for (; sent < rate * seconds; sent += FLOWS_PER_DATAGRAM) {
        while (System.nanoTime() - start < sent * 1e9 / rate) {
          LockSupport.parkNanos(MILLISECOND);
        }
        fill(datagram.clear(), version, (int) sent);
        socket.write(datagram.flip());
      }
    }
    return sent;
  }

  private static void fill(ByteBuffer out, int version, int sent) {
    int now = (int) (System.currentTimeMillis() / 1000);
    int number = sent / FLOWS_PER_DATAGRAM;
    out.putInt(version << 16 | FLOWS_PER_DATAGRAM);
    switch (version) {
      case 5 -> out.putInt(60_000).putInt(now).putInt(0).putInt(sent).putInt(0);
      case 9 -> out.putInt(60_000).putInt(now).putInt(number).putInt(0);
      default -> out.putInt(now).putInt(sent).putInt(0);
    }
    if (version != 5) {
      if (number % 1000 == 0) {
        out.putInt((version == 9 ? 0 : 2) << 16 | (8 + 2 * TEMPLATE.length));
        out.putInt(256 << 16 | TEMPLATE.length / 2);
        Arrays.stream(TEMPLATE).forEach(word -> out.putShort((short) word));
      }
      out.putInt(256 << 16 | (4 + 48 * FLOWS_PER_DATAGRAM));
    }
    for (int i = 0; i < FLOWS_PER_DATAGRAM; i++) {
      int mixed = (sent + i) * 0x9e3779b1;
      out.putInt(mixed).putInt(~mixed).putInt(0).putInt(mixed & 0x000f000f).putInt(3).putInt(1500);
      out.putInt(50_000).putInt(59_000).putInt(mixed).putInt(FlowRecord.TCP << 8).putLong(0);
    }
    if (version == 10) {
      out.putShort(2, (short) out.position());
    }
  }
}
